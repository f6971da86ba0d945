//! What context frames change, and what feedback carries back.

use crate::harness::*;

#[test]
fn a_position_is_placed_with_the_pose_at_which_it_was_captured() {
    let seen =
        |id, captured: Value| person(id, 2.0, 0.0).with(json!({"frame_id": "base", "captured_at": captured})).at(8.0);
    let run = on("flash").play([
        drive("turn", [0.0, 0.0, 1.0]),
        seen("before", 0.into()),
        seen("now", Value::Null),
        look("before", "before").at(8.0),
        look("now", "now").at(8.0),
    ]);
    assert!(run.miss("eyes", [2.0, 0.0, 1.6], run.sync("before", "gaze:relax")) < 0.02);
    assert_near(run.offset("head.yaw", run.sync("now", "gaze:relax")), 0.0, 0.02);
}

#[test]
fn what_the_camera_saw_is_placed_from_where_the_head_then_pointed() {
    let seen = object("cup", [2.0, 0.0, 0.0]).with(json!({"frame_id": "camera", "captured_at": 1.5})).at(5.0);
    let run = on("desktop").play([look("first", [1.0, 2.0, 0.5]), seen, look("again", "cup").at(5.0)]);
    assert_near(run.offset("head.yaw", 6.5), run.offset("head.yaw", 1.5), 0.01);
    assert_near(run.offset("head.pitch", 6.5), run.offset("head.pitch", 1.5), 0.05);
}

#[test]
fn an_unknown_frame_id_fails_a_request_and_leaves_the_world_alone() {
    let lost = |frame: Value| frame.with(json!({"frame_id": "camra"}));
    let run =
        on("desktop").play([lost(person("ada", 1.0, 1.0)), look("ada", "ada"), lost(look("point", [1.0, 1.0, 1.0]))]);
    run.assert_outcome("ada", "Failed: unknown_target");
    run.assert_outcome("point", "Failed: unknown_frame");
    assert!(run.all("Warning")[0].to_string().contains("camera"));
}

#[test]
fn a_context_frame_changes_only_what_it_names() {
    let whole = [
        context("RobotState", json!({"battery": 0.1, "unavailable": ["lights"]})),
        context("SceneState", json!({"formality": "formal", "objects": {"cup": [1, -1, 1], "door": [3, 0, 1]}})),
        context("Affect", json!({"pleasure": 0.6, "arousal": -0.8})),
        person("ada", 2.0, 1.0).with(json!({"z": 1.1, "preferences": {"volume": "low", "intensity": 0.8}})),
    ];
    let partial = [
        context("RobotState", json!({"battery": 0.1})),
        unavailable(&["lights"]),
        object("door", [3.0, 0.0, 1.0]),
        context("Affect", json!({"pleasure": 0.6})),
        context("PersonState", json!({"id": "ada", "x": 2.0, "preferences": {"volume": "low"}})),
        context("PersonState", json!({"id": "ada", "engagement": 0.5})),
    ];
    let asked = [look("ada", "ada"), look("cup", "cup"), gesture("wave", "wave_hello"), say("line", "Hello.")];
    let before = on("desktop").play(whole.iter().chain(&asked).cloned());
    let after = on("desktop").play(whole.iter().chain(&partial).chain(&asked).cloned());
    after.assert_all_succeeded();
    assert!(before.frames == after.frames && before.rows == after.rows);
}

#[test]
fn feedback_carries_its_requests_provenance() {
    let mut nod = gesture("nod", "nod").with(json!({"study_arm": "B"}));
    (nod["content"], nod["confidence"]) = (json!({"topic": "weather"}), 0.8.into());
    (nod["source_history"], nod["processing_history"]) = (json!(["planner"]), json!(["dialogue", "styler"]));
    let smiled = context("HumanResponseObserved", json!({"request": "nod", "response": "smiled"})).at(3.0);
    let run = on("emys").play([nod, smiled]);
    for frame in run.about("nod").filter(|frame| kind(frame) != "HumanResponseObserved") {
        let history = frame["processing_history"].as_array().unwrap();
        assert!(history.len() > 2 && history[..2] == ["dialogue", "styler"]);
        assert_eq!((&frame["confidence"], &frame["source_history"]), (&json!(0.8), &json!(["planner"])));
    }
    assert_eq!(run.ending("nod")["content"]["topic"], "weather");
    assert_eq!(run.ending("nod")["properties"]["extra"]["study_arm"], "B");
    assert_eq!(run.told("nod", "HumanResponseObserved")[0]["response"], "smiled");
}
