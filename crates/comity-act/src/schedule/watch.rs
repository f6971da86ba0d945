//! Notices a body that takes its commands and does not move.

use comity_body::Clip;
use comity_body::capabilities::FeedbackKind;

use crate::Tick;
use crate::stage::Stage;

/// A motion is judged once it has been commanded over this share of its joint's range.
const NOTICEABLE: f64 = 0.03;
/// A slow or soft servo still makes this share of what was commanded.
const FOLLOWING: f64 = 0.15;
/// Seconds that a servo is given to follow: in a motion that goes on, and in one that is ending.
const PATIENCE: [f64; 2] = [1.0, 0.25];

/// The spans that a clip's busiest axis has been commanded over, and measured over.
pub(super) struct Watch {
    pub axis: usize,
    commanded: [f64; 2],
    measured: [f64; 2],
    noticeable_since: Option<Tick>,
}

impl Watch {
    pub(super) fn new(clip: &Clip, stage: &Stage) -> Option<Self> {
        let axis = clip.busiest(&stage.body).filter(|_| stage.body.capabilities.reports(FeedbackKind::Position))?;
        Some(Self {
            axis,
            commanded: [stage.guard.positions[axis]; 2],
            measured: [stage.measured[axis]; 2],
            noticeable_since: None,
        })
    }

    pub(super) fn is_stalled(&mut self, is_ending: bool, stage: &Stage) -> bool {
        let widen = |span: &mut [f64; 2], value: f64| {
            *span = [span[0].min(value), span[1].max(value)];
            span[1] - span[0]
        };
        let commanded = widen(&mut self.commanded, stage.guard.positions[self.axis]);
        let measured = widen(&mut self.measured, stage.measured[self.axis]);
        let joint = &stage.body.axes[self.axis];
        if commanded < NOTICEABLE * (joint.max - joint.min).min(3.0) {
            return false;
        }
        let waited = stage.clock.seconds(stage.now - *self.noticeable_since.get_or_insert(stage.now));
        waited >= PATIENCE[usize::from(is_ending)] && measured < FOLLOWING * commanded
    }
}
