version: 1
name: quadruped
embodiment: voice_only
