//! What the robot knows now: the people, the scene and its own state, as context frames have told it.

mod person;
mod poses;
mod world;

pub use person::Person;
pub use poses::UnknownFrame;
pub use world::{Lookup, Mood, World};
