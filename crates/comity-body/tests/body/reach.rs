//! Pointing and the handshake find their targets, measured by forward kinematics.

use comity_body::stroke::Fit;
use comity_frame::Channel;
use comity_frame::request::Hand;
use nalgebra::{Point3, Vector3};

use crate::harness::*;

#[test]
fn the_hand_points_through_its_target() {
    for (name, bearings) in [("flash", [-3.1, 3.1]), ("avatar", [-1.5, 1.5])] {
        let (body, mut dice, mut errors) = (body(name), Dice(6), Vec::new());
        for _ in 0..500 {
            let (aim, size) = (dice.target(bearings, [1.0, 5.0], [0.0, 2.5]), dice.between(0.3, 1.35));
            let (hand, side) = if aim.y > 0.0 { (Hand::Left, "hand.left") } else { (Hand::Right, "hand.right") };
            let played = play_with(body, "point", &Fit { aim, size, hand, ..plainly(body, "point") });
            let played = played.unwrap_or_else(|| panic!("{name} cannot point at {aim}"));
            let hand = frame(body, side, &played.at_point(STROKE));
            errors.push((hand * Vector3::x()).angle(&(aim - hand * Point3::origin())));
            assert!(!played.ticks().any(|positions| trips_the_guard(body, &positions)), "{name} at {aim}");
        }
        errors.sort_by(f64::total_cmp);
        println!("{name}: median {:.4} rad, worst {:.4} rad", errors[250], errors[499]);
        assert!(errors[499] < 0.01);
    }
}

#[test]
fn the_hand_meets_one_that_is_held_out() {
    for (name, heights) in [("flash", [0.9, 1.2]), ("avatar", [1.15, 1.4])] {
        let (body, mut dice, mut worst) = (body(name), Dice(7), 0.0_f64);
        for _ in 0..500 {
            let (aim, size) = (dice.target([-0.7, 0.1], [0.3, 0.4], heights), dice.between(0.3, 1.35));
            let played = play_with(body, "handshake", &Fit { aim, size, ..plainly(body, "handshake") }).unwrap();
            worst = worst.max((frame(body, "hand.right", &played.at_point(STROKE)) * Point3::origin() - aim).norm());
            assert!(!played.ticks().any(|positions| trips_the_guard(body, &positions)), "{name} at {aim}");
        }
        println!("{name}: worst {worst:.4} m");
        assert!(worst < 0.01);
    }
}

#[test]
fn the_hand_is_held_out_toward_someone_too_far_to_touch() {
    let (flash, mut dice) = (body("flash"), Dice(8));
    for _ in 0..500 {
        let aim = dice.target([-3.1, 3.1], [0.8, 3.0], [0.8, 1.2]);
        let played = play_with(flash, "handshake", &Fit { aim, ..plainly(flash, "handshake") });
        let pose = played.unwrap_or_else(|| panic!("no hand is held out to {aim}")).at_point(STROKE);
        let gap = (frame(flash, "hand.right", &pose) * Point3::origin() - aim).xy().norm();
        assert!(gap < aim.coords.xy().norm() - 0.25 && !trips_the_guard(flash, &pose), "{aim}");
    }
}

#[test]
fn an_arm_does_not_point_through_its_own_body() {
    let flash = body("flash");
    let fit =
        Fit { aim: Point3::new(-0.5, 3.0, 1.1), usable: flash.channels - Channel::Base, ..plainly(flash, "point") };
    assert!(play_with(flash, "point", &fit).is_none());
    assert!(play_with(flash, "point", &Fit { hand: Hand::Left, ..fit }).is_some());
}
