//! Time inside the engine: whole ticks, so that sync points meet exactly.

pub type Tick = i64;

/// The time of a point that waits for something with no known end.
pub(crate) const NEVER: Tick = 1 << 40;

/// Sums of offsets may move [`NEVER`] a little.
pub(crate) fn is_foreseen(time: Tick) -> bool {
    time < NEVER / 2
}

/// Converts between seconds and the ticks of one body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    rate: f64,
}

impl Clock {
    pub fn new(rate_hz: u32) -> Self {
        Self { rate: rate_hz.into() }
    }

    pub fn rate(self) -> f64 {
        self.rate
    }

    pub fn seconds(self, ticks: Tick) -> f64 {
        ticks as f64 / self.rate
    }

    pub fn nearest(self, seconds: f64) -> Tick {
        (seconds * self.rate).round() as Tick
    }

    /// The first tick that is not before a time. 0.07 s is tick 7, though 0.07 × 100 is a hair above 7.
    pub fn at_least(self, seconds: f64) -> Tick {
        (seconds * self.rate - 1e-6).ceil() as Tick
    }
}
