//! One clip, placed in time, as it adds to the pose.

use std::sync::Arc;

use comity_body::clip::Knot;
use comity_body::{Body, Clip};
use comity_frame::{Channel, Channels};

use crate::action::Resting;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LayerId(pub(super) u64);

#[derive(Debug)]
pub(crate) struct Layer {
    pub(super) id: LayerId,
    pub clip: Arc<Clip>,
    /// In ticks.
    pub knots: Vec<Knot>,
    pub gain: f64,
    pub muted: Channels,
    /// One axis that plays at only a share of its offset.
    pub eased: Option<(usize, f64)>,
    pub cover: Option<Cover>,
    /// A paused layer stays as it was at this tick.
    pub frozen_at: Option<f64>,
    /// Idle life and the lips shrink to fit whatever room the other layers leave.
    pub gives_way: bool,
}

/// Hides part of the resting state. It fades in over one span of ticks, and out over another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cover {
    pub resting: Resting,
    pub rises: [f64; 2],
    pub falls: [f64; 2],
}

impl Layer {
    /// Places a key. Of several at one time, the last counts.
    pub(crate) fn place(&mut self, time: f64, key: usize) {
        match self.knots.last_mut() {
            Some(last) if time <= last.time => last.key = key,
            _ => self.knots.push(Knot { time, key }),
        }
    }

    /// Places every key at its own natural time from a start.
    pub(crate) fn place_from(&mut self, start: f64, rate: f64) {
        self.knots.clear();
        let mut time = start;
        for key in 0..self.clip.keys.len() {
            time += self.clip.keys[key].after * rate;
            self.place(time, key);
        }
    }

    pub(super) fn add_to(&self, pose: &mut [f64], tick: f64, held: Channels, body: &Body) {
        self.clip.sample(&self.knots, self.frozen_at.unwrap_or(tick), |axis, offset| {
            let joint = &body.axes[axis];
            if offset == 0.0 || (self.muted | held).contains(joint.channel) {
                return;
            }
            let offset = offset * self.eased.filter(|&(eased, _)| eased == axis).map_or(1.0, |(_, share)| share);
            let room = if offset > 0.0 { joint.max - pose[axis] } else { pose[axis] - joint.min };
            let is_cramped = self.gives_way && room < joint.room(offset);
            pose[axis] += self.gain * offset * if is_cramped { (room / joint.room(offset)).max(0.0) } else { 1.0 };
        });
    }

    /// The tick until which it adds the same as it does at this one.
    pub(super) fn still_until(&self, tick: f64) -> f64 {
        let next = self.knots.partition_point(|knot| knot.time <= tick);
        let values = |knot: usize| &self.clip.keys[self.knots[knot].key].values;
        let is_fading = |span: &[f64; 2]| (span[0]..span[1]).contains(&tick);
        match self.knots.get(next) {
            _ if self.frozen_at.is_some() => f64::INFINITY,
            _ if self.cover.is_some_and(|cover| [cover.rises, cover.falls].iter().any(is_fading)) => tick,
            Some(_) if next > 0 && values(next - 1) != values(next) => tick,
            Some(knot) => knot.time,
            None => f64::INFINITY,
        }
    }

    /// The share of a part of the resting state that still shows through it on a channel.
    pub(super) fn lets_through(&self, resting: Resting, channel: Channel, tick: f64, held: Channels) -> f64 {
        let cover = self.cover.filter(|cover| cover.resting == resting && !(self.muted | held).contains(channel));
        let tick = self.frozen_at.unwrap_or(tick);
        cover.map_or(1.0, |cover| 1.0 - ease(cover.rises, tick) + ease(cover.falls, tick))
    }
}

/// From 0 to 1 over a span, along the curve that clips use.
fn ease([from, to]: [f64; 2], tick: f64) -> f64 {
    if tick <= from {
        return 0.0;
    }
    let s = ((tick - from) / (to - from)).min(1.0);
    s * s * s * (10.0 + s * (6.0 * s - 15.0))
}
