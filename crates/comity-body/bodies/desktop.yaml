version: 1
name: desktop
embodiment: voice_only
