# EMYS, on a desk-height stand. The joints and their ranges are the makers'.
# Sizes, rest positions, where each zero lies, and all speeds and accelerations are chosen.
version: 1
name: emys
embodiment: head
description: An expressive head of three discs and two eyes, on a stand.
rate_hz: 100

joints:
  - {name: neck_pitch, role: neck.pitch, origin: [0, 0, 0.9], axis: [0, 1, 0], min: -20deg, max: 30deg, max_velocity: 3,
     max_acceleration: 30, max_jerk: 3000}
  - {name: head_yaw, role: head.yaw, parent: neck_pitch, origin: [0, 0, 0.1], axis: [0, 0, 1], min: -90deg, max: 90deg,
     max_velocity: 5, max_acceleration: 55, max_jerk: 5000}
  # Level at 6 degrees, so that it can look up a little.
  - {name: head_pitch, role: head.pitch, parent: head_yaw, origin: [0, 0, 0.09], rpy: [0, -6deg, 0], axis: [0, 1, 0],
     min: -6deg, max: 29deg, rest: 6deg, max_velocity: 4.5, max_acceleration: 70, max_jerk: 7000}
  - {name: lower_disc, role: jaw, reversed: true, parent: head_pitch, origin: [-0.06, 0, -0.034], axis: [0, -1, 0],
     min: -16deg, max: 5deg, <<: &disc {max_velocity: 6, max_acceleration: 250, max_jerk: 40000}}
  - {name: upper_disc, role: forehead, parent: head_pitch, origin: [-0.06, 0, 0.044], axis: [0, -1, 0], min: -7deg,
     max: 15deg, <<: *disc}
  # An eyebrow is the roll of the lid. The lids rest partly closed, so that the eyes can widen.
  - {name: left_eye, role: eye.left.slide, parent: head_pitch, origin: [0.118, 0.06, 0.028],
     <<: &slide {type: prismatic, axis: [1, 0, 0], min: 0, max: 100mm, max_velocity: 0.6, max_acceleration: 10}}
  - {name: left_eyebrow, role: brow.left.tilt, parent: left_eye, axis: [-1, 0, 0],
     <<: &brow {min: -45deg, max: 45deg, max_velocity: 8, max_acceleration: 150}}
  - {name: left_eyelid, role: eyelid.left, parent: left_eyebrow,
     <<: &lid {rpy: [0, -66deg, 0], axis: [0, 1, 0], min: 0, max: 120deg, rest: 30deg,
               max_velocity: 22, max_acceleration: 600, max_jerk: 50000}}
  - {name: right_eye, role: eye.right.slide, parent: head_pitch, origin: [0.118, -0.06, 0.028], <<: *slide}
  - {name: right_eyebrow, role: brow.right.tilt, parent: right_eye, axis: [1, 0, 0], <<: *brow}
  - {name: right_eyelid, role: eyelid.right, parent: right_eyebrow, <<: *lid}

frames:
  eyes: {link: head_pitch, origin: [0.118, 0, 0.028]}
  camera: {link: head_pitch, origin: [0.135, 0, -0.004]}

capabilities:
  speech: {languages: [en], voices: [kal]}
  sound: {}

shapes:
  - {shape: sphere, link: neck_pitch, size: [0.08, 0.08, 0.08], color: &dark "#39414d"}
  - {shape: cylinder, link: neck_pitch, origin: [0, 0, 0.08], size: [0.05, 0.05, 0.16], color: &steel "#98a1ad"}
  # The three discs, round a core that closes the gaps between them.
  - {shape: dome, link: upper_disc, origin: [0.06, 0, 0.044], size: [0.28, 0.285, 0.1], color: &shell "#ced5de"}
  - {shape: cylinder, link: head_pitch, origin: [0, 0, -0.002], size: [0.275, 0.28, 0.056], color: *shell}
  - {shape: dome, link: lower_disc, origin: [0.06, 0, -0.0415], rpy: [180deg, 0, 0], size: [0.275, 0.275, 0.08],
     color: *shell}
  - {shape: dome, link: head_pitch, origin: [0, 0, 0.06], size: [0.25, 0.255, 0.1], color: "#6f7a8a"}
  - {shape: sphere, link: head_pitch, origin: [0, 0, -0.035], size: [0.19, 0.23, 0.11], color: &mouth "#3a2029"}
  # The roof and floor of the mouth are dark, so that it is a smile from above and a frown from below.
  - {shape: cylinder, link: head_pitch, origin: [0, 0, -0.03], size: [0.255, 0.26, 0.003], color: *mouth}
  - {shape: cylinder, link: lower_disc, origin: [0.06, 0, -0.001], size: [0.252, 0.252, 0.003], color: *mouth}
  - {shape: sphere, link: lower_disc, origin: [0.125, 0, -0.001], size: [0.11, 0.1, 0.016], color: "#d9606e"}
  # The camera is its nose.
  - {shape: sphere, link: head_pitch, origin: [0.134, 0, -0.012], size: [0.018, 0.02, 0.02], color: *dark}
  - {shape: cylinder, link: left_eye, origin: [-0.07, 0, 0], rpy: [0, 90deg, 0], size: [0.026, 0.026, 0.12],
     color: *steel}
  - {shape: sphere, link: left_eye, size: [0.088, 0.088, 0.088], color: white}
  - {shape: sphere, link: left_eye, origin: [0.0335, 0, 0], size: [0.024, 0.046, 0.046], color: &iris "#2f9fc4"}
  - {shape: sphere, link: left_eye, origin: [0.04, 0, 0], size: [0.013, 0.028, 0.028], color: &pupil "#14171c"}
  - {shape: sphere, link: left_eye, origin: [0.0445, -0.007, 0.007], size: [0.004, 0.008, 0.008], color: white}
  - {shape: dome, link: left_eyelid, origin: [0, 0, 0.0243], size: [0.097, 0.097, 0.0486], color: &accent "#3d74b0"}
  - {shape: cylinder, link: left_eyelid, origin: [0, 0, 0.001], size: [0.099, 0.099, 0.005],
     color: &rim "#27496f"}
  - {shape: cylinder, link: right_eye, origin: [-0.07, 0, 0], rpy: [0, 90deg, 0], size: [0.026, 0.026, 0.12],
     color: *steel}
  - {shape: sphere, link: right_eye, size: [0.088, 0.088, 0.088], color: white}
  - {shape: sphere, link: right_eye, origin: [0.0335, 0, 0], size: [0.024, 0.046, 0.046], color: *iris}
  - {shape: sphere, link: right_eye, origin: [0.04, 0, 0], size: [0.013, 0.028, 0.028], color: *pupil}
  - {shape: sphere, link: right_eye, origin: [0.0445, -0.007, 0.007], size: [0.004, 0.008, 0.008], color: white}
  - {shape: dome, link: right_eyelid, origin: [0, 0, 0.0243], size: [0.097, 0.097, 0.0486], color: *accent}
  - {shape: cylinder, link: right_eyelid, origin: [0, 0, 0.001], size: [0.099, 0.099, 0.005],
     color: *rim}
  # The stand.
  - {shape: dome, origin: [0, 0, 0.83], size: [0.24, 0.24, 0.08], color: *shell}
  - {shape: cylinder, origin: [0, 0, 0.775], size: [0.34, 0.34, 0.03], color: *accent}
  - {shape: cylinder, origin: [0, 0, 0.39], size: [0.06, 0.06, 0.76], color: *steel}
  - {shape: cylinder, origin: [0, 0, 0.012], size: [0.4, 0.4, 0.024], color: *dark}
