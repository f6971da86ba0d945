# The small signals that keep a conversation going.
# A base rolls back along the path that it came by, or it would not end where it began.
version: 1
entries:
  nod:
    meaning: Yes, or I am listening.
    realizations:
      - name: head_nod
        needs: [head.pitch]
        play:
          - action: move
            release: 0.14
            keys:
              - {at: 0.12, sync: ready, pose: {head.pitch: -1.5deg}}
              - {at: 0.34, sync: stroke, pose: {head.pitch: 13deg, antenna.*: 12deg, ear.*: 12deg}}
              - {at: 0.57, sync: strokeEnd, pose: {head.pitch: 1.5deg, antenna.*: 3deg, ear.*: 3deg}}
      - name: torso_dip
        needs: [torso.pitch]
        when: &standing {driving: false}
        play:
          - action: move
            release: 0.14
            keys:
              - {at: 0.14, sync: ready, pose: {torso.pitch: -1.5deg}}
              - {at: 0.38, sync: stroke, pose: {torso.pitch: 9deg}}
              - {at: 0.62, sync: strokeEnd, pose: {torso.pitch: 1deg}}
      - name: forward_bump
        needs: [base.forward]
        when: *standing
        play:
          - action: move
            release: 0.15
            keys:
              - {at: 0.15, sync: ready, pose: {base.forward: -4mm}}
              - {at: 0.51, sync: stroke, pose: {base.forward: 40mm}}
              - {at: 0.85, sync: strokeEnd, pose: {base.forward: 3mm}}
          - &yes_lights {action: lights, color: green, pattern: pulse}
      - {name: green_pulse, needs: [lights], play: [*yes_lights]}
      - {name: spoken_yes, needs: [speech], play: [{action: say, text: "Yes."}]}
      - {name: ok_tone, needs: [sound], play: [{action: sound, name: ok}]}

  shake:
    meaning: "No."
    realizations:
      - name: head_shake
        needs: [head.yaw]
        play:
          - action: move
            release: 0.2
            keys:
              - at: 0.18
                sync: ready
                pose: {head.yaw: -10deg, forehead: -25%, brow.*.lift: -25%, mouth.*.corner: -35%}
              - {at: 0.44, sync: stroke, pose: {head.yaw: 14deg, eyelid.*: 15%, antenna.*: 20deg, ear.*: 20deg}}
              - {at: 0.7, sync: strokeEnd, pose: {head.yaw: -10deg}}
              - {at: 0.9, pose: {head.yaw: 3deg, eyelid.*: 5%, antenna.*: 8deg, ear.*: 8deg}}
      - name: shoulder_swing
        needs: [leg.front_left.hip_roll, leg.front_right.hip_roll]
        when: *standing
        play:
          - action: move
            release: 0.22
            keys:
              - at: 0.2
                sync: ready
                pose: &swung_right
                  {leg.front_left.hip_roll: 8deg, leg.front_right.hip_roll: -8deg,
                   leg.rear_left.hip_roll: -8deg, leg.rear_right.hip_roll: 8deg,
                   leg.front_left.hip_pitch: -5deg, leg.front_right.hip_pitch: 5deg,
                   leg.rear_left.hip_pitch: -5deg, leg.rear_right.hip_pitch: 5deg}
              - at: 0.5
                sync: stroke
                pose:
                  {leg.front_left.hip_roll: -9deg, leg.front_right.hip_roll: 9deg,
                   leg.rear_left.hip_roll: 9deg, leg.rear_right.hip_roll: -9deg,
                   leg.front_left.hip_pitch: 6deg, leg.front_right.hip_pitch: -6deg,
                   leg.rear_left.hip_pitch: 6deg, leg.rear_right.hip_pitch: -6deg}
              - {at: 0.8, sync: strokeEnd, pose: *swung_right}
      - name: base_shake
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            release: 0.26
            keys:
              - {at: 0.26, sync: ready, pose: {base.yaw: -8deg}}
              - {at: 0.64, sync: stroke, pose: {base.yaw: 10deg}}
              - {at: 1.02, sync: strokeEnd, pose: {base.yaw: -8deg}}
          - &no_lights {action: lights, color: red, pattern: sweep}
      - {name: red_sweep, needs: [lights], play: [*no_lights]}
      - {name: spoken_no, needs: [speech], play: [{action: say, text: "No."}]}
      - {name: no_tone, needs: [sound], play: [{action: sound, name: "no"}]}

  tilt:
    meaning: I am curious.
    realizations:
      - name: head_tilt
        needs: [head.roll]
        play:
          - action: move
            hold: 0.15
            release: 0.35
            keys:
              - {at: 0.12, sync: ready, pose: {head.roll: -1.5deg}}
              - at: 0.42
                sync: stroke
                pose: {head.roll: 16deg, brow.*.lift: 35%, antenna.left: -10deg, antenna.right: 30deg}
              - {at: 0.55, sync: strokeEnd, pose: {head.roll: 15deg}}
      # A head that cannot roll turns aside on a bent neck, which tips it, and slants both brows that way.
      - name: sidelong_turn
        needs: [head.yaw]
        play:
          - action: move
            hold: 0.15
            release: 0.35
            keys:
              - {at: 0.12, sync: ready, pose: {head.yaw: 1.5deg}}
              - at: 0.42
                sync: stroke
                pose: {head.yaw: -21deg, head.pitch: -10deg, neck.pitch: 15deg, forehead: 30%,
                       brow.left.tilt: 50%, brow.right.tilt: -50%, antenna.left: -10deg, antenna.right: 30deg}
              - {at: 0.55, sync: strokeEnd, pose: {head.yaw: -20deg}}
          - {action: screen, face: raise_right_brow}
      - name: torso_tilt
        needs: [torso.roll]
        when: *standing
        play:
          - action: move
            hold: 0.15
            release: 0.35
            keys:
              - {at: 0.12, sync: ready, pose: {torso.roll: -1deg}}
              - {at: 0.44, sync: stroke, pose: {torso.roll: 15deg, torso.pitch: -3deg}}
              - {at: 0.55, sync: strokeEnd, pose: {torso.roll: 14deg}}
      - name: base_sidelong
        needs: [base.yaw]
        when: *standing
        play:
          - {action: move, hold: 0.25, release: 0.4, keys: [{at: 0.38, sync: stroke, pose: {base.yaw: -16deg}}]}
          - &curious_lights {action: lights, color: cyan, pattern: sweep}
      - {name: cyan_sweep, needs: [lights], play: [*curious_lights]}
      - {name: curious_tone, needs: [sound], play: [{action: sound, name: uncertain, volume: 0.4}]}

  beat:
    meaning: This word matters.
    realizations:
      - name: hand_beat
        needs: [arm.right.elbow]
        play:
          - action: move
            release: 0.29
            keys:
              - at: 0.38
                sync: ready
                pose: {arm.right.elbow: 44deg, arm.right.shoulder_pitch: 27deg, arm.right.forearm: 25deg,
                       arm.right.wrist_yaw: 12deg, hand.right.*.base: -50%, hand.right.grip: -50%}
              - at: 0.57
                sync: stroke
                pose: {arm.right.elbow: 31deg, arm.right.shoulder_pitch: 22deg, arm.right.forearm: 38deg,
                       arm.right.wrist_yaw: -10deg, hand.right.*.spread: 40%}
              - {at: 0.66, sync: strokeEnd, pose: {arm.right.elbow: 32deg, arm.right.wrist_yaw: -8deg}}
      - name: head_beat
        needs: [head.pitch]
        play:
          - action: move
            release: 0.25
            keys:
              - {at: 0.2, sync: ready, pose: {head.pitch: -3deg, forehead: 50%, antenna.*: -15deg, ear.*: -15deg}}
              - {at: 0.38, sync: stroke, pose: {head.pitch: 5deg, neck.pitch: 3deg, head.yaw: 3deg, eyelid.*: -30%}}
              - {at: 0.55, sync: strokeEnd, pose: {head.pitch: 2deg, forehead: 20%}}
      - name: torso_bounce
        needs: [torso.lift]
        when: *standing
        play:
          - action: move
            release: 0.22
            keys:
              - {at: 0.2, sync: ready, pose: {torso.lift: 12mm}}
              - {at: 0.4, sync: stroke, pose: {torso.lift: -28mm}}
              - {at: 0.58, sync: strokeEnd, pose: {torso.lift: -4mm}}
      - name: base_twitch
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            release: 0.18
            keys:
              - {at: 0.18, sync: ready, pose: {base.yaw: -2deg}}
              - {at: 0.45, sync: stroke, pose: {base.yaw: 6deg}}
              - {at: 0.67, sync: strokeEnd, pose: {base.yaw: 1deg}}
      - {name: white_pulse, needs: [lights], play: [{action: lights, color: white, pattern: pulse, duration: 0.5}]}
      - {name: tick_tone, needs: [sound], play: [{action: sound, name: tick}]}

  acknowledge:
    meaning: I have understood.
    realizations:
      - name: nod_with_check_mark
        needs: [head.pitch, screen]
        play:
          - &double_nod
            action: move
            release: 0.3
            keys:
              - {at: 0.18, sync: ready, pose: {head.pitch: -4deg, forehead: 40%, brow.*.lift: 45%}}
              - at: 0.44
                sync: stroke
                pose: {head.pitch: 10deg, neck.pitch: 5deg, eyelid.*: 60%, forehead: 10%, brow.*.lift: 10%,
                       mouth.*.corner: 45%, antenna.*: 18deg, ear.*: 18deg}
              - {at: 0.68, sync: strokeEnd, pose: {head.pitch: 0deg, eyelid.*: 5%, antenna.*: 0deg, ear.*: 0deg}}
              - {at: 0.88, pose: {head.pitch: 5deg, neck.pitch: 2deg}}
          - &check_mark {action: screen, face: smile, icon: check}
          - *yes_lights
      - {name: double_nod, needs: [head.pitch], play: [*double_nod, *yes_lights]}
      - name: double_dip
        needs: [torso.pitch]
        when: *standing
        play:
          - action: move
            release: 0.28
            keys:
              - {at: 0.18, sync: ready, pose: {torso.pitch: -3deg}}
              - {at: 0.46, sync: stroke, pose: {torso.pitch: 8deg, torso.lift: -18mm, tail.pitch: 15deg}}
              - {at: 0.7, sync: strokeEnd, pose: {torso.pitch: 0deg, torso.lift: 0mm}}
              - {at: 0.9, pose: {torso.pitch: 4deg, torso.lift: -8mm}}
          - *yes_lights
      - name: double_bump
        needs: [base.forward]
        when: *standing
        play:
          - action: move
            release: 0.25
            keys:
              - {at: 0.3, sync: stroke, pose: {base.forward: 30mm}}
              - {at: 0.6, sync: strokeEnd, pose: {base.forward: 0mm}}
              - {at: 0.85, pose: {base.forward: 18mm}}
          - *yes_lights
          - &ok_tone {action: sound, name: ok}
      - {name: check_mark, needs: [screen], play: [*check_mark, *yes_lights]}
      - {name: green_pulse, needs: [lights], play: [*yes_lights, *ok_tone]}
      - {name: spoken_okay, needs: [speech], play: [{action: say, text: "Okay."}]}
      - {name: ok_tone, needs: [sound], play: [*ok_tone]}

  show_uncertainty:
    meaning: I am not sure.
    expects: {response: clarification}
    realizations:
      - name: shrug
        needs: [arm.right.elbow, arm.left.elbow]
        play:
          - action: move
            hold: 0.35
            release: 0.7
            keys:
              - at: 0.5
                sync: ready
                pose: {arm.*.elbow: 52deg, arm.*.forearm: 35deg, arm.*.shoulder_yaw: 8deg, head.pitch: 3deg,
                       brow.*.tilt: 25%}
              - at: 0.9
                sync: stroke
                pose: {arm.*.elbow: 78deg, arm.*.forearm: 78deg, arm.*.shoulder_yaw: 42deg, arm.*.shoulder_roll: 9deg,
                       arm.*.wrist_pitch: -22deg, arm.*.shrug: 75%, hand.*.*.base: -70%, hand.*.*.tip: -50%,
                       hand.*.*.spread: 60%, hand.*.grip: -70%, head.roll: 10deg, head.yaw: -8deg, head.pitch: 4deg,
                       neck.pitch: -9deg, forehead: 65%, brow.*.lift: 70%, brow.*.tilt: 45%, mouth.*.corner: -60%}
              - {at: 1.2, sync: strokeEnd, pose: {arm.*.elbow: 72deg, arm.*.shrug: 60%, head.yaw: -4deg}}
      - name: waver_with_question_mark
        needs: [head.yaw, screen]
        play:
          - &waver
            action: move
            hold: 0.3
            release: 0.5
            keys:
              - at: 0.45
                sync: ready
                pose: {head.yaw: 12deg, head.roll: -8deg, neck.pitch: -6deg, head.pitch: 4deg, forehead: 45%,
                       brow.left.tilt: 55%, brow.right.tilt: -15%, eyelid.right: 25%, eyelid.left: -30%,
                       antenna.left: 50deg, ear.left: 35deg}
              - at: 1.05
                sync: stroke
                pose: {head.yaw: -14deg, head.roll: 12deg, neck.pitch: -11deg, head.pitch: 8deg, forehead: 65%,
                       brow.left.tilt: -15%, brow.right.tilt: 55%, eyelid.right: -30%, eyelid.left: 25%,
                       antenna.left: 0deg, antenna.right: 50deg, ear.left: 0deg, ear.right: 35deg}
              - {at: 1.5, sync: strokeEnd, pose: {head.yaw: 4deg, head.roll: 6deg}}
          - &question_mark {action: screen, face: unsure, icon: question}
          - &unsure_lights {action: lights, color: amber, pattern: sweep}
      - {name: head_waver, needs: [head.yaw], play: [*waver, *unsure_lights]}
      - name: torso_waver
        needs: [torso.roll]
        when: *standing
        play:
          - action: move
            hold: 0.3
            release: 0.5
            keys:
              - {at: 0.45, sync: ready, pose: {torso.roll: -11deg, torso.lift: -15mm}}
              - {at: 1.05, sync: stroke, pose: {torso.roll: 13deg, torso.lift: -30mm, tail.pitch: -20deg}}
              - {at: 1.55, sync: strokeEnd, pose: {torso.roll: -6deg}}
          - *unsure_lights
      - name: base_waver
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            release: 0.5
            keys:
              - {at: 0.55, sync: ready, pose: {base.yaw: 20deg}}
              - {at: 0.8}
              - {at: 1.55, sync: stroke, pose: {base.yaw: -20deg}}
              - {at: 1.85, sync: strokeEnd}
          - *unsure_lights
          - &unsure_tone {action: sound, name: uncertain}
      - {name: question_mark, needs: [screen], play: [*question_mark, *unsure_lights]}
      - {name: amber_sweep, needs: [lights], play: [*unsure_lights, *unsure_tone]}
      - {name: spoken_doubt, needs: [speech], play: [{action: say, text: "I am not sure."}]}
      - {name: unsure_tone, needs: [sound], play: [*unsure_tone]}

  show_thinking:
    meaning: Give me a moment.
    realizations:
      - name: hand_to_chin
        needs: [arm.right.shoulder_pitch, arm.right.elbow]
        play:
          - action: move
            hold: 0.3
            release: 0.95
            keys:
              - at: 0.95
                sync: ready
                pose: {arm.right.shoulder_pitch: 38deg, arm.right.elbow: 100deg, arm.right.shoulder_yaw: -25deg,
                       arm.right.shoulder_roll: -6deg, arm.right.forearm: 45deg, hand.right.*.base: 60%,
                       hand.right.*.tip: 65%, hand.right.grip: 65%, hand.right.index.base: 0%,
                       hand.right.index.tip: 10%, head.yaw: 12deg, head.pitch: -6deg, head.roll: 6deg,
                       eye.*.yaw: 14deg, eye.*.pitch: -14deg, brow.left.lift: 55%, brow.right.lift: -40%,
                       brow.left.tilt: 25%, brow.right.tilt: -30%, eyelid.right: 22%, mouth.width: -50%,
                       mouth.*.corner: -20%}
              - {at: 1.3, sync: stroke, pose: {head.yaw: 16deg, head.pitch: -9deg, hand.right.index.base: 28%}}
              - {at: 1.7, sync: strokeEnd, pose: {head.yaw: 17deg, hand.right.index.base: 0%}}
      - name: look_away_with_dots
        needs: [head.yaw, screen]
        play:
          - &look_away
            action: move
            hold: 0.4
            release: 0.5
            keys:
              - {at: 0.2, pose: {head.pitch: 3deg, eyelid.*: 35%}}
              - at: 0.7
                sync: ready
                pose: {head.yaw: 20deg, head.pitch: -8deg, neck.pitch: -6deg, head.roll: 6deg, eyelid.left: -10%,
                       eyelid.right: 25%, brow.left.tilt: 25%, brow.right.tilt: -30%, forehead: -40%,
                       antenna.left: 25deg, ear.left: 20deg}
              - {at: 1.3, sync: stroke, pose: {head.yaw: 26deg, head.pitch: -10deg, antenna.left: 5deg}}
              - {at: 1.8, sync: strokeEnd, pose: {head.yaw: 22deg, forehead: 20%, antenna.left: 25deg}}
          - &dots {action: screen, face: thinking, icon: dots}
          - &thinking_lights {action: lights, color: blue, pattern: spin}
      - {name: look_away, needs: [head.yaw], play: [*look_away, *thinking_lights]}
      - name: gaze_skyward
        needs: [torso.pitch]
        when: *standing
        play:
          - action: move
            hold: 0.3
            release: 0.55
            keys:
              - {at: 0.6, sync: ready, pose: {torso.pitch: -11deg, torso.roll: -5deg, torso.lift: -25mm}}
              - {at: 1.2, sync: stroke, pose: {torso.pitch: -13deg, torso.roll: -9deg}}
              - {at: 1.8, sync: strokeEnd, pose: {torso.pitch: -12deg, torso.roll: -4deg}}
          - *thinking_lights
      - name: turn_aside
        needs: [base.yaw]
        when: *standing
        play:
          - action: move
            release: 0.65
            keys:
              - {at: 0.8, sync: ready, pose: {base.yaw: 28deg}}
              - {at: 1.4, sync: stroke, pose: {base.yaw: 35deg}}
              - {at: 2.0, sync: strokeEnd, pose: {base.yaw: 31deg}}
          - *thinking_lights
      - {name: dots, needs: [screen], play: [*dots, *thinking_lights]}
      - {name: blue_spin, needs: [lights], play: [*thinking_lights]}
      - {name: spoken_wait, needs: [speech], play: [{action: say, text: "Let me think."}]}
      - {name: thinking_tone, needs: [sound], play: [{action: sound, name: thinking}]}

  ask_attention:
    meaning: May I have your attention?
    expects: {response: attention}
    realizations:
      - name: raised_finger
        needs: [arm.right.shoulder_pitch, arm.right.elbow]
        play:
          - action: move
            hold: 0.4
            release: 1.05
            keys:
              - at: 0.8
                sync: ready
                pose: {arm.right.shoulder_pitch: 70deg, arm.right.shoulder_roll: 32deg, arm.right.elbow: 72deg,
                       arm.right.shoulder_yaw: 16deg, arm.right.forearm: -75deg,
                       hand.right.*.base: 70%, hand.right.*.tip: 75%, hand.right.grip: 75%,
                       hand.right.index.*: 0%, forehead: 30%, brow.*.lift: 35%}
              - at: 1.15
                sync: stroke
                pose: {arm.right.shoulder_pitch: 103deg, arm.right.elbow: 50deg, hand.right.index.base: -80%,
                       hand.right.index.tip: -80%, forehead: 70%, brow.*.lift: 70%, eyelid.*: -55%, neck.pitch: 7deg,
                       head.pitch: -8deg, torso.pitch: 4deg, torso.roll: -3deg}
              - {at: 1.45, sync: strokeEnd, pose: {arm.right.shoulder_pitch: 97deg, arm.right.elbow: 56deg}}
          - &look {action: look}
      - name: perk_up_with_exclamation
        needs: [head.pitch, screen]
        play:
          - &perk_up
            action: move
            hold: 0.45
            release: 0.45
            keys:
              - {at: 0.25, sync: ready, pose: {head.pitch: 6deg, neck.pitch: -4deg, eyelid.*: 15%, antenna.*: 25deg}}
              - at: 0.55
                sync: stroke
                pose: {head.pitch: -10deg, neck.pitch: 11deg, eyelid.*: -70%, forehead: 75%, eye.*.slide: 22%,
                       antenna.*: -15deg, ear.*: -20deg}
              - {at: 0.75, pose: {head.pitch: -4deg, forehead: 30%, eye.*.slide: 10%, antenna.*: 10deg}}
              - at: 0.95
                sync: strokeEnd
                pose: {head.pitch: -10deg, forehead: 75%, eye.*.slide: 22%, antenna.*: -15deg}
          - &exclamation {action: screen, face: widen_eyes, icon: exclamation}
          - &attention_lights {action: lights, color: cyan, pattern: blink}
          - *look
      - {name: perk_up, needs: [head.pitch], play: [*perk_up, *attention_lights, *look]}
      - name: stand_tall
        needs: [torso.pitch]
        when: *standing
        play:
          - action: move
            hold: 0.4
            release: 0.45
            keys:
              - {at: 0.28, sync: ready, pose: {torso.lift: -35mm, torso.pitch: 2deg}}
              - {at: 0.62, sync: stroke, pose: {torso.lift: 28mm, torso.pitch: -12deg, tail.pitch: 30deg}}
              - {at: 0.85, pose: {torso.lift: 5mm, torso.pitch: -6deg}}
              - {at: 1.08, sync: strokeEnd, pose: {torso.lift: 28mm, torso.pitch: -12deg}}
          - *attention_lights
          - &attention_tone {action: sound, name: attention}
      - name: edge_forward
        needs: [base.forward]
        when: *standing
        play:
          - action: move
            hold: 0.3
            release: 0.7
            keys:
              - {at: 0.38, sync: ready, pose: {base.forward: 50mm}}
              - {at: 0.62, pose: {base.forward: 35mm}}
              - {at: 1.05, sync: stroke, pose: {base.forward: 100mm}}
              - {at: 1.3, sync: strokeEnd, pose: {base.forward: 85mm}}
          - *attention_lights
          - *attention_tone
      - {name: exclamation_mark, needs: [screen], play: [*exclamation, *attention_lights, *attention_tone]}
      - {name: cyan_blink, needs: [lights], play: [*attention_lights, *attention_tone]}
      - {name: spoken_call, needs: [speech], play: [{action: say, text: "Excuse me."}]}
      - {name: attention_tone, needs: [sound], play: [*attention_tone]}
