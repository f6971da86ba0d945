//! Keyframes for some of a body's axes, and the smooth curve through them.

use crate::{Body, Joint};

/// Offsets from the resting state. A key that repeats the one before it makes a hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    pub axes: Vec<usize>,
    pub keys: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// Seconds from the key before, as it was written.
    pub after: f64,
    /// One for each of the clip's axes.
    pub values: Vec<f64>,
}

/// A key, placed in time. Knots rise strictly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knot {
    pub time: f64,
    pub key: usize,
}

/// What the curve may use of a joint's limits, which leaves some for a layer on top.
const SHARE_OF_LIMITS: f64 = 0.9;
/// The curve's peak velocity, acceleration and jerk over one unit in one second.
const PEAKS: [f64; 3] = [2.0, 5.8, 60.0];

impl Clip {
    /// The least time in which the body can go from the key before to this one.
    pub fn shortest(&self, body: &Body, key: usize) -> f64 {
        let steps = self.keys[key - 1].values.iter().zip(&self.keys[key].values).map(|(from, to)| to - from);
        self.axes.iter().zip(steps).map(|(&axis, step)| shortest_time(&body.axes[axis], step)).fold(0.0, f64::max)
    }

    /// The column of an axis, which is added, still, if the clip lacks it.
    pub fn column(&mut self, axis: usize) -> usize {
        self.axes.iter().position(|&each| each == axis).unwrap_or_else(|| {
            self.axes.push(axis);
            self.keys.iter_mut().for_each(|key| key.values.push(0.0));
            self.axes.len() - 1
        })
    }

    /// The axis whose motion is the largest share of its range, and so the easiest to see.
    pub fn busiest(&self, body: &Body) -> Option<usize> {
        let extent = |column: usize| {
            let joint = &body.axes[self.axes[column]];
            let peak = self.keys.iter().map(|key| (key.values[column] - self.keys[0].values[column]).abs());
            peak.fold(0.0, f64::max) / (joint.max - joint.min).min(10.0)
        };
        let moving = (0..self.axes.len()).filter(|&column| extent(column) > 1e-6);
        moving.max_by(|&a, &b| extent(a).total_cmp(&extent(b))).map(|column| self.axes[column])
    }

    /// Gives each axis its offset at a time. Before the first knot and after the last, the curve stands still.
    ///
    /// Between knots it is a quintic with no acceleration at either end, so jerk is bounded. It passes through a key
    /// without stopping when it goes on the same way, and never overshoots one, so a stroke peaks where it was put.
    pub fn sample(&self, knots: &[Knot], time: f64, mut give: impl FnMut(usize, f64)) {
        let next = knots.partition_point(|knot| knot.time <= time);
        let values = |knot: usize| &self.keys[knots[knot].key].values;
        if next == 0 || next == knots.len() {
            let still = knots.get(next.saturating_sub(1)).map(|knot| &self.keys[knot.key].values);
            return self.axes.iter().zip(still.into_iter().flatten()).for_each(|(&axis, &value)| give(axis, value));
        }
        let around = [next.saturating_sub(2), next - 1, next, (next + 1).min(knots.len() - 1)];
        let [before, from, to, beyond] = around.map(values);
        let [t0, t1, t2, t3] = around.map(|knot| knots[knot].time);
        let s = (time - t1) / (t2 - t1);
        let cube = s * s * s;
        let arrive = cube * (10.0 + s * (6.0 * s - 15.0));
        let (leave_slope, arrive_slope) = (s + cube * (s * (8.0 - 3.0 * s) - 6.0), cube * (s * (7.0 - 3.0 * s) - 4.0));
        for (column, &axis) in self.axes.iter().enumerate() {
            let step = to[column] - from[column];
            // The harmonic mean of the two slopes, in steps of this span.
            let through = |other_step: f64, other_span: f64| {
                let other = other_step * (t2 - t1) / other_span;
                if other_step * step > 0.0 { 2.0 * other * step / (other + step) } else { 0.0 }
            };
            let slopes = through(from[column] - before[column], t1 - t0) * leave_slope
                + through(beyond[column] - to[column], t3 - t2) * arrive_slope;
            give(axis, from[column] + step * arrive + slopes);
        }
    }
}

/// The least time in which the curve can carry a joint this far.
pub fn shortest_time(joint: &Joint, distance: f64) -> f64 {
    if distance == 0.0 {
        return 0.0;
    }
    let [velocity, acceleration, jerk] = PEAKS.map(|peak| peak * distance.abs() / SHARE_OF_LIMITS);
    (velocity / joint.max_velocity)
        .max((acceleration / joint.max_acceleration).sqrt())
        .max(libm::cbrt(jerk / joint.max_jerk))
}

/// The farthest that the curve can carry a joint in this time.
pub fn longest_step(joint: &Joint, seconds: f64) -> f64 {
    let reach = [joint.max_velocity, joint.max_acceleration * seconds, joint.max_jerk * seconds * seconds];
    reach.iter().zip(PEAKS).map(|(limit, peak)| limit * seconds * SHARE_OF_LIMITS / peak).fold(f64::INFINITY, f64::min)
}
