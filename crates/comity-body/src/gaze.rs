//! Solves a look on the kinematic chain, and shares it between eyes, head, torso and base.

use comity_frame::Channels;
use comity_frame::request::Influence;
use nalgebra::{Point3, UnitQuaternion, Vector3};
use smallvec::SmallVec;

use crate::{Body, wrap_angle};

/// A look is solved again on any tick in which the base turns, so its lists stay off the heap on all usual bodies.
pub type Offsets = SmallVec<[(usize, f64); 16]>;
type Turners = SmallVec<[Turner; 5]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// From rest, for every axis that may take part, so that a later look can replace this one axis by axis.
    pub offsets: Offsets,
    /// Radians by which the body falls short, sideways and upward.
    pub miss: [f64; 2],
}

/// Joints that turn the gaze in one direction, and the share of a look that they take before any other must.
struct Stage {
    roles: &'static [&'static str],
    level: Influence,
    share: f64,
}

const fn stage(roles: &'static [&'static str], level: Influence, share: f64) -> Stage {
    Stage { roles, level, share }
}

const YAW: &[Stage] = &[
    stage(&["eye.left.yaw", "eye.right.yaw"], Influence::Eyes, 0.25),
    stage(&["head.yaw"], Influence::Head, 0.0),
    stage(&["neck.yaw"], Influence::Head, 0.25),
    stage(&["torso.yaw"], Influence::Torso, 0.2),
    stage(&["base.yaw"], Influence::Whole, 0.0),
];
const PITCH: &[Stage] = &[
    stage(&["eye.left.pitch", "eye.right.pitch"], Influence::Eyes, 0.3),
    stage(&["head.pitch"], Influence::Head, 0.0),
    stage(&["neck.pitch"], Influence::Head, 0.5),
    stage(&["torso.pitch"], Influence::Torso, 0.0),
];

/// A joint goes past this much of its range only when the others are spent, which leaves room for a nod on top.
const COMFORT: f64 = 0.7;
/// What the base takes when the whole body is asked to turn.
const WHOLE_BODY_SHARE: f64 = 0.7;
const ITERATIONS: usize = 8;
/// Eyes swing as they turn. A target nearer than this many times their swing would throw the search from side to side.
const NEAREST: f64 = 3.0;

/// One stage as this body has it.
struct Turner {
    axes: Offsets,
    share: f64,
    /// Below zero and above it.
    room: [f64; 2],
    /// Eyeballs, wheels and a quadruped's legs turn the gaze without being on the chain to the `eyes` frame.
    is_on_chain: bool,
    level: Influence,
    angle: f64,
}

pub(crate) fn can_look(body: &Body) -> bool {
    YAW.iter().chain(PITCH).flat_map(|stage| stage.roles).any(|role| body.roles.contains_key(*role))
}

/// `aim` is in the base's coordinates, and `offset` turns away from it, to the left and upward.
/// Returns nothing when no usable joint turns the gaze.
pub fn solve(
    body: &Body,
    aim: Point3<f64>,
    offset: [f64; 2],
    influence: Option<Influence>,
    usable: Channels,
) -> Option<Look> {
    let mut turners = [YAW, PITCH].map(|stages| turners(body, stages, influence, usable));
    if turners.iter().all(Turners::is_empty) {
        return None;
    }
    let eyes = body.frames.get("eyes");
    let rest: SmallVec<[f64; 64]> = body.axes.iter().map(|axis| axis.rest).collect();
    let swing = eyes.map_or(0.0, |eyes| body.place(eyes, &rest).translation.vector.xy().norm());
    let far_aim = aim * (NEAREST * swing / aim.coords.xy().norm().max(1e-9)).max(1.0);
    let mut wanted = [libm::atan2(aim.y, aim.x) + offset[0], 0.0];
    let mut miss = [0.0; 2];
    for _ in 0..ITERATIONS {
        let given = [0, 1].map(|direction| share_out(&mut turners[direction], wanted[direction]));
        let mut positions = SmallVec::<[f64; 64]>::from_slice(&rest);
        for turner in turners.iter().flatten().filter(|turner| turner.is_on_chain) {
            turner.axes.iter().for_each(|&(axis, share)| positions[axis] += share * turner.angle);
        }
        let off_chain = |direction: usize, level: Influence| {
            let at_level = turners[direction].iter().filter(|each| !each.is_on_chain && each.level == level);
            at_level.map(|each| each.angle).sum::<f64>()
        };
        let turn = |level| UnitQuaternion::from_euler_angles(0.0, off_chain(1, level), off_chain(0, level));
        // The base and the legs carry the eyes along, and the eyeballs turn where they are.
        let on_chain = eyes.map(|eyes| body.place(eyes, &positions)).unwrap_or_default();
        let place = turn(Influence::Whole) * turn(Influence::Torso) * turn(Influence::Head) * on_chain;
        let (looking, from) = (direction(place * (turn(Influence::Eyes) * Vector3::x())), place * Point3::origin());
        miss = [
            wrap_angle(direction(far_aim - from)[0] + offset[0] - looking[0]),
            direction(aim - from)[1] + offset[1] - looking[1],
        ];
        // A small turn of the eyes swings a steep look far round, so its step is less. A role's pitch grows downward.
        wanted = [given[0] + miss[0] * libm::cos(looking[1]), given[1] - miss[1]];
    }
    let mut offsets = Offsets::new();
    for turner in turners.iter().flatten() {
        for &(axis, share) in &turner.axes {
            match offsets.iter_mut().find(|(each, _)| *each == axis) {
                Some((_, offset)) => *offset += share * turner.angle,
                None => offsets.push((axis, share * turner.angle)),
            }
        }
    }
    Some(Look { offsets, miss })
}

fn turners(body: &Body, stages: &[Stage], influence: Option<Influence>, usable: Channels) -> Turners {
    let axes_of = |stage: &Stage| -> Offsets {
        stage.roles.iter().filter_map(|role| body.role(role, usable)).flatten().copied().collect()
    };
    // A body that lacks the joints that were asked for uses the nearest that it has.
    let nearest = stages.iter().find(|stage| !axes_of(stage).is_empty()).map(|stage| stage.level);
    let farthest = influence.unwrap_or(Influence::Whole).max(nearest.unwrap_or(Influence::Eyes));
    let chain: SmallVec<[usize; 16]> = body.frames.get("eyes").into_iter().flat_map(|eyes| body.chain(eyes)).collect();
    let turner = |stage: &Stage| {
        let axes = Some(axes_of(stage)).filter(|axes| !axes.is_empty())?;
        let is_asked_for = stage.level == Influence::Whole && influence == Some(Influence::Whole);
        Some(Turner {
            share: if is_asked_for { WHOLE_BODY_SHARE } else { stage.share },
            room: [-body.room(&axes, -1.0), body.room(&axes, 1.0)],
            is_on_chain: axes.iter().any(|(axis, _)| chain.contains(axis)),
            level: stage.level,
            angle: 0.0,
            axes,
        })
    };
    stages.iter().filter(|stage| stage.level <= farthest).filter_map(turner).collect()
}

/// Each takes its own share, then what it comfortably can, then what it must. Returns the angle that they make.
fn share_out(turners: &mut [Turner], wanted: f64) -> f64 {
    let mut left = wanted;
    let mut give = |turner: &mut Turner, most: f64, of_room: f64| {
        let extra = if most.abs() < left.abs() { most } else { left };
        let angle = (turner.angle + extra).clamp(turner.room[0] * of_room, turner.room[1] * of_room);
        left -= angle - turner.angle;
        turner.angle = angle;
    };
    for turner in turners.iter_mut().rev() {
        turner.angle = 0.0;
        give(turner, wanted * turner.share, COMFORT);
    }
    // The eyes have had their share: the head goes before they do more.
    let has_eyes = usize::from(turners.len() > 1 && turners[0].share > 0.0 && !turners[0].is_on_chain);
    turners[has_eyes..].iter_mut().for_each(|turner| give(turner, wanted, COMFORT));
    turners.iter_mut().for_each(|turner| give(turner, wanted, 1.0));
    wanted - left
}

/// Its angle to the left, and upward.
fn direction(vector: Vector3<f64>) -> [f64; 2] {
    [libm::atan2(vector.y, vector.x), libm::atan2(vector.z, libm::hypot(vector.x, vector.y))]
}
