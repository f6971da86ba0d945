//! The one interface to a body: joints are streamed, and all else is a goal that is acknowledged, followed and cancelled.

use comity_act::{Measurement, Setpoints};
use comity_frame::driver::{Command, Report};

/// No method may block: slow work goes on elsewhere, and comes back through [`Self::poll`].
/// `now` is the engine's time in seconds.
pub trait Driver {
    /// The latest joint positions and base pose, unless they cannot be had.
    fn measure(&mut self, now: f64) -> Option<&Measurement>;

    /// Gives what has happened since the last call.
    fn poll(&mut self, now: f64, report: &mut dyn FnMut(Report));

    fn command(&mut self, now: f64, command: &Command);

    /// Once a tick, with what the guard let through.
    fn stream(&mut self, now: f64, setpoints: Setpoints<'_>);
}
