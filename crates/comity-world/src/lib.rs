//! What the robot knows now.
