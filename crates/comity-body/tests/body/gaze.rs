//! A look lands on its target, and is shared between eyes, head, torso and base.

use comity_body::{Body, gaze};
use comity_frame::request::Influence;
use comity_frame::{Channel, Channels};
use nalgebra::{Point3, Vector3};

use crate::harness::*;

fn look(body: &Body, aim: Point3<f64>, influence: Option<Influence>, usable: Channels) -> (Vec<f64>, [f64; 2]) {
    let look = gaze::solve(body, aim, [0.0; 2], influence, usable).expect("the body can look");
    let mut positions = body.rest();
    look.offsets.iter().for_each(|&(axis, offset)| positions[axis] += offset);
    (positions, look.miss)
}

/// The angle between the line of sight and the target.
fn error(body: &Body, positions: &[f64], aim: Point3<f64>) -> f64 {
    let eyes = frame(body, "eyes", positions);
    let eyeball = |role| if body.roles.contains_key(role) { offset_of(body, role, positions) } else { 0.0 };
    let turn = nalgebra::UnitQuaternion::from_euler_angles(0.0, eyeball("eye.left.pitch"), eyeball("eye.left.yaw"));
    (eyes * (turn * Vector3::x())).angle(&(aim - eyes * Point3::origin()))
}

#[test]
fn a_look_lands_on_any_target_within_reach() {
    for (name, widest) in [("flash", 3.1), ("emys", 1.2), ("desktop", 2.0), ("avatar", 2.0)] {
        let (body, mut dice, mut worst) = (body(name), Dice(3), 0.0_f64);
        let height = frame(body, "eyes", &body.rest()).translation.z;
        for _ in 0..500 {
            let aim = dice.target([-widest, widest], [1.0, 4.0], [height - 0.4, height + 0.2]);
            let (positions, miss) = look(body, aim, None, body.channels);
            worst = worst.max(error(body, &positions, aim));
            assert!(worst < 0.01 && miss[0].hypot(miss[1]) < 0.01, "{name} misses {aim} by {worst}, and says {miss:?}");
        }
        println!("{name}: worst {worst:.5} rad");
    }
}

#[test]
fn a_body_with_no_head_turns_to_face_its_target() {
    for body in ["mobile", "quadruped"].map(body) {
        let mut dice = Dice(4);
        for _ in 0..500 {
            let aim = dice.target([-3.1, 3.1], [0.1, 4.0], [0.0, 1.7]);
            let turn = offset_of(body, "base.yaw", &look(body, aim, None, body.channels).0);
            assert!((turn - aim.y.atan2(aim.x)).abs() < 0.01, "{} turns {turn} for {aim}", body.name);
        }
    }
}

#[test]
fn the_quadruped_rears_up_to_see_a_face() {
    let body = body("quadruped");
    let pitch = offset_of(body, "torso.pitch", &look(body, Point3::new(3.0, 0.0, 1.3), None, body.channels).0);
    assert!((-0.36..-0.28).contains(&pitch), "{pitch}");
}

#[test]
fn eyes_head_and_torso_share_a_look_as_far_as_its_influence() {
    let avatar = body("avatar");
    let shares = |influence| {
        let positions = look(avatar, Point3::new(3.0, 1.5, 1.6), influence, avatar.channels).0;
        ["eye.left.yaw", "head.yaw", "torso.yaw"].map(|role| offset_of(avatar, role, &positions))
    };
    let [eyes, head, torso] = shares(None);
    assert!(head > eyes && eyes > torso && torso > 0.05);
    assert!(matches!(shares(Some(Influence::Head)), [(0.05..), (0.2..), 0.0]));
    assert!(matches!(shares(Some(Influence::Eyes)), [(0.4..), 0.0, 0.0]));
}

#[test]
fn flash_turns_its_base_only_when_its_neck_is_not_enough_or_it_is_asked() {
    let flash = body("flash");
    let turn = |x, y, influence| {
        offset_of(flash, "base.yaw", &look(flash, Point3::new(x, y, 1.4), influence, flash.channels).0)
    };
    assert!(turn(2.0, 2.0, None).abs() < 1e-9);
    assert!(turn(-2.0, 2.0, None) > 1.0);
    assert!(turn(2.0, 2.0, Some(Influence::Whole)) > 0.5);
}

#[test]
fn eyes_that_cannot_turn_leave_the_look_to_the_head() {
    let (flash, aim) = (body("flash"), Point3::new(2.0, 1.0, 1.0));
    assert!(error(flash, &look(flash, aim, Some(Influence::Eyes), flash.channels).0, aim) < 0.01);
}

#[test]
fn a_target_out_of_reach_is_looked_toward_and_the_miss_is_told() {
    let flash = body("flash");
    for side in [-1.0, 1.0] {
        for behind in [1.0, 0.1, 0.001] {
            let aim = Point3::new(-2.0, side * behind, 1.4);
            let (positions, miss) = look(flash, aim, None, flash.channels - Channel::Base);
            assert!(side * offset_of(flash, "head.yaw", &positions) > 1.5 && side * miss[0] > 1.0, "{aim}: {miss:?}");
        }
    }
    assert!(gaze::solve(body("voice"), Point3::new(1.0, 0.0, 1.0), [0.0; 2], None, Channels::ALL).is_none());
}

#[test]
fn a_nod_on_top_of_a_look_does_not_trip_the_guard() {
    let (flash, mut dice) = (body("flash"), Dice(5));
    let (pitch, nod) = (flash.roles["head.pitch"][0].0, play(flash, "nod").at_point(STROKE));
    for _ in 0..500 {
        let mut positions = look(flash, dice.target([-3.0, 3.0], [1.0, 4.0], [0.9, 1.8]), None, flash.channels).0;
        let nodded = positions[pitch] + JOYFUL * offset_of(flash, "head.pitch", &nod);
        positions[pitch] = nodded.min(flash.axes[pitch].max);
        assert!(!trips_the_guard(flash, &positions));
    }
}

#[test]
fn a_target_that_moves_a_little_moves_the_joints_a_little() {
    for body in ["flash", "emys", "desktop", "avatar"].map(body) {
        for (distance, height) in [(2.0, 1.6), (0.6, 0.3), (0.5, 2.2)] {
            let at = |step: i32| {
                let bearing = f64::from(step) * 0.01;
                look(body, Point3::new(distance * bearing.cos(), distance * bearing.sin(), height), None, body.channels)
                    .0
            };
            for (step, pair) in (-300..=300).map(at).collect::<Vec<_>>().windows(2).enumerate() {
                let jump = pair[0].iter().zip(&pair[1]).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
                assert!(jump < 0.06, "{} jumps {jump} at step {step}, {distance} m away", body.name);
            }
        }
    }
}
