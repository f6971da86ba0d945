# Ada walks up on the robot's left.
- type: PersonStateHIF
  properties: {id: ada, x: 1.8, y: 0.7}

# Look at her, and once the gaze has locked, say hello with the wave peaking on that word.
- type: StyledBehaviorHIF
  id: greet
  timestamp: 0.5
  properties:
    target: ada
    gaze: {pattern: steady}
    expression: {type: joy}
    gesture: {type: wave_hello, peak_on: Hello}
    speech:
      text: Oh, a visitor! Hello, Ada. It is good to see you.
      tone: polite
      start: gaze:ready+0.1
