type: SceneStateHIF
properties:
  objects:
    door: [4.0, -3.0, 1.1]
