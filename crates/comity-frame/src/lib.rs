//! Frames, their units, and the reading of the files that users write.

pub mod audio;
