//! The ways in which the simulated body can misbehave on purpose.

use comity_frame::{Name, Seconds};
use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Faults {
    /// How long speech and sounds take to make ready.
    pub synthesis_delay: Seconds,
    /// From the command to play until the first sample is heard.
    pub output_buffer: Seconds,
    /// More of the same, which the driver does not own up to beforehand.
    pub hidden_buffer: Seconds,
    /// Playback stands still between these two times.
    pub underrun: Option<[Seconds; 2]>,
    pub acknowledge_delay: Seconds,
    /// This many goals, from the first, are answered with a failure.
    pub failed_goals: u32,
    /// This many goals, from the first, are never answered.
    pub ignored_goals: u32,
    /// The time constant with which joints trail their commands.
    pub servo_lag: Seconds,
    /// Joints or channels that take their commands and do not move.
    pub stuck: Vec<Name>,
    /// Nothing is measured between these two times.
    pub blind: Option<[Seconds; 2]>,
}

pub(super) fn is_within(span: Option<[Seconds; 2]>, time: f64) -> bool {
    span.is_some_and(|[from, to]| from.0 <= time && time < to.0)
}
