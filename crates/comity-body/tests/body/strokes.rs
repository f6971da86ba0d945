//! Fitting a move to a body: mirroring, size, repetition, and channels that are down.

use comity_body::stroke::Fit;
use comity_frame::Channel;
use comity_frame::request::Hand;
use nalgebra::Vector3;

use crate::harness::*;

#[test]
fn the_left_hand_is_the_right_in_a_mirror() {
    let mirror = Vector3::new(1.0, -1.0, 1.0);
    for (body, name) in every_motion().filter(|(body, _)| body.frames.contains_key("hand.left")) {
        let plain = plainly(body, name);
        let aim = plain.aim.coords.component_mul(&mirror).into();
        let right = play(body, name).at_point(STROKE);
        let left = play_with(body, name, &Fit { hand: Hand::Left, aim, ..plain }).unwrap().at_point(STROKE);
        for (own, other) in [("hand.right", "hand.left"), ("hand.left", "hand.right"), ("eyes", "eyes")] {
            let (own, other) = (frame(body, own, &right), frame(body, other, &left));
            let apart = own.translation.vector.component_mul(&mirror) - other.translation.vector;
            let askew = (own * Vector3::x()).component_mul(&mirror) - other * Vector3::x();
            assert!(apart.norm() + askew.norm() < 1e-6, "{name} on {}", body.name);
        }
    }
}

#[test]
fn both_hands_beat_together() {
    let flash = body("flash");
    let pose = play_with(flash, "beat", &Fit { hand: Hand::Both, ..plainly(flash, "beat") }).unwrap().at_point(STROKE);
    assert!(offset_of(flash, "arm.left.elbow", &pose) > 0.3);
    assert_eq!(offset_of(flash, "arm.left.elbow", &pose), offset_of(flash, "arm.right.elbow", &pose));
}

#[test]
fn an_accent_on_a_busy_channel_is_left_out() {
    let flash = body("flash");
    let fit = Fit { usable: Channel::RightArm.into(), ..plainly(flash, "wave_hello") };
    let axes = play_with(flash, "wave_hello", &fit).unwrap().stroke.clip.axes;
    assert_eq!(flash.channels_of(axes), Channel::RightArm.into());
}

#[test]
fn a_repeated_nod_dips_again_at_each_stroke() {
    let emys = body("emys");
    let nods = play_with(emys, "nod", &Fit { repetitions: 3, ..plainly(emys, "nod") }).unwrap();
    let pitch: Vec<_> = nods.ticks().map(|positions| offset_of(emys, "head.pitch", &positions)).collect();
    assert_eq!(pitch.windows(3).filter(|p| p[1] > 0.1 && p[1] > p[0] && p[1] >= p[2]).count(), 3);
    let later: Vec<_> = nods.stroke.repeats.iter().map(|&key| nods.at(nods.times[key])).collect();
    assert_eq!(later, [nods.at_point(STROKE), nods.at_point(STROKE)]);
}

#[test]
fn at_any_size_a_move_stays_in_range_and_comes_home() {
    let mut dice = Dice(1);
    for (body, name) in every_motion() {
        let fit =
            Fit { size: dice.between(0.1, 4.0), repetitions: dice.between(1.0, 4.0) as u32, ..plainly(body, name) };
        let played = play_with(body, name, &fit).unwrap_or_else(|| panic!("{name} on {}: {fit:?}", body.name));
        for positions in played.ticks() {
            let fits =
                body.axes.iter().zip(positions).all(|(joint, at)| joint.min - 1e-9 <= at && at <= joint.max + 1e-9);
            assert!(fits, "{name} on {}", body.name);
        }
        assert!(played.stroke.points.is_sorted_by(|a, b| a < b));
        assert_eq!(played.at(played.duration()), body.rest());
    }
}
