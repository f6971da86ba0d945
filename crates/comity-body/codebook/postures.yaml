# Postures. Their offsets count from the body file's `rest`, so a pose of zeros is standing up and awake.
version: 1
entries:
  sleep:
    meaning: I am resting, and not listening.
    kind: posture
    settles: true
    realizations:
      - name: doze_off_with_face
        needs: [head.pitch, screen]
        play:
          - &doze_off
            action: move
            keys:
              - {at: 0.8, pose: {eyelid.*: 60%, head.pitch: 35%, neck.pitch: 4deg, antenna.*: 50deg, ear.*: 30deg}}
              # It catches itself once.
              - {at: 1.15, sync: ready, pose: {eyelid.*: 25%, head.pitch: 12%, antenna.*: 30deg}}
              - at: 2.5
                sync: stroke
                pose: {eyelid.*: 100%, head.pitch: 70%, neck.pitch: 16deg, head.roll: 6deg, brow.*.tilt: 15%,
                       forehead: -40%, torso.pitch: 6deg, arm.*.shrug: -70%, arm.*.elbow: -10deg, antenna.*: 120deg,
                       ear.*: 60deg}
          - {action: screen, face: asleep}
          - &dusk {action: lights, color: blue, pattern: fade}
      - {name: doze_off, needs: [head.pitch], play: [*doze_off, *dusk]}
      - name: lie_down
        needs: [leg.front_right.knee, torso.lift]
        when: &standing {driving: false}
        play:
          - action: move
            keys:
              - {at: 0.9, sync: ready, pose: {torso.lift: -80mm, torso.pitch: -14deg}}
              - {at: 2.2, sync: stroke, pose: {torso.lift: -175mm, torso.pitch: 0deg, tail.pitch: -30deg}}
          - *dusk
      - name: rock_to_a_halt
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            keys:
              - {at: 0.7, sync: ready, pose: {base.yaw: 9deg}}
              - {at: 1.6, pose: {base.yaw: -5deg}}
              - {at: 2.4, sync: stroke, pose: {base.yaw: 0deg}}
          - *dusk
          - &sleep_tone {action: sound, name: sleep}
      - {name: blue_fade, needs: [lights], play: [*dusk, *sleep_tone]}
      - {name: sleep_tone, needs: [sound], play: [*sleep_tone]}

  # It names every role that `sleep` does, so that each is brought back.
  wake:
    meaning: I am back.
    kind: posture
    settles: true
    realizations:
      - name: stir_with_face
        needs: [head.pitch, screen]
        play:
          - &stir
            action: move
            keys:
              - at: 0.6
                sync: ready
                pose: {eyelid.*: 55%, head.pitch: 35%, neck.pitch: 8deg, head.roll: 3deg, brow.*.tilt: 15%,
                       forehead: 0%, torso.pitch: 3deg, arm.*.shrug: 0%, arm.*.elbow: 0deg, antenna.*: 60deg,
                       ear.*: 30deg}
              - at: 1.3
                sync: stroke
                pose: {eyelid.*: -50%, head.pitch: -9deg, neck.pitch: -7deg, head.roll: 0deg, forehead: 60%,
                       torso.pitch: -4deg, arm.*.shrug: 50%, arm.*.elbow: 14deg, antenna.*: -15deg, ear.*: -15deg}
              - at: 1.9
                sync: strokeEnd
                pose: {eyelid.*: 0%, head.pitch: 0deg, neck.pitch: 0deg, brow.*.tilt: 0%, forehead: 0%,
                       torso.pitch: 0deg, arm.*.shrug: 0%, arm.*.elbow: 0deg, antenna.*: 0deg, ear.*: 0deg}
          - {action: screen, face: neutral}
          - &dawn {action: lights, color: white}
      - {name: stir, needs: [head.pitch], play: [*stir, *dawn]}
      - name: rise_and_stretch
        needs: [leg.front_right.knee, torso.lift]
        when: *standing
        play:
          - action: move
            keys:
              - {at: 0.8, sync: ready, pose: {torso.lift: -70mm, torso.pitch: 16deg}}
              - {at: 1.6, sync: stroke, pose: {torso.lift: 10mm, torso.pitch: -8deg, tail.pitch: 30deg}}
              - {at: 2.1, sync: strokeEnd, pose: {torso.lift: 0mm, torso.pitch: 0deg, tail.pitch: 0deg}}
          - *dawn
      - name: shake_awake
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            keys:
              - {at: 0.25, sync: ready, pose: {base.yaw: 5deg}}
              - {at: 0.6, sync: stroke, pose: {base.yaw: -7deg}}
              - {at: 0.9, pose: {base.yaw: 3deg}}
              - {at: 1.1, sync: strokeEnd, pose: {base.yaw: 0deg}}
          - *dawn
          - &wake_tone {action: sound, name: wake}
      - {name: white_lights, needs: [lights], play: [*dawn, *wake_tone]}
      - {name: wake_tone, needs: [sound], play: [*wake_tone]}

  # BML's stances. A body that cannot take one fails, and does not pretend.
  standing:
    meaning: Standing upright.
    kind: posture
    realizations:
      - name: on_legs
        needs: [leg.*.knee]
        play:
          - &upright
            action: move
            keys:
              - at: 1.0
                sync: stroke
                pose: {leg.*.*: 0, torso.*: 0, neck.*: 0, head.*: 0, arm.*.*: 0, base.forward: 0}
      - {name: upright_torso, needs: [torso.*], play: [*upright]}
      - {name: on_wheels, needs: [base.forward], when: *standing, play: [*upright]}
      - {name: upright_head, needs: [head.*], play: [*upright]}
      - {name: arms_down, needs: [arm.*.*], play: [*upright]}

  sitting:
    meaning: Sitting down.
    kind: posture
    realizations:
      - name: on_haunches
        needs: [leg.rear_right.knee, torso.pitch]
        when: *standing
        play:
          - action: move
            release: 0.9
            keys: [{at: 1.0, sync: stroke, pose: {torso.pitch: -29deg, torso.lift: -60mm}}]

  crouching:
    meaning: Crouching low.
    kind: posture
    realizations:
      - name: bent_legs
        needs: [leg.*.knee, torso.lift]
        when: *standing
        play: [{action: move, release: 0.7, keys: [{at: 0.8, sync: stroke, pose: {torso.lift: -55%}}]}]

  lying:
    meaning: Lying down.
    kind: posture
    realizations:
      - name: folded_legs
        needs: [leg.front_right.knee, torso.lift]
        when: *standing
        play: [{action: move, release: 1.1, keys: [{at: 1.3, sync: stroke, pose: {torso.lift: -95%}}]}]
