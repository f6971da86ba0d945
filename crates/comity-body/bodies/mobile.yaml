version: 1
name: mobile
embodiment: voice_only
