# Greetings, apologies and other courtesies.
version: 1
entries:
  wave_hello:
    meaning: Hello.
    expects: {response: greeting}
    realizations:
      - name: arm_wave
        needs: [arm.right.shoulder_pitch, arm.right.shoulder_yaw, arm.right.elbow]
        play:
          - action: move
            release: 0.75
            keys:
              - at: 0.7
                sync: ready
                pose: {arm.right.shoulder_pitch: 58deg, arm.right.shoulder_roll: 33deg, arm.right.shoulder_yaw: 10deg,
                       arm.right.elbow: 80deg, arm.right.forearm: -75deg, arm.right.wrist_pitch: -12deg,
                       arm.right.wrist_yaw: 12deg, hand.right.*.base: -80%, hand.right.*.tip: -80%,
                       hand.right.*.spread: 65%, hand.right.middle.spread: 0%, hand.right.grip: -80%, forehead: 50%,
                       brow.*.lift: 50%, eyelid.*: -25%, mouth.*.corner: 70%, jaw: 50%, head.pitch: 2deg,
                       head.roll: -5deg, torso.roll: -2deg}
              - {at: 0.98, sync: stroke, pose: &out {arm.right.shoulder_yaw: 41deg, arm.right.wrist_yaw: -16deg}}
              - {at: 1.26, pose: &in {arm.right.shoulder_yaw: 10deg, arm.right.wrist_yaw: 14deg}}
              - {at: 1.54, pose: {<<: *out, forehead: 30%, brow.*.lift: 30%}}
              - {at: 1.82, sync: strokeEnd, pose: *in}
          - &look {action: look}
      - name: two_joint_wave
        needs: [arm.right.shoulder_pitch, arm.right.elbow]
        play:
          - action: move
            release: 0.9
            keys:
              - {at: 0.9, sync: ready, pose: &drawn_back {arm.right.shoulder_pitch: 85deg, arm.right.elbow: 75deg}}
              - {at: 1.25, sync: stroke, pose: &thrown {arm.right.shoulder_pitch: 90deg, arm.right.elbow: 42deg}}
              - {at: 1.6, pose: *drawn_back}
              - {at: 1.95, pose: *thrown}
              - {at: 2.3, sync: strokeEnd, pose: *drawn_back}
          - *look
      - name: paw_wave
        needs: [leg.front_right.hip_pitch, leg.front_right.knee, torso.pitch]
        when: &standing {driving: false}
        play:
          - action: move
            release: 0.4
            keys:
              # Its weight goes back and to the left before the paw leaves the floor.
              - at: 0.4
                pose: &on_three_legs
                  {torso.pitch: -14deg, torso.lift: -35mm, leg.*.hip_roll: 7deg, leg.front_left.hip_roll: -7deg,
                   leg.rear_left.hip_roll: -7deg, leg.*.hip_pitch: 6deg, leg.front_right.knee: 0deg}
              - at: 0.95
                sync: ready
                pose: &paw_in
                  {leg.front_right.hip_pitch: 115deg, leg.front_right.knee: -12deg, leg.front_right.hip_roll: 8deg}
              - at: 1.22
                sync: stroke
                pose: &paw_out {leg.front_right.knee: -42deg, leg.front_right.hip_roll: 36deg, tail.yaw: 25deg}
              - {at: 1.49, pose: {<<: *paw_in, tail.yaw: -25deg}}
              - {at: 1.76, pose: *paw_out}
              - {at: 2.03, sync: strokeEnd, pose: *paw_in}
              - {at: 2.58, pose: *on_three_legs}
          - &hello_lights {action: lights, color: cyan, pattern: sweep}
      - name: antenna_wave
        needs: [antenna.*]
        play:
          - action: move
            release: 0.4
            keys:
              - {at: 0.4, sync: ready, pose: &to_left {antenna.left: 35deg, antenna.right: -20deg, head.roll: -6deg}}
              - {at: 0.75, sync: stroke, pose: &to_right {antenna.left: -20deg, antenna.right: 35deg, head.roll: 6deg}}
              - {at: 1.1, pose: *to_left}
              - {at: 1.45, sync: strokeEnd, pose: *to_right}
          - *look
      - name: screen_greeting
        needs: [head.pitch, screen]
        play:
          - action: move
            release: 0.4
            keys:
              - {at: 0.2, pose: {head.pitch: 6deg}}
              - {at: 0.5, sync: ready, pose: {head.pitch: -14deg, head.yaw: 7deg}}
              - {at: 0.78, sync: stroke, pose: {head.pitch: -10deg, head.yaw: -9deg}}
              - {at: 1.06, sync: strokeEnd, pose: {head.pitch: -14deg, head.yaw: 7deg}}
              - {at: 1.35, pose: {head.pitch: -9deg, head.yaw: -3deg}}
          - &greeting_face {action: screen, face: wink}
          - *hello_lights
          - &hello_tone {action: sound, name: hello}
          - *look
      - name: eyebrow_flash
        needs: [head.pitch]
        play:
          - action: move
            hold: 0.15
            release: 0.45
            keys:
              - {at: 0.22, sync: ready, pose: {head.pitch: 5deg, eyelid.*: 20%}}
              # The neck keeps the face level: seen from below, an open jaw is a frown.
              - at: 0.52
                sync: stroke
                pose: {head.pitch: -9deg, neck.pitch: 7deg, forehead: 70%, brow.*.lift: 80%, brow.*.tilt: 15%,
                       eyelid.*: -55%, jaw: 75%, mouth.*.corner: 70%, ear.*: -20deg}
              - {at: 0.8, pose: {head.pitch: -7deg}}
              - {at: 1.2, sync: strokeEnd, pose: {head.pitch: 5deg, forehead: 30%, eyelid.*: 0%, jaw: 45%}}
          - *hello_lights
          - *look
      - name: base_wiggle
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            release: 0.45
            keys:
              - {at: 0.42, pose: {base.forward: 60mm}}
              - {at: 0.74, sync: ready, pose: {base.yaw: 13deg}}
              - {at: 1.2, sync: stroke, pose: {base.yaw: -13deg}}
              - {at: 1.66, sync: strokeEnd, pose: {base.yaw: 13deg}}
              - {at: 2.0, pose: {base.yaw: 0deg}}
          - *hello_lights
          - *hello_tone
      - {name: greeting_face, needs: [screen], play: [*greeting_face, *hello_lights, *hello_tone]}
      - {name: cyan_sweep, needs: [lights], play: [*hello_lights, *hello_tone]}
      - {name: spoken_hello, needs: [speech], play: [{action: say, text: "Hello!"}]}
      - {name: hello_tone, needs: [sound], play: [*hello_tone]}

  show_happiness:
    meaning: That makes me glad.
    realizations:
      - name: cheer
        needs: [arm.*.shoulder_pitch, arm.*.elbow]
        play:
          - action: move
            release: 0.95
            keys:
              - at: 0.7
                sync: ready
                pose: &gathered
                  {arm.*.shoulder_pitch: 48deg, arm.*.shoulder_roll: 18deg, arm.*.elbow: 80deg, arm.*.forearm: -30deg,
                   hand.*.*.base: 60%, hand.*.*.tip: 60%, hand.*.grip: 60%, hand.*.*.spread: 0%, head.pitch: 4deg,
                   neck.pitch: 2deg, eyelid.*: 20%, mouth.*.corner: 60%, jaw: 20%, torso.pitch: 4deg}
              - at: 1.15
                sync: stroke
                pose: {arm.*.shoulder_pitch: 90deg, arm.*.shoulder_roll: 38deg, arm.*.shoulder_yaw: 18deg,
                       arm.*.elbow: 58deg, arm.*.forearm: -60deg, arm.*.shrug: 40%, hand.*.*.base: -70%,
                       hand.*.*.tip: -70%, hand.*.grip: -70%, hand.*.*.spread: 70%, hand.*.middle.spread: 0%,
                       head.pitch: -7deg, neck.pitch: 6deg, forehead: 45%, brow.*.lift: 60%, brow.*.tilt: 15%,
                       eyelid.*: -20%, mouth.*.corner: 80%, mouth.width: 60%, jaw: 78%, torso.pitch: -4deg}
              - {at: 1.42, pose: {arm.*.shoulder_pitch: 76deg, arm.*.elbow: 72deg, head.pitch: -1deg}}
              - {at: 1.69, sync: strokeEnd, pose: {arm.*.shoulder_pitch: 86deg, arm.*.elbow: 62deg, head.pitch: -5deg}}
      - name: bob_with_heart
        needs: [head.pitch, screen]
        play:
          - &bob
            action: move
            release: 0.45
            keys:
              - {at: 0.22, sync: ready, pose: {head.pitch: 5deg, neck.pitch: 3deg, eyelid.*: 20%, antenna.*: 25deg}}
              - at: 0.5
                sync: stroke
                pose: {head.pitch: -10deg, neck.pitch: 9deg, head.yaw: 11deg, head.roll: -8deg, jaw: 80%, forehead: 45%,
                       brow.*.tilt: 20%, eyelid.*: -10%, mouth.*.corner: 80%, antenna.*: -15deg, ear.*: -20deg}
              - {at: 0.74, pose: &down {head.pitch: 2deg, head.yaw: 0deg, head.roll: 0deg, jaw: 55%, antenna.*: 20deg}}
              - {at: 0.98, pose: {head.pitch: -10deg, head.yaw: -11deg, head.roll: 8deg, jaw: 80%, antenna.*: -15deg}}
              - {at: 1.22, sync: strokeEnd, pose: *down}
              - {at: 1.46, pose: {head.pitch: -6deg, head.yaw: 4deg, jaw: 65%, antenna.*: -8deg}}
          - &heart {action: screen, face: joy, icon: heart}
          - &happy_lights {action: lights, color: yellow, pattern: spin}
      - {name: head_bob, needs: [head.pitch], play: [*bob, *happy_lights]}
      - name: bounce_and_wiggle
        needs: [torso.lift]
        when: *standing
        play:
          - action: move
            release: 0.35
            keys:
              - {at: 0.28, sync: ready, pose: &low {torso.lift: -55mm, torso.roll: 0deg, torso.pitch: 3deg}}
              - at: 0.58
                sync: stroke
                pose: {torso.lift: 25mm, torso.roll: 10deg, torso.pitch: -7deg, tail.yaw: 30deg}
              - {at: 0.88, pose: *low}
              - {at: 1.18, pose: {torso.lift: 25mm, torso.roll: -10deg, torso.pitch: -7deg, tail.yaw: -30deg}}
              - {at: 1.48, sync: strokeEnd, pose: *low}
              - {at: 1.78, pose: {torso.lift: 15mm, torso.pitch: -4deg, tail.yaw: 15deg}}
          - *happy_lights
      - name: twirl
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            release: 0.4
            keys:
              - {at: 0.42, sync: ready, pose: {base.yaw: -20deg}}
              - {at: 1.25, sync: stroke, pose: {base.yaw: 38deg}}
              - {at: 2.15, sync: strokeEnd, pose: {base.yaw: -26deg}}
              - {at: 2.72, pose: {base.yaw: 10deg}}
          - *happy_lights
          - &happy_tone {action: sound, name: happy}
      - {name: heart, needs: [screen], play: [*heart, *happy_lights, *happy_tone]}
      - {name: yellow_spin, needs: [lights], play: [*happy_lights, *happy_tone]}
      - {name: spoken_delight, needs: [speech], play: [{action: say, text: "Wonderful!"}]}
      - {name: happy_tone, needs: [sound], play: [*happy_tone]}

  apologize:
    meaning: I am sorry.
    realizations:
      - name: hand_on_chest
        needs: [arm.right.shoulder_yaw, arm.right.elbow]
        play:
          - action: move
            hold: 0.4
            release: 0.9
            keys:
              - at: 0.8
                sync: ready
                pose: {arm.right.shoulder_pitch: 36deg, arm.right.shoulder_yaw: -27deg, arm.right.elbow: 64deg,
                       hand.right.*.base: -50%, hand.right.*.tip: -50%, hand.right.grip: -50%, brow.*.tilt: 65%,
                       brow.*.lift: 25%, forehead: 25%, mouth.*.corner: -45%, head.pitch: -2deg}
              - at: 1.35
                sync: stroke
                pose: {arm.right.shoulder_yaw: -34deg, arm.right.elbow: 68deg, arm.right.wrist_pitch: 26deg,
                       head.pitch: 12deg, neck.pitch: 11deg, head.roll: 5deg, torso.pitch: 9deg, eyelid.*: 22%}
              - {at: 1.75, sync: strokeEnd, pose: {head.pitch: 9deg, eyelid.*: 10%}}
      - name: hang_head_with_face
        needs: [head.pitch, screen]
        play:
          - &hang_head
            action: move
            release: 0.6
            keys:
              - at: 0.35
                sync: ready
                pose: {head.pitch: -3deg, brow.*.tilt: 65%, forehead: 30%, mouth.*.corner: -45%}
              - at: 1.05
                sync: stroke
                pose: {head.pitch: 15deg, neck.pitch: 6deg, head.yaw: -8deg, eyelid.*: 22%, antenna.*: 80deg,
                       ear.*: 50deg}
              - {at: 1.5, sync: strokeEnd, pose: {head.pitch: 16deg, head.yaw: -10deg}}
              # It peeks up to see whether it is forgiven.
              - {at: 1.95, pose: {head.pitch: 5deg, head.yaw: -2deg, eyelid.*: 0%}}
              - {at: 2.2}
          - &sorry_face {action: screen, face: sorry}
          - &sorry_lights {action: lights, color: blue, pattern: fade}
      - {name: hang_head, needs: [head.pitch], play: [*hang_head, *sorry_lights]}
      - name: cower
        needs: [torso.pitch]
        when: *standing
        play:
          - action: move
            hold: 0.4
            release: 0.8
            keys:
              - {at: 0.3, sync: ready, pose: {torso.pitch: -2deg}}
              - at: 1.1
                sync: stroke
                pose: {torso.pitch: 7deg, torso.lift: -105mm, torso.roll: 5deg, tail.pitch: -40deg}
              - {at: 1.5, sync: strokeEnd, pose: {torso.pitch: 8deg, torso.roll: 7deg}}
          - *sorry_lights
          - &sorry_tone {action: sound, name: sorry}
      - name: back_away
        needs: [base.forward]
        when: *standing
        play:
          - action: move
            hold: 0.4
            release: 0.8
            keys:
              - {at: 0.8, sync: ready, pose: {base.forward: -100mm}}
              - {at: 1.4, sync: stroke, pose: {base.yaw: -22deg}}
              - {at: 1.6, sync: strokeEnd}
              - {at: 2.1, pose: {base.yaw: 0deg}}
          - *sorry_lights
          - *sorry_tone
      - {name: sorry_face, needs: [screen], play: [*sorry_face, *sorry_lights, *sorry_tone]}
      - {name: blue_fade, needs: [lights], play: [*sorry_lights, *sorry_tone]}
      - {name: spoken_apology, needs: [speech], play: [{action: say, text: "I am sorry."}]}
      - {name: sorry_tone, needs: [sound], play: [*sorry_tone]}

  invite_follow:
    meaning: Come with me.
    expects: {response: following}
    realizations:
      - name: beckon
        needs: [arm.right.shoulder_pitch, arm.right.elbow]
        play:
          - action: move
            release: 0.85
            keys:
              - at: 0.6
                sync: ready
                pose: &held_out
                  {arm.right.shoulder_pitch: 45deg, arm.right.shoulder_roll: 10deg, arm.right.elbow: 36deg,
                   arm.right.forearm: 78deg, arm.right.wrist_pitch: -15deg, hand.right.*.base: -60%,
                   hand.right.*.tip: -60%, hand.right.grip: -60%, forehead: 40%, brow.*.lift: 45%, mouth.*.corner: 50%,
                   head.pitch: 2deg, head.yaw: 0deg, neck.pitch: 4deg, torso.yaw: 0deg}
              - at: 1.05
                sync: stroke
                pose: &drawn_in
                  {arm.right.shoulder_pitch: 38deg, arm.right.elbow: 85deg, arm.right.wrist_pitch: 30deg,
                   hand.right.*.base: 45%, hand.right.*.tip: 35%, hand.right.grip: 30%, head.pitch: -6deg,
                   head.yaw: 12deg, neck.pitch: -4deg, torso.yaw: 6deg}
              - {at: 1.5, sync: strokeEnd, pose: *held_out}
              - {at: 1.95, pose: *drawn_in}
      - name: head_toss_with_arrow
        needs: [head.yaw, screen]
        play:
          - &toss
            action: move
            release: 0.45
            keys:
              - at: 0.3
                sync: ready
                pose: &facing {head.yaw: -5deg, head.pitch: 5deg, neck.pitch: 6deg, forehead: 50%, antenna.*: 0deg}
              - at: 0.78
                sync: stroke
                pose: {head.yaw: 42deg, head.pitch: -9deg, neck.pitch: -5deg, head.roll: -8deg, antenna.left: 40deg}
              - {at: 0.95}
              - {at: 1.45, sync: strokeEnd, pose: *facing}
              - {at: 1.85, pose: {head.yaw: 26deg, head.pitch: -6deg, neck.pitch: -3deg, antenna.left: 30deg}}
          - &arrow {action: screen, face: smile, icon: arrow}
          - &follow_lights {action: lights, color: green, pattern: sweep}
      - {name: head_toss, needs: [head.yaw], play: [*toss, *follow_lights]}
      - name: turn_and_look_back
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            release: 0.9
            keys:
              - {at: 0.35, sync: ready, pose: {base.yaw: -4deg, torso.pitch: 7deg, torso.lift: -20mm}}
              - at: 1.65
                sync: stroke
                pose: {base.yaw: 45deg, torso.pitch: -5deg, torso.lift: 0mm, tail.pitch: 30deg}
              - {at: 2.45, sync: strokeEnd, pose: {base.yaw: 16deg, torso.roll: 8deg}}
              - {at: 3.0, pose: {base.yaw: 32deg, torso.roll: 0deg}}
          - *follow_lights
          - &follow_tone {action: sound, name: follow}
      - {name: arrow, needs: [screen], play: [*arrow, *follow_lights, *follow_tone]}
      - {name: green_sweep, needs: [lights], play: [*follow_lights, *follow_tone]}
      - {name: spoken_invitation, needs: [speech], play: [{action: say, text: "Follow me, please."}]}
      - {name: follow_tone, needs: [sound], play: [*follow_tone]}

  warn_gently:
    meaning: Please take care.
    realizations:
      - name: raised_palm
        needs: [arm.right.shoulder_pitch, arm.right.elbow]
        play:
          - action: move
            hold: 0.5
            release: 0.75
            keys:
              - at: 0.7
                sync: ready
                pose: {arm.right.shoulder_pitch: 22deg, arm.right.elbow: 80deg, arm.right.forearm: -75deg,
                       arm.right.wrist_pitch: -25deg, hand.right.*.base: -80%, hand.right.*.tip: -80%,
                       hand.right.grip: -80%, brow.*.tilt: 30%, neck.pitch: -4deg}
              - at: 1.1
                sync: stroke
                pose: {arm.right.shoulder_pitch: 50deg, arm.right.elbow: 58deg, arm.right.wrist_pitch: -48deg,
                       hand.right.*.spread: 35%, hand.right.middle.spread: 0%, head.pitch: 8deg, neck.pitch: -7deg,
                       forehead: 40%, brow.*.lift: 35%, eyelid.*: -40%, mouth.*.corner: -35%, mouth.width: -40%,
                       torso.pitch: -3deg}
              - {at: 1.35, sync: strokeEnd, pose: {arm.right.shoulder_pitch: 46deg, arm.right.elbow: 62deg}}
          - *look
      - name: slow_shake_with_sign
        needs: [head.yaw, screen]
        play:
          - &slow_shake
            action: move
            hold: 0.25
            release: 0.5
            keys:
              - at: 0.4
                sync: ready
                pose: {neck.pitch: -9deg, head.pitch: 11deg, forehead: -55%, brow.*.tilt: 45%, eyelid.*: -10%, jaw: 15%,
                       antenna.*: 30deg, ear.*: 25deg}
              - {at: 0.75, sync: stroke, pose: {head.yaw: 11deg}}
              - {at: 1.2, pose: {head.yaw: -11deg}}
              - {at: 1.55, sync: strokeEnd, pose: {head.yaw: 0deg}}
          - &warning_sign {action: screen, face: concerned, icon: exclamation}
          - &warning_lights {action: lights, color: amber, pattern: pulse}
      - {name: slow_shake, needs: [head.yaw], play: [*slow_shake, *warning_lights]}
      - name: brace
        needs: [leg.front_right.hip_pitch, torso.pitch]
        when: *standing
        play:
          - action: move
            hold: 0.6
            release: 0.55
            keys:
              - {at: 0.3, sync: ready, pose: {leg.*.hip_pitch: -5deg, torso.lift: 10mm}}
              - {at: 0.7, sync: stroke, pose: {leg.*.hip_pitch: 17deg, torso.pitch: -5deg, torso.lift: -20mm}}
              - {at: 0.95, sync: strokeEnd, pose: {leg.*.hip_pitch: 14deg}}
          - *warning_lights
          - &warning_tone {action: sound, name: warning}
      - name: draw_back
        needs: [base.forward]
        when: *standing
        play:
          - action: move
            hold: 0.6
            release: 0.7
            keys:
              - {at: 0.22, sync: ready, pose: {base.forward: 12mm}}
              - {at: 0.72, sync: stroke, pose: {base.forward: -75mm}}
              - {at: 0.95, sync: strokeEnd, pose: {base.forward: -65mm}}
          - *warning_lights
          - *warning_tone
      - {name: warning_sign, needs: [screen], play: [*warning_sign, *warning_lights, *warning_tone]}
      - {name: amber_pulse, needs: [lights], play: [*warning_lights, *warning_tone]}
      - {name: spoken_warning, needs: [speech], play: [{action: say, text: "Careful, please."}]}
      - {name: warning_tone, needs: [sound], play: [*warning_tone]}

  bow:
    meaning: With my respect.
    realizations:
      - name: play_bow
        needs: [leg.front_right.knee, torso.pitch]
        when: *standing
        play:
          - action: move
            hold: 0.4
            release: 0.7
            keys:
              - {at: 0.3, sync: ready, pose: {torso.pitch: -3deg, torso.lift: 8mm}}
              - {at: 1.0, sync: stroke, pose: {torso.pitch: 21deg, torso.lift: -50mm, tail.pitch: 35deg}}
              - {at: 1.2, sync: strokeEnd, pose: {torso.pitch: 20deg}}
      - name: waist_bow
        needs: [torso.pitch]
        when: *standing
        play:
          - action: move
            hold: 0.35
            release: 0.8
            keys:
              - {at: 0.3, sync: ready, pose: {torso.pitch: -2deg, head.pitch: -3deg, mouth.*.corner: 30%}}
              - at: 1.05
                sync: stroke
                pose: {torso.pitch: 30deg, head.pitch: 9deg, eyelid.*: 65%, arm.*.shoulder_pitch: 14deg}
              - {at: 1.25, sync: strokeEnd, pose: {head.pitch: 12deg}}
      - name: head_bow
        needs: [head.pitch]
        play:
          - action: move
            hold: 0.35
            release: 0.75
            keys:
              - at: 0.35
                sync: ready
                pose: {head.pitch: -4deg, neck.pitch: -3deg, arm.*.elbow: 12deg, arm.*.shoulder_roll: 3deg}
              - at: 1.05
                sync: stroke
                pose: {head.pitch: 55%, neck.pitch: 16deg, eyelid.*: 75%, arm.right.elbow: 52deg,
                       arm.right.shoulder_pitch: 18deg, arm.right.shoulder_yaw: -48deg, arm.left.shoulder_pitch: -18deg,
                       arm.left.shoulder_roll: 14deg, antenna.*: 30deg, ear.*: 30deg}
              - {at: 1.25, sync: strokeEnd, pose: {head.pitch: 61%}}
          - {action: screen, face: close_eyes}
      - name: step_back
        needs: [base.forward]
        when: *standing
        play:
          - {action: move, hold: 0.6, release: 0.9, keys: [{at: 0.9, sync: stroke, pose: {base.forward: -90mm}}]}
          - &bow_lights {action: lights, color: white, pattern: fade}
      - {name: white_fade, needs: [lights], play: [*bow_lights]}
      - {name: spoken_courtesy, needs: [speech], play: [{action: say, text: "At your service."}]}
      - {name: ok_tone, needs: [sound], play: [{action: sound, name: ok}]}
