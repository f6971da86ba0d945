//! Bodies, their kinematics, and the codebook.
