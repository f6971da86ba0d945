//! Notices a body that takes its commands and does not move.

use comity_body::capabilities::FeedbackKind;
use comity_body::{Clip, Joint};
use comity_frame::{Channel, Channels};

use crate::Tick;
use crate::stage::Stage;

/// A motion is judged once it has been commanded over this share of its joint's range.
const NOTICEABLE: f64 = 0.03;
/// A slow or soft servo still makes this share of what was commanded.
const FOLLOWING: f64 = 0.15;
/// Seconds that a servo is given to follow: in a motion that goes on, and in one that is ending.
const PATIENCE: [f64; 2] = [1.0, 0.25];

/// Watches a clip's busiest axis on each channel that moves joints.
#[derive(Default)]
pub(super) struct Watch([Option<Spans>; Channel::Voice as usize]);

/// What an axis has been commanded over, and measured over.
struct Spans {
    axis: usize,
    commanded: [f64; 2],
    measured: [f64; 2],
    noticeable_since: Option<Tick>,
}

impl Watch {
    /// Accents are left out, except of a look, which needs the gaze and not the joints that it turns.
    pub(super) fn new(clip: &Clip, needs: Channels, stage: &Stage) -> Self {
        let (mut watch, body) = (Self::default(), &stage.body);
        if !body.capabilities.reports(FeedbackKind::Position) {
            return watch;
        }
        let moved = body.channels_of(clip.axes.iter().copied());
        let extent = |column: usize| {
            let peak = clip.keys.iter().map(|key| key.values[column].abs()).fold(0.0, f64::max);
            peak / range(&body.axes[clip.axes[column]])
        };
        for channel in
            if moved.overlaps(needs) && !needs.contains(Channel::Gaze) { moved & needs } else { moved }.iter()
        {
            let columns = (0..clip.axes.len()).filter(|&column| body.axes[clip.axes[column]].channel == channel);
            let busiest = columns.max_by(|&a, &b| extent(a).total_cmp(&extent(b))).map(|column| clip.axes[column]);
            watch.0[channel as usize] = busiest.map(|axis| Spans {
                axis,
                commanded: [stage.guard.positions[axis]; 2],
                measured: [stage.measured[axis]; 2],
                noticeable_since: None,
            });
        }
        watch
    }

    /// An axis that does not follow.
    pub(super) fn stalled(&mut self, is_ending: bool, stage: &Stage) -> Option<usize> {
        self.0.iter_mut().flatten().find_map(|spans| spans.is_stalled(is_ending, stage).then_some(spans.axis))
    }
}

impl Spans {
    fn is_stalled(&mut self, is_ending: bool, stage: &Stage) -> bool {
        let widen = |span: &mut [f64; 2], value: f64| {
            *span = [span[0].min(value), span[1].max(value)];
            span[1] - span[0]
        };
        let commanded = widen(&mut self.commanded, stage.guard.positions[self.axis]);
        let measured = widen(&mut self.measured, stage.measured[self.axis]);
        if commanded < NOTICEABLE * range(&stage.body.axes[self.axis]) {
            return false;
        }
        let waited = stage.clock.seconds(stage.now - *self.noticeable_since.get_or_insert(stage.now));
        waited >= PATIENCE[usize::from(is_ending)] && measured < FOLLOWING * commanded
    }
}

/// A wheel has none, and counts as a wide joint.
fn range(joint: &Joint) -> f64 {
    (joint.max - joint.min).min(3.0)
}
