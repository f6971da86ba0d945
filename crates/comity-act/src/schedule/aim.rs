//! Keeps looks and reaches on their targets, while the targets and the base move.

use std::f64::consts::TAU;
use std::sync::Arc;

use comity_body::gaze;
use comity_frame::request::Influence;
use comity_frame::{Channel, Channels, Reason};
use nalgebra::Point3;

use super::Workbench;
use super::performance::Performance;
use crate::action::{Effect, Motion};
use crate::bind::{NOTICEABLE_MISS, aim_clip};
use crate::stage::Stage;
use crate::{Obstacle, Step};

/// Metres that a target may have moved, as the base sees it, for a motion to play as it was bound.
const DRIFT: f64 = 0.03;
/// Metres.
const UNMOVED: f64 = 0.001;
/// Radians by which a look must change to be aimed again.
const DEAD_BAND: f64 = 0.005;
/// Seconds that a look stays where its target was, since trackers lose people for a moment.
const LINGERING: f64 = 1.5;

/// What a look was last solved for.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// In the base's coordinates.
    point: Point3<f64>,
    usable: Channels,
    /// Radians, in whole turns, that are added to the target's bearing.
    wound: f64,
}

impl Performance {
    /// Binds again each aimed wish that is about to begin, if its target is no longer where it was.
    pub(super) fn aim_afresh(&mut self, bench: &mut Workbench, stage: &mut Stage) {
        for index in 0..self.plan.parts.len() {
            let part = &mut self.plan.parts[index];
            let is_beginning = part.lead.is_none() && part.is_due(stage.now);
            let Effect::Motion(motion) = &mut part.action.effect else { continue };
            let Some((target, then)) = motion.aim.take_if(|_| is_beginning) else { continue };
            let Some(point) = stage.world.find(&target).point() else { continue };
            if (stage.neutral_pose().isometry().inverse_transform_point(&point) - then).norm() < DRIFT {
                continue;
            }
            let (wish, realization) = (part.wish, part.action.realization.clone());
            let Ok(bound) = self.bind_wish(wish, &[], &mut Vec::new(), stage) else { continue };
            let is_other = bound.actions.first().is_some_and(|lead| lead.realization != realization);
            let fell_back = bound.fell_back.clone().filter(|_| is_other);
            let note = format!(
                "{} was aimed again, from where the robot and {target} were by then.",
                self.intent.wishes[wish].id
            );
            stage.decide(&self.ticket, Step::Bind, note);
            self.replace_wish(wish, bound, bench, stage);
            fell_back.iter().for_each(|obstacle| self.report_fallback(wish, obstacle, stage));
        }
    }

    /// Gives up a look at someone who has gone.
    pub(super) fn mind_targets(&mut self, stage: &mut Stage) {
        for index in 0..self.plan.parts.len() {
            let part = &mut self.plan.parts[index];
            let Effect::Motion(Motion { look: Some(want), .. }) = &part.action.effect else { continue };
            if part.is_over
                || part.lead.is_some()
                || part.reached > 2
                || stage.world.find(&want.target).point().is_some()
            {
                part.target_lost_since = None;
            } else if stage.clock.seconds(stage.now - *part.target_lost_since.get_or_insert(stage.now)) > LINGERING {
                let (wish, detail) = (part.wish, format!("{} went out of sight", want.target));
                self.give_up(wish, Obstacle::lasting(Reason::TargetLost, detail), stage);
            }
        }
    }

    /// Points each look at where its target is now.
    pub(super) fn follow_targets(&mut self, stage: &mut Stage) {
        for part in self.plan.parts.iter_mut().filter(|part| !part.is_over && part.reached < 3) {
            let Effect::Motion(Motion { clip, look: Some(want), settles, .. }) = &mut part.action.effect else {
                continue;
            };
            let unclaimed = Channels::from(Channel::Base) - part.action.needs - part.granted;
            let usable = Channels::ALL - unclaimed - stage.barred();
            let (Some(point), Some(sighting)) = (stage.sight(want, usable), &mut part.sighting) else { continue };
            // A base that turns for this very look changes nothing.
            if sighting.usable == usable && (point - sighting.point).norm() < UNMOVED {
                continue;
            }
            *sighting = sighting.then(point, usable);
            let offset = [want.offset[0] + sighting.wound, want.offset[1]];
            let Some(look) = gaze::solve(&stage.body, point, offset, want.influence, usable) else { continue };
            // A target that goes beyond the head's reach is followed with the base, while nothing else needs that.
            let may_turn_base = want.influence.is_none_or(|influence| influence == Influence::Whole)
                && part.lead.is_none()
                && !self.while_driving[part.wish]
                && stage.body.base.is_some();
            if may_turn_base && look.miss[0].abs() > NOTICEABLE_MISS && !part.action.accents.contains(Channel::Base) {
                part.action.accents |= Channel::Base;
                self.claims_changed = true;
            }
            let aimed = |axis: usize| {
                clip.axes.iter().position(|&each| each == axis).map_or(0.0, |column| clip.keys[1].values[column])
            };
            let has_changed = look.offsets.iter().any(|&(axis, offset)| (offset - aimed(axis)).abs() > DEAD_BAND);
            if let Some(spare) = part.spare_clip.as_mut().filter(|_| has_changed) {
                aim_clip(Arc::make_mut(spare), &look.offsets, *settles);
                std::mem::swap(spare, clip);
                part.retime(stage);
            }
        }
    }
}

impl Sighting {
    pub(super) fn new(point: Point3<f64>, usable: Channels) -> Self {
        Self { point, usable, wound: 0.0 }
    }

    /// A target that crosses behind the base is followed on round, and not by a full turn back.
    fn then(self, point: Point3<f64>, usable: Channels) -> Self {
        let jump = libm::atan2(self.point.y, self.point.x) - libm::atan2(point.y, point.x);
        let keeps_base = (self.usable & usable).contains(Channel::Base);
        Self { point, usable, wound: if keeps_base { self.wound + (jump / TAU).round() * TAU } else { 0.0 } }
    }
}
