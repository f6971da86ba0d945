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
  - {shape: cylinder, origin: [0, 0, 0.008], size: [0.104, 0.104, 0.016], color: "#39414d"}
  - {shape: cylinder, origin: [0, 0, 0.071], size: [0.11, 0.11, 0.11], color: "#6f7f95"}
  - {shape: dome, origin: [0, 0, 0.138], size: [0.11, 0.11, 0.024], color: "#eef0f3"}
  - {shape: cylinder, origin: [0, 0, 0.124], size: [0.112, 0.112, 0.004], color: "#2fa39a"}
  - {shape: cylinder, origin: [0.045, 0, 0.069], rpy: [0, 90deg, 0], size: [0.07, 0.07, 0.024], color: "#eef0f3"}
  - {shape: cylinder, origin: [0.046, 0, 0.069], rpy: [0, 90deg, 0], size: [0.06, 0.06, 0.024], color: "#39414d"}
  - {shape: sphere, origin: [0.058, 0, 0.069], size: [0.012, 0.024, 0.024], color: "#98a1ad"}
