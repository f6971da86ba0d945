version: 1
name: voice
embodiment: voice_only
