version: 1
name: emys
embodiment: voice_only
