//! The curve through a clip's keys: it never overshoots one, and keeps within the joints' limits.

use comity_body::clip::{Key, longest_step, shortest_time};
use comity_body::{Body, Clip};

use crate::harness::*;

const STEP: f64 = 0.002;

/// Plays a clip with each span at its shortest, times a stretch.
fn check(body: &Body, clip: &Clip, stretch: &[f64], what: &str) {
    let (times, knots) = schedule(clip, |key| clip.shortest(body, key) * stretch[key % stretch.len()]);
    let mut tracks = vec![Vec::new(); clip.axes.len()];
    for time in (0..(times[times.len() - 1] / STEP) as usize + 8).map(|step| (step as f64 - 3.0) * STEP) {
        let next = times.partition_point(|&at| at <= time).clamp(1, times.len() - 1);
        let mut column = 0;
        clip.sample(&knots, time, |_, value| {
            let (from, to) = (clip.keys[next - 1].values[column], clip.keys[next].values[column]);
            assert!(from.min(to) - 1e-9 <= value && value <= from.max(to) + 1e-9, "{what} overshoots at {time}");
            tracks[column].push(value);
            column += 1;
        });
    }
    for (&axis, mut track) in clip.axes.iter().zip(tracks) {
        let joint = &body.axes[axis];
        for (order, limit) in [joint.max_velocity, joint.max_acceleration, joint.max_jerk].into_iter().enumerate() {
            track = track.windows(2).map(|pair| (pair[1] - pair[0]) / STEP).collect();
            let peak = track.iter().fold(0.0, |peak, rate| rate.abs().max(peak));
            assert!(peak <= limit, "{what}: derivative {} of {} is {peak}, over {limit}", order + 1, joint.name);
        }
    }
}

#[test]
fn every_built_in_motion_keeps_within_limits_at_its_fastest() {
    for (body, name) in every_motion() {
        check(body, &play(body, name).stroke.clip, &[1.0], &format!("{name} on {}", body.name));
    }
}

#[test]
fn random_keys_keep_within_limits_however_they_are_stretched() {
    let (flash, mut dice) = (body("flash"), Dice(2));
    for round in 0..400 {
        let axes: Vec<usize> = (0..=round % 3).map(|column| (round + 7 * column) % flash.axes.len()).collect();
        let mut values = vec![0.0; axes.len()];
        let mut keys = Vec::new();
        for _ in 0..7 {
            keys.push(Key { after: 0.0, values: values.clone() });
            values.iter_mut().for_each(|value| *value += dice.between(-0.6, 1.0).powi(3));
        }
        let stretch = [1.0, dice.between(1.0, 3.0), 1.0];
        check(flash, &Clip { axes, keys }, &stretch[..1 + round % 2 * 2], &format!("round {round}"));
    }
}

#[test]
fn the_longest_step_takes_the_shortest_time() {
    for joint in BODIES.iter().flat_map(|body| &body.axes) {
        for seconds in [0.02, 0.2, 2.0] {
            assert!((shortest_time(joint, longest_step(joint, seconds)) - seconds).abs() < 1e-9, "{}", joint.name);
        }
    }
}
