//! Idle life, which only an app has.

use crate::harness::*;

fn lively(body: &str) -> Rig {
    on(body).app(json!({"idle": {}}))
}

#[test]
fn without_an_app_the_body_moves_only_when_asked() {
    assert_eq!(on("flash").until(20.0).play([]).size(ALWAYS), 0.0);
}

#[test]
fn idle_life_is_small_and_follows_the_seed() {
    let [first, again, other] = [1, 1, 2].map(|seed| lively("flash").seed(seed).until(30.0).play([]));
    assert!(first.rows == again.rows && first.rows != other.rows);
    assert!(first.travel("eyelid.left", ALWAYS) > 1.0, "it blinks");
    assert!((0.05..0.8).contains(&first.travel("head.yaw", ALWAYS)), "it glances");
    assert_eq!(first.last_pose(), comity_body::FloorPose::default());
    assert!(first.frames.is_empty());
}

#[test]
fn idle_life_never_keeps_a_run_from_ending() {
    for body in BODIES {
        let run = lively(body).play([gesture("nod", "nod").at(4.0)]);
        assert!(run.end() < run.ended("nod") + 1.5, "{body}");
        assert!(lively(body).play([emergency_stop().at(3.3)]).end() < 4.0, "{body}");
    }
}

#[test]
fn glances_give_way_to_a_look_and_all_life_to_a_stop() {
    let frames = [look("look", [2.0, 1.0, 1.2]).with(json!({"duration": 20})), emergency_stop().at(25.0)];
    let run = lively("emys").until(40.0).play(frames);
    assert_eq!(run.travel("head.yaw", 1.0..20.0), 0.0);
    assert_eq!(run.size(25.3..40.0), 0.0);
}

#[test]
fn a_sleeping_robot_does_not_look_around() {
    let run = lively("emys").until(40.0).play([gesture("sleep", "sleep")]);
    assert_eq!(run.travel("head.yaw", 10.0..40.0), 0.0);
    assert!(run.travel("eyelid.left", 10.0..40.0) < 0.05);
}

#[test]
fn idle_life_is_not_blamed_on_a_request() {
    let names = ["joy", "close_eyes", "sadness", "blink"];
    for body in ["emys", "avatar"] {
        let run = lively(body).play(names.map(|name| gesture(name, name).with(json!({"duration": 8}))));
        assert_eq!(run.all("LimitReached"), [] as [&Value; 0], "{body}");
    }
}
