version: 1
name: flash
embodiment: voice_only
