//! The deterministic step, the simulated body, and traces.

pub mod app;
mod driver;
mod engine;
pub mod narrate;
mod session;
mod setup;
pub mod simulation;
pub mod trace;

pub use comity_act::{Decision, Measurement, Sender, Setpoints, Step};
pub use driver::Driver;
pub use engine::{Engine, Input};
pub use session::{Event, Session};
pub use setup::{Document, Setup, SetupError};
