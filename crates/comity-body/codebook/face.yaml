# BML's face lexemes, and a blink. A face that lacks the part that is named uses the nearest that it has.
version: 1
entries:
  blink:
    meaning: A blink.
    realizations:
      - name: lids
        needs: [eyelid.*]
        play:
          - {action: move, release: 0.16, keys: [{at: 0.155, sync: stroke, pose: {eyelid.*: 80%}}]}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: close_eyes, duration: 0.15}]}
      - {name: lights_out, needs: [lights], play: [{action: lights, color: black, duration: 0.15}]}
      - {name: tick_tone, needs: [sound], play: [{action: sound, name: tick, volume: 0.2}]}

  oblique_brows:
    meaning: The inner ends of the brows rise.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: brows
        needs: [brow.*.tilt]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {brow.*.tilt: 85%, brow.*.lift: 20%}}]}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: oblique_brows}]}
      - {name: blue_lights, needs: [lights], play: [{action: lights, color: blue}]}
      - {name: sad_tone, needs: [sound], play: [{action: sound, name: sad, volume: 0.4}]}

  raise_brows:
    meaning: Both brows rise.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: brows
        needs: [brow.*.lift]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {brow.*.lift: 100%, forehead: 100%}}]}
      - name: forehead
        needs: [forehead]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {forehead: 100%, eyelid.*: -30%}}]}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: raise_brows}]}
      - {name: white_lights, needs: [lights], play: [{action: lights, color: white}]}
      - {name: surprised_tone, needs: [sound], play: [{action: sound, name: surprised, volume: 0.4}]}

  raise_left_brow:
    meaning: The left brow rises.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: brow
        needs: [brow.left.lift]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {brow.left.lift: 100%}}]}
      - name: lid_and_forehead
        needs: [eyelid.left]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.left: -85%, brow.left.tilt: -20%, forehead: 35%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: raise_left_brow}]}
      - {name: cyan_lights, needs: [lights], play: [{action: lights, color: cyan}]}
      - {name: uncertain_tone, needs: [sound], play: [{action: sound, name: uncertain, volume: 0.4}]}

  raise_right_brow:
    meaning: The right brow rises.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: brow
        needs: [brow.right.lift]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {brow.right.lift: 100%}}]}
      - name: lid_and_forehead
        needs: [eyelid.right]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.right: -85%, brow.right.tilt: -20%, forehead: 35%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: raise_right_brow}]}
      - {name: cyan_lights, needs: [lights], play: [{action: lights, color: cyan}]}
      - {name: uncertain_tone, needs: [sound], play: [{action: sound, name: uncertain, volume: 0.4}]}

  lower_brows:
    meaning: Both brows draw down.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: brows
        needs: [brow.*.lift]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {brow.*.lift: -100%, brow.*.tilt: -50%, forehead: -100%}
      - name: forehead
        needs: [forehead]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {forehead: -100%, brow.*.tilt: -45%, eyelid.*: 18%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: lower_brows}]}
      - {name: red_lights, needs: [lights], play: [{action: lights, color: red}]}
      - {name: angry_tone, needs: [sound], play: [{action: sound, name: angry, volume: 0.4}]}

  lower_left_brow:
    meaning: The left brow draws down.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: brow
        needs: [brow.left.lift]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {brow.left.lift: -100%, brow.left.tilt: -50%}
      - name: lid_and_forehead
        needs: [eyelid.left]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.left: 28%, brow.left.tilt: -50%, forehead: -40%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: lower_left_brow}]}
      - {name: orange_lights, needs: [lights], play: [{action: lights, color: orange}]}
      - {name: uncertain_tone, needs: [sound], play: [{action: sound, name: uncertain, volume: 0.4}]}

  lower_right_brow:
    meaning: The right brow draws down.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: brow
        needs: [brow.right.lift]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {brow.right.lift: -100%, brow.right.tilt: -50%}
      - name: lid_and_forehead
        needs: [eyelid.right]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.right: 28%, brow.right.tilt: -50%, forehead: -40%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: lower_right_brow}]}
      - {name: orange_lights, needs: [lights], play: [{action: lights, color: orange}]}
      - {name: uncertain_tone, needs: [sound], play: [{action: sound, name: uncertain, volume: 0.4}]}

  raise_mouth_corners:
    meaning: A smile.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: mouth
        needs: [mouth.*.corner]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {mouth.*.corner: 100%, mouth.width: 50%}
      - name: lids_and_jaw
        needs: [eyelid.*]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.*: 8%, brow.*.tilt: 14%, forehead: 25%, jaw: 50%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: raise_mouth_corners}]}
      - {name: yellow_lights, needs: [lights], play: [{action: lights, color: yellow}]}
      - {name: happy_tone, needs: [sound], play: [{action: sound, name: happy, volume: 0.4}]}

  raise_left_mouth_corner:
    meaning: A half smile, on the left.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: mouth
        needs: [mouth.left.corner]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {mouth.left.corner: 100%}}]}
      - name: lid_and_jaw
        needs: [eyelid.left]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.left: 28%, brow.left.tilt: 14%, jaw: 25%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: raise_left_mouth_corner}]}
      - {name: yellow_lights, needs: [lights], play: [{action: lights, color: yellow}]}
      - {name: ok_tone, needs: [sound], play: [{action: sound, name: ok, volume: 0.4}]}

  raise_right_mouth_corner:
    meaning: A half smile, on the right.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: mouth
        needs: [mouth.right.corner]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {mouth.right.corner: 100%}}]}
      - name: lid_and_jaw
        needs: [eyelid.right]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.right: 28%, brow.right.tilt: 14%, jaw: 25%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: raise_right_mouth_corner}]}
      - {name: yellow_lights, needs: [lights], play: [{action: lights, color: yellow}]}
      - {name: ok_tone, needs: [sound], play: [{action: sound, name: ok, volume: 0.4}]}

  lower_mouth_corners:
    meaning: The mouth turns down.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: mouth
        needs: [mouth.*.corner]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {mouth.*.corner: -100%}}]}
      - name: lids_and_jaw
        needs: [eyelid.*]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.*: 20%, brow.*.tilt: 40%, jaw: -100%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: lower_mouth_corners}]}
      - {name: blue_lights, needs: [lights], play: [{action: lights, color: blue}]}
      - {name: sad_tone, needs: [sound], play: [{action: sound, name: sad, volume: 0.4}]}

  lower_left_mouth_corner:
    meaning: The mouth turns down on the left.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: mouth
        needs: [mouth.left.corner]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {mouth.left.corner: -100%}}]}
      - name: lid_and_jaw
        needs: [eyelid.left]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.left: 20%, brow.left.tilt: 45%, jaw: -60%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: lower_left_mouth_corner}]}
      - {name: blue_lights, needs: [lights], play: [{action: lights, color: blue}]}
      - {name: uncertain_tone, needs: [sound], play: [{action: sound, name: uncertain, volume: 0.4}]}

  lower_right_mouth_corner:
    meaning: The mouth turns down on the right.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: mouth
        needs: [mouth.right.corner]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {mouth.right.corner: -100%}}]}
      - name: lid_and_jaw
        needs: [eyelid.right]
        play:
          - action: move
            release: 0.3
            keys:
              - at: 0.25
                sync: stroke
                pose: {eyelid.right: 20%, brow.right.tilt: 45%, jaw: -60%}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: lower_right_mouth_corner}]}
      - {name: blue_lights, needs: [lights], play: [{action: lights, color: blue}]}
      - {name: uncertain_tone, needs: [sound], play: [{action: sound, name: uncertain, volume: 0.4}]}

  open_mouth:
    meaning: The jaw drops.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: jaw
        needs: [jaw]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {jaw: 100%}}]}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: open_mouth}]}
      - {name: white_lights, needs: [lights], play: [{action: lights, color: white}]}
      - {name: surprised_tone, needs: [sound], play: [{action: sound, name: surprised, volume: 0.4}]}

  open_lips:
    meaning: The lips part.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: jaw
        needs: [jaw]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {jaw: 40%, mouth.width: 30%}}]}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: open_lips}]}
      - {name: white_lights, needs: [lights], play: [{action: lights, color: white}]}
      - {name: tick_tone, needs: [sound], play: [{action: sound, name: tick, volume: 0.4}]}

  widen_eyes:
    meaning: The eyes open wide.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: lids
        needs: [eyelid.*]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {eyelid.*: -100%, eye.*.slide: 15%}}]}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: widen_eyes}]}
      - {name: white_lights, needs: [lights], play: [{action: lights, color: white}]}
      - {name: surprised_tone, needs: [sound], play: [{action: sound, name: surprised, volume: 0.4}]}

  close_eyes:
    meaning: The eyes close.
    kind: expression
    defaults: {duration: 2}
    realizations:
      - name: lids
        needs: [eyelid.*]
        play:
          - {action: move, release: 0.3, keys: [{at: 0.25, sync: stroke, pose: {eyelid.*: 100%}}]}
      - {name: screen_face, needs: [screen], play: [{action: screen, face: close_eyes}]}
      - {name: lights_out, needs: [lights], play: [{action: lights, color: black}]}
      - {name: sleep_tone, needs: [sound], play: [{action: sound, name: sleep, volume: 0.4}]}
