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
            keys: [{at: 1.7, sync: stroke, pose: {torso.lift: 9mm, torso.pitch: -0.9deg}}]
      - name: chest
        needs: [torso.pitch]
        play:
          - &breath
            action: move
            release: 2.3
            keys:
              - at: 1.7
                sync: stroke
                pose: {torso.pitch: -1.2deg, neck.pitch: -2.2deg, head.pitch: 1.4deg, arm.*.shrug: 12%,
                       arm.*.shoulder_roll: 1.6deg, arm.*.elbow: 3deg, antenna.*: -3deg, ear.*: -2deg}
      - {name: neck, needs: [neck.pitch], play: [*breath]}
      - name: head
        needs: [head.pitch]
        play:
          - action: move
            release: 2.3
            keys: [{at: 1.7, sync: stroke, pose: {head.pitch: -2.2deg, antenna.*: -3deg, ear.*: -2deg}}]
      - {name: arms, needs: [arm.*.elbow], play: [*breath]}

visemes:
  silence: {jaw: 0%}
  closed: {jaw: 0%, mouth.width: -10%}
  lip_teeth: {jaw: 18%, mouth.width: 15%}
  teeth: {jaw: 32%, mouth.width: 35%}
  pursed: {jaw: 45%, mouth.width: -60%}
  back: {jaw: 55%}
  open: {jaw: 90%, mouth.width: 10%}
  mid: {jaw: 78%, mouth.width: 20%}
  wide: {jaw: 64%, mouth.width: 80%, mouth.*.corner: 15%}
  round: {jaw: 80%, mouth.width: -70%}
  narrow: {jaw: 60%, mouth.width: -95%}
