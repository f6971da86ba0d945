//! The engine: a state machine with no clock, I/O or threads. The same inputs at the same ticks give the same outputs.

use std::sync::Arc;

use comity_act::bind::Experts;
use comity_act::{Actuation, Clock, Measurement, Outbox, Sender, Setpoints, Tick};
use comity_body::{Body, Codebook};
use comity_frame::Frame;
use comity_frame::driver::Report;

use crate::Built;

/// A tick is [`Self::measure`], then one [`Self::round`] or more, then [`Self::finish_tick`].
pub struct Engine {
    actuation: Actuation,
    body: Arc<Body>,
    codebook: Arc<Codebook>,
}

#[derive(Clone, Debug)]
pub enum Input {
    Frame(Frame, Sender),
    Report(Report),
    /// The app's files have changed. The body is the same.
    Reload(Arc<Built>),
    /// The run is about to end, so the body comes to rest.
    WindDown,
}

impl Engine {
    pub(crate) fn new(actuation: Actuation, body: Arc<Body>, codebook: Arc<Codebook>) -> Self {
        Self { actuation, body, codebook }
    }

    pub fn body(&self) -> &Arc<Body> {
        &self.body
    }

    pub fn codebook(&self) -> &Arc<Codebook> {
        &self.codebook
    }

    /// For reading the world and the open requests.
    pub fn actuation(&self) -> &Actuation {
        &self.actuation
    }

    /// A run with a replaced expert replays only on an engine that has the same one.
    pub fn experts_mut(&mut self) -> &mut Experts {
        self.actuation.experts_mut()
    }

    pub fn clock(&self) -> Clock {
        Clock::new(self.body.rate_hz)
    }

    pub fn now(&self) -> Tick {
        self.actuation.now()
    }

    pub fn measure(&mut self, measurement: &Measurement) {
        self.actuation.measure(measurement);
    }

    /// Takes inputs, then does all that is due. A driver that answers at once gets another round in the same tick,
    /// so that speech which is ready at once starts at once.
    pub fn round(&mut self, inputs: &[Input]) {
        for input in inputs {
            match input {
                Input::Frame(frame, sender) => self.actuation.handle(frame, *sender),
                Input::Report(report) => self.actuation.report(report),
                Input::Reload(built) => {
                    self.codebook = built.codebook.clone();
                    self.actuation.reload(built.codebook.clone(), built.rules.clone(), built.life);
                }
                Input::WindDown => self.actuation.wind_down(),
            }
        }
        self.actuation.advance();
    }

    /// No request can go on, and the joints are still but for idle life.
    pub fn is_settled(&self) -> bool {
        self.actuation.is_settled()
    }

    /// On the last tick of a run, every request that is still open is cancelled first.
    pub fn finish_tick(&mut self, is_last: bool) -> Setpoints<'_> {
        if is_last {
            self.actuation.end_run();
        }
        self.actuation.actuate()
    }

    pub fn outbox(&mut self) -> &mut Outbox {
        self.actuation.outbox()
    }
}
