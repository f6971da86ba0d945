//! The robot's recent poses, so that what a camera saw is placed from where the camera then was.

use std::collections::VecDeque;

use comity_body::{Body, FloorPose};
use comity_frame::suggest::unknown;
use nalgebra::Isometry3;

/// Only changes are kept, so this is a minute of unbroken motion at 100 Hz, and longer with pauses.
const KEPT: usize = 6000;

/// A `frame_id` that is neither `world`, `base`, nor a frame of the body.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownFrame(String);

pub(crate) struct PoseHistory {
    /// The joints that carry a frame.
    carriers: Vec<usize>,
    poses: VecDeque<(f64, FloorPose)>,
    /// The carriers' positions, a row for each pose.
    positions: VecDeque<f64>,
}

impl PoseHistory {
    pub(crate) fn new(body: &Body) -> Self {
        let mut carriers: Vec<usize> = body.frames.values().flat_map(|mount| body.chain(mount)).collect();
        carriers.sort_unstable();
        carriers.dedup();
        let positions = VecDeque::with_capacity(KEPT * carriers.len());
        let mut history = Self { carriers, poses: VecDeque::with_capacity(KEPT), positions };
        history.record(0.0, FloorPose::default(), &body.rest());
        history
    }

    pub(crate) fn record(&mut self, now: f64, pose: FloorPose, joints: &[f64]) {
        let width = self.carriers.len();
        let row = self.carriers.iter().map(|&axis| &joints[axis]);
        let is_unchanged = self.poses.back().is_some_and(|&(_, last)| last == pose)
            && self.positions.range(self.positions.len() - width..).eq(row.clone());
        if is_unchanged {
            return;
        }
        if self.poses.len() == KEPT {
            self.poses.pop_front();
            self.positions.drain(..width);
        }
        self.poses.push_back((now, pose));
        self.positions.extend(row);
    }

    /// From a frame's coordinates at some time, to the world's.
    pub(crate) fn to_world(&self, body: &Body, frame: &str, time: f64) -> Result<Isometry3<f64>, UnknownFrame> {
        let row = self.poses.partition_point(|&(at, _)| at <= time + 1e-9).saturating_sub(1);
        let base = self.poses[row].1.isometry();
        if let Some(mount) = body.frames.get(frame) {
            let mut joints = body.rest();
            let recorded = self.positions.range(row * self.carriers.len()..);
            self.carriers.iter().zip(recorded).for_each(|(&axis, &position)| joints[axis] = position);
            return Ok(base * body.place(mount, &joints));
        }
        match frame.to_lowercase().as_str() {
            "world" => Ok(Isometry3::identity()),
            "base" => Ok(base),
            _ => {
                let known = ["world", "base"].into_iter().chain(body.frames.keys().map(|name| &**name));
                Err(UnknownFrame(unknown("frame_id", frame, known)))
            }
        }
    }
}
