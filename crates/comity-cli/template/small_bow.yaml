# The gesture editor writes this file anew on each save. Delete this line to keep it from doing so.
version: 1
entries:
  small_bow:
    meaning: Thank you.
    fallback: acknowledge
    realizations:
      - name: head_bow
        needs: [head.pitch]
        play:
          - action: move
            hold: 0.4
            keys:
              - {at: 0.6, sync: stroke, pose: {head.pitch: 12deg, torso.pitch: 8deg}}
