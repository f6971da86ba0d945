//! Runs frames on a simulated body and a virtual clock, as fast as it can.

mod body;
mod faults;
mod speaker;
mod synthesizer;

use std::collections::VecDeque;

use comity_act::{Sender, Tick};
use comity_frame::Frame;

pub use body::SimulatedBody;
pub use faults::Faults;
pub use synthesizer::{Clip, Made, Synthesizer};

use crate::{Engine, Event, Input, Session};

pub struct Simulation {
    pub session: Session<SimulatedBody>,
    frames: VecDeque<Frame>,
    until: Option<Tick>,
}

impl Simulation {
    /// `frames` are in order of time. Without `until`, the run ends when they are used up and the body has settled.
    pub fn new(engine: Engine, faults: Faults, frames: Vec<Frame>, until: Option<f64>) -> Self {
        let until = until.map(|seconds| engine.clock().at_least(seconds));
        let body = SimulatedBody::new(engine.body().clone(), faults);
        Self { session: Session::new(engine, body), frames: frames.into(), until }
    }

    pub fn body(&mut self) -> &mut SimulatedBody {
        &mut self.session.driver
    }

    /// Runs one tick. False when that was the last.
    pub fn step(&mut self, observe: &mut impl FnMut(f64, Event<'_>)) -> bool {
        let (now, clock) = (self.session.engine.now(), self.session.engine.clock());
        let due = self.frames.iter().take_while(|frame| clock.at_least(frame.timestamp.0) <= now).count();
        let is_used_up = due == self.frames.len();
        let is_last =
            |engine: &Engine| self.until.map_or_else(|| is_used_up && engine.is_settled(), |until| now >= until);
        !self.session.tick(
            self.frames.drain(..due).map(|frame| Input::Frame(frame, Sender::Operator)),
            is_last,
            observe,
        )
    }

    pub fn run(&mut self, mut observe: impl FnMut(f64, Event<'_>)) {
        while self.step(&mut observe) {}
    }
}
