# Gestures that are aimed at the request's target. Each is posed for a target straight ahead, and bent from there.
version: 1
entries:
  point:
    meaning: Look there.
    expects: {response: attention}
    realizations:
      - name: arm_point
        needs: [arm.right.shoulder_pitch]
        play:
          - action: move
            reach: point
            hold: 0.7
            release: 0.9
            keys:
              - at: 0.6
                sync: ready
                reach: 0.5
                pose: {arm.right.shoulder_pitch: 32deg, arm.right.elbow: 58deg, arm.right.forearm: -20deg,
                       hand.right.*.base: 55%, hand.right.*.tip: 60%, hand.right.grip: 60%, hand.right.index.*: 0%}
              - at: 1.1
                sync: stroke
                reach: 1
                pose: {arm.right.shoulder_pitch: 70deg, arm.right.elbow: 6deg, arm.right.forearm: -35deg,
                       hand.right.*.base: 75%, hand.right.*.tip: 75%, hand.right.grip: 80%, hand.right.index.base: -80%,
                       hand.right.index.tip: -80%, forehead: 35%, brow.*.lift: 35%}
              - {at: 1.3, sync: strokeEnd, pose: {forehead: 20%, brow.*.lift: 20%}}
          # A torso that joined the look would take the arm off its target.
          - &glance {action: look, influence: head}
      - name: head_point
        needs: [gaze, head.pitch]
        play:
          - &look {action: look}
          - action: move
            hold: 0.7
            release: 0.45
            keys:
              - {at: 0.55, sync: ready, pose: {neck.pitch: -4deg, head.pitch: 4deg}}
              - at: 0.88
                sync: stroke
                pose: {neck.pitch: 9deg, head.pitch: -9deg, eye.*.slide: 50%, forehead: 45%, eyelid.*: -35%,
                       antenna.*: -15deg, ear.*: -20deg}
              - {at: 1.15, sync: strokeEnd, pose: {neck.pitch: 3deg, head.pitch: -2deg, eye.*.slide: 40%}}
          - &there_lights {action: lights, color: white, pattern: pulse}
      - name: pointer_stance
        needs: [gaze, leg.front_right.knee]
        when: &standing {driving: false}
        play:
          - {action: look, influence: whole}
          - action: move
            hold: 0.9
            release: 0.5
            keys:
              # It turns first, on four feet.
              - {at: 1.0, pose: {torso.lift: -15mm}}
              - at: 1.35
                sync: ready
                pose: &weight_left
                  {leg.*.hip_roll: 8deg, leg.front_left.hip_roll: -8deg, leg.rear_left.hip_roll: -8deg,
                   leg.front_right.hip_pitch: 0deg, leg.front_right.knee: 0deg}
              - at: 1.92
                sync: stroke
                pose: {leg.front_right.hip_pitch: 112deg, leg.front_right.knee: -52deg, tail.pitch: 30deg}
              - {at: 2.05, sync: strokeEnd, pose: {leg.front_right.hip_pitch: 109deg}}
              - {at: 2.65, pose: *weight_left}
          - *there_lights
      - name: turn_toward
        needs: [gaze]
        play:
          - {action: look, influence: whole}
          - {action: wait, duration: 2.5}
          - *there_lights
          - &there_tone {action: sound, name: there}
      - {name: spoken_there, needs: [speech], play: [{action: say, text: "Over there."}]}
      - {name: there_tone, needs: [sound], play: [*there_tone]}

  handshake:
    meaning: Pleased to meet you.
    expects: {feedback: [position], response: handshake}
    fallback: bow
    realizations:
      - name: offered_hand
        needs: [arm.right.shoulder_pitch, arm.right.elbow]
        when: *standing
        play:
          - action: move
            reach: touch
            hold: 0.3
            release: 0.9
            keys:
              - at: 0.9
                reach: 1
                pose: {arm.right.shoulder_pitch: 32deg, arm.right.elbow: 42deg, hand.right.*.base: -70%,
                       hand.right.*.tip: -70%, hand.right.grip: -70%, hand.right.thumb.spread: 60%,
                       mouth.*.corner: 60%, forehead: 30%, brow.*.lift: 30%, torso.pitch: 5deg}
              # Time for the other to take it.
              - {at: 1.5}
              - at: 1.85
                sync: ready
                pose: &up {arm.right.elbow: 53deg, arm.right.wrist_yaw: -7deg, head.pitch: 0deg, hand.right.*.base: 25%,
                           hand.right.*.tip: 25%, hand.right.grip: 20%, hand.right.thumb.spread: 0%}
              - at: 2.1
                sync: stroke
                pose: &down {arm.right.elbow: 40deg, arm.right.wrist_yaw: 2deg, head.pitch: 6deg}
              - {at: 2.35, sync: strokeEnd, pose: *up}
              - {at: 2.6, pose: {<<: *down, head.pitch: 2deg}}
              - at: 2.95
                pose: {arm.right.elbow: 44deg, hand.right.*.base: -60%, hand.right.*.tip: -60%, hand.right.grip: -60%}
          - *glance
      - name: offered_paw
        needs: [leg.front_right.hip_pitch, leg.front_right.knee, torso.pitch]
        when: *standing
        play:
          - action: move
            release: 0.5
            keys:
              - at: 0.6
                pose: &on_three_legs
                  {torso.pitch: -20deg, torso.lift: -55mm, leg.*.hip_roll: 7deg, leg.front_left.hip_roll: -7deg,
                   leg.rear_left.hip_roll: -7deg, leg.*.hip_pitch: 6deg, leg.front_right.knee: 0deg}
              - {at: 1.2, pose: &paw_up {leg.front_right.hip_pitch: 92deg, leg.front_right.knee: -15deg}}
              - {at: 1.8, sync: ready}
              - {at: 2.05, sync: stroke, pose: &paw_down {leg.front_right.hip_pitch: 78deg}}
              - {at: 2.3, sync: strokeEnd, pose: *paw_up}
              - {at: 2.55, pose: *paw_down}
              - {at: 3.1, pose: *on_three_legs}
          - &warm_lights {action: lights, color: green, pattern: pulse}
      - name: lean_in_and_nod
        needs: [head.pitch]
        play:
          - action: move
            release: 0.55
            keys:
              - at: 0.55
                sync: ready
                pose: {neck.pitch: 14deg, head.pitch: -9deg, forehead: 40%, jaw: 25%, mouth.*.corner: 60%}
              - {at: 0.85, sync: stroke, pose: {head.pitch: 6deg, eyelid.*: 30%, antenna.*: 20deg}}
              - {at: 1.15, sync: strokeEnd, pose: {head.pitch: -8deg, eyelid.*: 0%, antenna.*: 0deg}}
              - {at: 1.45, pose: {head.pitch: 4deg, eyelid.*: 20%, antenna.*: 15deg}}
          - {action: screen, face: smile}
          - *warm_lights
          - *look
      - name: roll_up_and_bump
        needs: [base.forward]
        when: *standing
        play:
          - action: move
            release: 0.8
            keys:
              - {at: 0.7, sync: ready, pose: {base.forward: 80mm}}
              - {at: 1.0, sync: stroke, pose: {base.forward: 105mm}}
              - {at: 1.3, sync: strokeEnd, pose: {base.forward: 80mm}}
              - {at: 1.6, pose: {base.forward: 105mm}}
          - *warm_lights
      - {name: spoken_pleasure, needs: [speech], play: [{action: say, text: "Pleased to meet you."}]}
      - {name: hello_tone, needs: [sound], play: [{action: sound, name: hello}]}
