# A character on a screen, seen from the waist up. It has no motors: its limits are chosen to keep it lifelike.
version: 1
name: avatar
embodiment: virtual_agent
description: An on-screen face and upper body, with a panel for text.
rate_hz: 100

joints:
  - {name: torso_yaw, role: torso.yaw, origin: [0, 0, 1.02], axis: [0, 0, 1], min: -50deg, max: 50deg,
     <<: &waist {max_velocity: 2.5, max_acceleration: 25, max_jerk: 2500}}
  - {name: torso_pitch, role: torso.pitch, parent: torso_yaw, axis: [0, 1, 0], min: -15deg, max: 45deg, <<: *waist}
  - {name: torso_roll, role: torso.roll, parent: torso_pitch, axis: [1, 0, 0], min: -20deg, max: 20deg, <<: *waist}
  - {name: head_yaw, role: head.yaw, parent: torso_roll, origin: [0, 0, 0.46], axis: [0, 0, 1], min: -75deg, max: 75deg,
     <<: &neck {max_velocity: 5, max_acceleration: 70, max_jerk: 7000}}
  - {name: head_pitch, role: head.pitch, parent: head_yaw, axis: [0, 1, 0], min: -35deg, max: 40deg, <<: *neck}
  - {name: head_roll, role: head.roll, parent: head_pitch, axis: [1, 0, 0], min: -30deg, max: 30deg, <<: *neck}
  - {name: jaw, role: jaw, parent: head_roll, origin: [0.07, 0, 0.022], axis: [0, 1, 0], min: -1deg, max: 14deg,
     <<: &muscle {max_velocity: 10, max_acceleration: 300, max_jerk: 40000}}

  # The left of the face.
  - {name: left_eye_yaw, role: eye.left.yaw, parent: head_roll, origin: [0.092, 0.046, 0.125], axis: [0, 0, 1],
     min: -35deg, max: 35deg, <<: &eye {max_velocity: 12, max_acceleration: 400, max_jerk: 40000}}
  - {name: left_eye_pitch, role: eye.left.pitch, parent: left_eye_yaw, axis: [0, 1, 0], min: -25deg, max: 25deg,
     <<: *eye}
  - {name: left_eyelid, role: eyelid.left, parent: head_roll, origin: [0.092, 0.046, 0.125], rpy: [0, -65deg, 0],
     axis: [0, 1, 0], min: 0, max: 112deg, rest: 30deg, max_velocity: 30, max_acceleration: 900, max_jerk: 90000}
  - {name: left_brow_lift, role: brow.left.lift, parent: head_roll, origin: [0.104, 0.048, 0.168], axis: [-0.4, 0, 1],
     min: -12mm, max: 20mm, <<: &skin {type: prismatic, max_velocity: 0.4, max_acceleration: 20, max_jerk: 3000}}
  - {name: left_brow_tilt, role: brow.left.tilt, parent: left_brow_lift, rpy: [0, 0, 22deg], axis: [-1, 0, 0],
     min: -30deg, max: 30deg, <<: *muscle}
  - {name: left_lip, channel: face, parent: head_roll, origin: [0.11, 0.011, 0.052], rpy: [0, 0, 15deg],
     axis: [0, 1, 0], min: -10mm, max: 6mm, <<: *skin}
  - {name: left_mouth_corner, role: mouth.left.corner, parent: left_lip, axis: [1, 0, -0.45], min: -35deg, max: 36deg,
     rest: 9deg, <<: *muscle}

  # The right of the face.
  - {name: right_eye_yaw, role: eye.right.yaw, parent: head_roll, origin: [0.092, -0.046, 0.125], axis: [0, 0, 1],
     min: -35deg, max: 35deg, <<: *eye}
  - {name: right_eye_pitch, role: eye.right.pitch, parent: right_eye_yaw, axis: [0, 1, 0], min: -25deg, max: 25deg,
     <<: *eye}
  - {name: right_eyelid, role: eyelid.right, parent: head_roll, origin: [0.092, -0.046, 0.125], rpy: [0, -65deg, 0],
     axis: [0, 1, 0], min: 0, max: 112deg, rest: 30deg, max_velocity: 30, max_acceleration: 900, max_jerk: 90000}
  - {name: right_brow_lift, role: brow.right.lift, parent: head_roll, origin: [0.104, -0.048, 0.168],
     axis: [-0.4, 0, 1], min: -12mm, max: 20mm, <<: *skin}
  - {name: right_brow_tilt, role: brow.right.tilt, parent: right_brow_lift, rpy: [0, 0, -22deg], axis: [1, 0, 0],
     min: -30deg, max: 30deg, <<: *muscle}
  - {name: right_lip, channel: face, parent: head_roll, origin: [0.11, -0.011, 0.052], rpy: [0, 0, -15deg],
     axis: [0, -1, 0], min: -10mm, max: 6mm, <<: *skin}
  - {name: right_mouth_corner, role: mouth.right.corner, parent: right_lip, axis: [-1, 0, 0.45], min: -35deg,
     max: 36deg, rest: 9deg, <<: *muscle}

  # The left arm.
  - {name: left_shrug, role: arm.left.shrug, parent: torso_roll, origin: [0, 0.04, 0.35], axis: [1, 0, 0], min: -8deg,
     max: 22deg, <<: &arm {max_velocity: 6, max_acceleration: 60, max_jerk: 5000}}
  - {name: left_shoulder_pitch, role: arm.left.shoulder_pitch, parent: left_shrug, origin: [0, 0.145, 0],
     axis: [0, -1, 0], min: -50deg, max: 170deg, <<: *arm}
  - {name: left_shoulder_roll, role: arm.left.shoulder_roll, parent: left_shoulder_pitch, axis: [1, 0, 0], min: -35deg,
     max: 120deg, rest: 8deg, <<: *arm}
  - {name: left_shoulder_yaw, role: arm.left.shoulder_yaw, parent: left_shoulder_roll, axis: [0, 0, 1], min: -80deg,
     max: 80deg, <<: *arm}
  - {name: left_elbow, role: arm.left.elbow, parent: left_shoulder_yaw, origin: [0, 0, -0.24], axis: [0, -1, 0], min: 0,
     max: 145deg, rest: 18deg, <<: *arm}
  - {name: left_forearm, role: arm.left.forearm, parent: left_elbow, axis: [0, 0, 1], min: -100deg, max: 100deg,
     <<: &hand {max_velocity: 10, max_acceleration: 140}}
  - {name: left_wrist_pitch, role: arm.left.wrist_pitch, parent: left_forearm, origin: [0, 0, -0.22], axis: [-1, 0, 0],
     min: -70deg, max: 70deg, <<: *hand}
  - {name: left_wrist_yaw, role: arm.left.wrist_yaw, parent: left_wrist_pitch, axis: [0, -1, 0], min: -35deg,
     max: 35deg, <<: *hand}
  - {name: left_grip, role: hand.left.grip, parent: left_wrist_yaw, origin: [-0.01, 0, -0.078], axis: [-1, 0, 0],
     min: 0, max: 170deg, rest: 22deg, max_velocity: 16, max_acceleration: 240}
  - {name: left_index, role: hand.left.index.base, parent: left_wrist_yaw, origin: [0.026, 0, -0.078], axis: [-1, 0, 0],
     min: 0, max: 170deg, rest: 18deg, max_velocity: 16, max_acceleration: 240}

  # The right arm.
  - {name: right_shrug, role: arm.right.shrug, parent: torso_roll, origin: [0, -0.04, 0.35], axis: [-1, 0, 0],
     min: -8deg, max: 22deg, <<: *arm}
  - {name: right_shoulder_pitch, role: arm.right.shoulder_pitch, parent: right_shrug, origin: [0, -0.145, 0],
     axis: [0, -1, 0], min: -50deg, max: 170deg, <<: *arm}
  - {name: right_shoulder_roll, role: arm.right.shoulder_roll, parent: right_shoulder_pitch, axis: [-1, 0, 0],
     min: -35deg, max: 120deg, rest: 8deg, <<: *arm}
  - {name: right_shoulder_yaw, role: arm.right.shoulder_yaw, parent: right_shoulder_roll, axis: [0, 0, -1], min: -80deg,
     max: 80deg, <<: *arm}
  - {name: right_elbow, role: arm.right.elbow, parent: right_shoulder_yaw, origin: [0, 0, -0.24], axis: [0, -1, 0],
     min: 0, max: 145deg, rest: 18deg, <<: *arm}
  - {name: right_forearm, role: arm.right.forearm, parent: right_elbow, axis: [0, 0, -1], min: -100deg, max: 100deg,
     <<: *hand}
  - {name: right_wrist_pitch, role: arm.right.wrist_pitch, parent: right_forearm, origin: [0, 0, -0.22],
     axis: [1, 0, 0], min: -70deg, max: 70deg, <<: *hand}
  - {name: right_wrist_yaw, role: arm.right.wrist_yaw, parent: right_wrist_pitch, axis: [0, -1, 0], min: -35deg,
     max: 35deg, <<: *hand}
  - {name: right_grip, role: hand.right.grip, parent: right_wrist_yaw, origin: [-0.01, 0, -0.078], axis: [1, 0, 0],
     min: 0, max: 170deg, rest: 22deg, max_velocity: 16, max_acceleration: 240}
  - {name: right_index, role: hand.right.index.base, parent: right_wrist_yaw, origin: [0.026, 0, -0.078],
     axis: [1, 0, 0], min: 0, max: 170deg, rest: 18deg, max_velocity: 16, max_acceleration: 240}

composites:
  mouth.width: {left_lip: 1, right_lip: 1}

frames:
  eyes: {link: head_roll, origin: [0.092, 0, 0.125]}
  camera: {origin: [0.15, 0, 1.8]}
  hand.left: {link: left_wrist_yaw, origin: [0, 0, -0.05], rpy: [0, 90deg, 0]}
  hand.right: {link: right_wrist_yaw, origin: [0, 0, -0.05], rpy: [0, 90deg, 0]}

capabilities:
  speech: {languages: [en], voices: [kal]}
  sound: {}
  display: {text: true}

shapes:
  - {shape: sphere, link: head_roll, origin: [0, 0, 0.11], size: [0.24, 0.235, 0.28], color: &tan "#e8b794"}
  - {shape: sphere, link: head_roll, origin: [-0.031, 0, 0.142], size: [0.25, 0.258, 0.262], color: &hair "#54392e"}
  - {shape: sphere, link: head_roll, origin: [0.002, 0.006, 0.228], rpy: [-8deg, 0, 0], size: [0.185, 0.195, 0.105],
     color: *hair}
  - {shape: sphere, link: head_roll, origin: [0.12, 0, 0.092], size: [0.028, 0.026, 0.028], color: "#d69a74"}
  - {shape: capsule, link: head_roll, origin: [0.11, 0, 0.052], rpy: [90deg, 0, 0], size: [0.008, 0.008, 0.036],
     color: &lip "#5c1f24"}
  # The open mouth lies under the skin, and comes out as the jaw drops.
  - {shape: sphere, link: jaw, origin: [0.003, 0, 0.037], size: [0.075, 0.088, 0.054], color: *lip}
  - {shape: sphere, link: jaw, origin: [0.0138, 0, 0.0435], size: [0.053, 0.062, 0.014], color: "#f4f1ea"}
  - {shape: sphere, link: jaw, origin: [0.0235, 0, 0.0255], size: [0.028, 0.04, 0.014], color: "#d9606e"}
  - {shape: capsule, link: torso_roll, origin: [0, 0, 0.44], size: [0.08, 0.08, 0.16], color: *tan}
  - {shape: capsule, link: torso_roll, origin: [0, 0, 0.16], size: [0.19, 0.29, 0.48], color: &shirt "#6672c4"}
  - {shape: sphere, link: torso_roll, origin: [0, 0, 0.32], size: [0.18, 0.33, 0.19], color: *shirt}
  - {shape: cylinder, link: torso_roll, origin: [0, 0, 0.412], size: [0.105, 0.11, 0.022], color: &trim "#e4e8f2"}
  - {shape: cylinder, origin: [0, 0, 0.97], size: [0.19, 0.29, 0.12], color: &slate "#414868"}
  # The lectern that it appears above, with the panel for text.
  - {shape: box, origin: [0, 0, 0.845], size: [0.2, 0.36, 0.16], color: *trim}
  - {shape: box, origin: [0.1, 0, 0.845], size: [0.012, 0.33, 0.13], color: "#10141c", shows: screen}
  - {shape: cylinder, origin: [0, 0, 0.39], size: [0.1, 0.16, 0.76], color: *slate}
  - {shape: cylinder, origin: [0, 0, 0.012], size: [0.4, 0.44, 0.024], color: *trim}
  # The left side.
  - {shape: sphere, link: head_roll, origin: [0.005, 0.119, 0.1], size: [0.03, 0.022, 0.05], color: *tan}
  - {shape: sphere, link: left_eye_pitch, size: [0.054, 0.054, 0.054], color: white}
  - {shape: sphere, link: left_eye_pitch, origin: [0.02, 0, 0], size: [0.0155, 0.031, 0.031], color: &iris "#6b4a2f"}
  - {shape: sphere, link: left_eye_pitch, origin: [0.0243, 0, 0], size: [0.008, 0.018, 0.018], color: &pupil "#14171c"}
  - {shape: sphere, link: left_eye_pitch, origin: [0.027, -0.005, 0.005], size: [0.003, 0.006, 0.006], color: white}
  - {shape: dome, link: left_eyelid, origin: [0, 0, 0.0147], size: [0.059, 0.059, 0.0295], color: "#dca682"}
  - {shape: cylinder, link: left_eyelid, size: [0.061, 0.061, 0.003], color: *hair}
  - {shape: capsule, link: left_brow_tilt, rpy: [84deg, 0, 0], size: [0.014, 0.011, 0.056], color: *hair}
  - {shape: sphere, link: left_mouth_corner, origin: [-0.003, 0.011, 0], rpy: [0, 0, 7deg],
     size: [0.012, 0.054, 0.011], color: *lip}
  - {shape: capsule, link: left_shrug, origin: [0, 0.08, 0.002], rpy: [81deg, 0, 0],
     size: [0.1, 0.088, 0.22], color: *shirt}
  - {shape: capsule, link: left_shoulder_yaw, origin: [0, 0, -0.12], size: [0.082, 0.082, 0.32], color: *shirt}
  - {shape: capsule, link: left_forearm, origin: [0, 0, -0.11], size: [0.06, 0.054, 0.26], color: *tan}
  - {shape: capsule, link: left_wrist_yaw, origin: [0, 0, -0.045], size: [0.076, 0.03, 0.1], color: *tan}
  - {shape: capsule, link: left_wrist_yaw, origin: [0.043, -0.008, -0.05], rpy: [0, -35deg, 0],
     size: [0.021, 0.021, 0.065], color: *tan}
  - {link: left_index, origin: [0, 0, -0.032], <<: &finger {shape: capsule, size: [0.019, 0.019, 0.08]}, color: *tan}
  - {link: left_grip, origin: [0.017, 0, -0.035], <<: *finger, color: *tan}
  - {link: left_grip, origin: [0, 0, -0.032], <<: *finger, color: *tan}
  - {link: left_grip, origin: [-0.017, 0, -0.022], <<: *finger, color: *tan}
  # The right side.
  - {shape: sphere, link: head_roll, origin: [0.005, -0.119, 0.1], size: [0.03, 0.022, 0.05], color: *tan}
  - {shape: sphere, link: right_eye_pitch, size: [0.054, 0.054, 0.054], color: white}
  - {shape: sphere, link: right_eye_pitch, origin: [0.02, 0, 0], size: [0.0155, 0.031, 0.031], color: *iris}
  - {shape: sphere, link: right_eye_pitch, origin: [0.0243, 0, 0], size: [0.008, 0.018, 0.018], color: *pupil}
  - {shape: sphere, link: right_eye_pitch, origin: [0.027, -0.005, 0.005], size: [0.003, 0.006, 0.006], color: white}
  - {shape: dome, link: right_eyelid, origin: [0, 0, 0.0147], size: [0.059, 0.059, 0.0295], color: "#dca682"}
  - {shape: cylinder, link: right_eyelid, size: [0.061, 0.061, 0.003], color: *hair}
  - {shape: capsule, link: right_brow_tilt, rpy: [96deg, 0, 0], size: [0.014, 0.011, 0.056], color: *hair}
  - {shape: sphere, link: right_mouth_corner, origin: [-0.003, -0.011, 0], rpy: [0, 0, -7deg],
     size: [0.012, 0.054, 0.011], color: *lip}
  - {shape: capsule, link: right_shrug, origin: [0, -0.08, 0.002], rpy: [99deg, 0, 0],
     size: [0.1, 0.088, 0.22],
     color: *shirt}
  - {shape: capsule, link: right_shoulder_yaw, origin: [0, 0, -0.12], size: [0.082, 0.082, 0.32], color: *shirt}
  - {shape: capsule, link: right_forearm, origin: [0, 0, -0.11], size: [0.06, 0.054, 0.26], color: *tan}
  - {shape: capsule, link: right_wrist_yaw, origin: [0, 0, -0.045], size: [0.076, 0.03, 0.1], color: *tan}
  - {shape: capsule, link: right_wrist_yaw, origin: [0.043, 0.008, -0.05], rpy: [0, -35deg, 0],
     size: [0.021, 0.021, 0.065], color: *tan}
  - {link: right_index, origin: [0, 0, -0.032], <<: *finger, color: *tan}
  - {link: right_grip, origin: [0.017, 0, -0.035], <<: *finger, color: *tan}
  - {link: right_grip, origin: [0, 0, -0.032], <<: *finger, color: *tan}
  - {link: right_grip, origin: [-0.017, 0, -0.022], <<: *finger, color: *tan}
