# What a body does without being asked: it breathes, and its mouth follows its speech.
version: 1
entries:
  breathe:
    meaning: I am switched on.
    realizations:
      - name: flanks
        needs: [torso.lift]
        when: {driving: false}
        play:
          - action: move
            release: 2.3
            keys: [{at: 1.7, sync: stroke, pose: {torso.lift: 5mm, torso.pitch: -0.5deg}}]
      - name: chest
        needs: [torso.pitch]
        play:
          - &breath
            action: move
            release: 2.3
            keys:
              - at: 1.7
                sync: stroke
                pose: {torso.pitch: -0.8deg, neck.pitch: -1.4deg, head.pitch: 0.7deg, arm.*.shrug: 8%,
                       arm.*.shoulder_roll: 1deg, arm.*.elbow: 1.5deg, antenna.*: -3deg, ear.*: -2deg}
      - {name: neck, needs: [neck.pitch], play: [*breath]}
      - name: head
        needs: [head.pitch]
        play:
          - action: move
            release: 2.3
            keys: [{at: 1.7, sync: stroke, pose: {head.pitch: -1.4deg, antenna.*: -3deg, ear.*: -2deg}}]
      - {name: arms, needs: [arm.*.elbow], play: [*breath]}

visemes:
  silence: {jaw: 0%}
  closed: {jaw: 0%, mouth.width: -10%}
  lip_teeth: {jaw: 12%, mouth.width: 15%}
  teeth: {jaw: 22%, mouth.width: 35%}
  pursed: {jaw: 28%, mouth.width: -60%}
  back: {jaw: 40%}
  open: {jaw: 90%, mouth.width: 10%}
  mid: {jaw: 65%, mouth.width: 20%}
  wide: {jaw: 45%, mouth.width: 80%, mouth.*.corner: 15%}
  round: {jaw: 70%, mouth.width: -70%}
  narrow: {jaw: 38%, mouth.width: -95%}
