# A loudspeaker and nothing else.
version: 1
name: voice
embodiment: voice_only
description: A speaker with no joints, which shows everything in words and sounds.
rate_hz: 100

capabilities:
  speech: {languages: [en], voices: [kal]}
  sound: {}

shapes:
  - {shape: cylinder, origin: [0, 0, 0.008], size: [0.104, 0.104, 0.016], color: "#2b3038"}
  - {shape: cylinder, origin: [0, 0, 0.071], size: [0.11, 0.11, 0.11], color: "#6f7f95"}
  - {shape: dome, origin: [0, 0, 0.138], size: [0.11, 0.11, 0.024], color: "#eef0f3"}
  - {shape: sphere, origin: [0.049, 0, 0.072], size: [0.022, 0.06, 0.06], color: "#2b3038"}
  - {shape: sphere, origin: [0.058, 0, 0.072], size: [0.012, 0.022, 0.022], color: "#8b939e"}
