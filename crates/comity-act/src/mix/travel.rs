//! The base's velocity, eased toward what is asked with bounded acceleration and jerk.

use comity_body::Base;

/// Full acceleration is reached in this many seconds.
const RISE_TIME: f64 = 0.2;

/// Forward, then turning.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    pub wanted: [f64; 2],
    pub velocity: [f64; 2],
    acceleration: [f64; 2],
}

impl Travel {
    pub(crate) fn is_moving(&self) -> bool {
        self.wanted != [0.0; 2] || self.velocity != [0.0; 2]
    }

    /// Takes the velocity that the guard let through.
    pub(crate) fn overrule(&mut self, velocity: [f64; 2]) {
        (self.velocity, self.acceleration) = (velocity, [0.0; 2]);
    }

    pub(crate) fn advance(&mut self, base: &Base, seconds: f64) {
        let limits = [base.max_acceleration, base.max_acceleration * 2.0 / base.track];
        for (way, most) in limits.into_iter().enumerate() {
            let (gap, jerk) = (self.wanted[way] - self.velocity[way], most / RISE_TIME);
            // The acceleration that can still be run down to nothing just as the gap closes.
            let ideal = gap.signum() * most.min((jerk * gap.abs()).sqrt()).min(gap.abs() / seconds);
            self.acceleration[way] += (ideal - self.acceleration[way]).clamp(-jerk * seconds, jerk * seconds);
            self.velocity[way] += self.acceleration[way] * seconds;
            if (self.wanted[way] - self.velocity[way]).abs() < 1e-9 {
                self.velocity[way] = self.wanted[way];
            }
        }
    }
}
