version: 1
name: avatar
embodiment: voice_only
