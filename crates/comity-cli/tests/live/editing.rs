//! Changing an app while it runs: by hand, and through the gesture editor's routes.

use crate::harness::*;

const CHIME: &str = "version: 1\nentries:\n  chime: {realizations: [{name: bell, needs: [sound], play: [{action: sound, name: tick}]}]}";

fn peek() -> Value {
    let keys = json!([{"at": 0.3, "sync": "stroke", "pose": {"head.yaw": 0.35, "forehead": 0.05}}]);
    json!({"body": "emys", "meaning": "A look: \"aside\" # quickly", "keys": keys, "release": 0.3})
}

#[test]
fn an_edit_is_taken_up_and_a_broken_one_keeps_the_last_good_version() {
    let robot = Robot::on("voice");
    robot.write("app/codebook/mine.yaml", CHIME);
    robot.state_when(|state| state["revision"] == 2);
    assert_eq!(robot.perform(&gesture("new", "chime")), "Succeeded");

    robot.write("app/codebook/mine.yaml", &CHIME.replace("needs", "neds"));
    let state = robot.state_when(|state| state["problems"] != json!([]));
    assert!(state["problems"][0]["message"].as_str().unwrap().contains("mine.yaml:3:"), "{state}");
    assert_eq!(robot.get("health")["status"], "degraded");
    assert_eq!(robot.perform(&gesture("kept", "chime")), "Succeeded");

    std::fs::remove_file(robot.path("app/codebook/mine.yaml")).unwrap();
    robot.state_when(|state| state["revision"] == 3 && state["problems"] == json!([]));
    assert_eq!(robot.perform(&gesture("gone", "chime")), "Failed: unknown_gesture");
}

#[test]
fn a_change_of_body_starts_a_new_run_and_lifts_no_stop() {
    let robot = Robot::on("emys");
    let mut socket = robot.socket("");
    robot.ok("POST /api/emergency-stop", &Value::Null);
    robot.send(&json!({"type": "ChannelHoldHIF", "properties": {"command": "take", "channels": ["gaze"]}}));
    robot.write("app/app.yaml", "version: 1\nbody: desktop");
    assert_eq!(socket.next("closed")["code"], 1012);
    let state = robot.state_when(|state| state["body"] == "desktop");
    assert_eq!((&state["run"], &state["stopped"], &state["held"]), (&json!(2), &json!(true), &json!(["gaze"])));
    assert_eq!(robot.perform(&gesture("still", "nod")), "Failed: emergency_stop");
    eventually("a trace for each", || (robot.get("traces").as_array()?.len() == 2).then_some(()));
}

#[test]
fn a_saved_gesture_plays_at_once_and_reads_back_as_it_was_posed() {
    let robot = Robot::on("emys");
    robot.ok("PUT /api/gestures/peek", &peek());
    assert_eq!(robot.perform(&gesture("now", "peek")), "Succeeded");
    let read = robot.get("gestures/peek");
    assert_eq!((&read["meaning"], &read["keys"][0]["sync"]), (&peek()["meaning"], &json!("stroke")));
    for (role, posed) in peek()["keys"][0]["pose"].as_object().unwrap() {
        assert!((read["keys"][0]["pose"][role].as_f64().unwrap() - posed.as_f64().unwrap()).abs() < 0.002, "{read}");
    }
    robot.ok("PUT /api/gestures/peek", &read);
    assert_eq!(robot.get("gestures/peek"), read);
}

#[test]
fn built_in_motions_survive_the_editor() {
    for (body, name) in [("flash", "wave_hello"), ("flash", "point"), ("emys", "joy"), ("quadruped", "wave_hello")] {
        let robot = Robot::on(body);
        let before = robot.get(&format!("gestures/{name}"));
        robot.ok(&format!("PUT /api/gestures/{name}"), &before);
        let mut after = robot.get(&format!("gestures/{name}"));
        for (kept, key) in after["keys"].as_array_mut().unwrap().iter_mut().zip(before["keys"].as_array().unwrap()) {
            for (role, value) in kept["pose"].as_object_mut().unwrap() {
                assert!(
                    (value.as_f64().unwrap() - key["pose"][role].as_f64().unwrap()).abs() < 0.001,
                    "{name}: {role}"
                );
                *value = key["pose"][role].clone();
            }
        }
        assert_eq!(after, before, "{name}");
    }
}

#[test]
fn editing_one_body_s_wave_leaves_the_others_theirs() {
    let robot = Robot::on("emys");
    robot.ok("PUT /api/gestures/wave_hello", &peek());
    let realization = |body| {
        let recording =
            robot.ok("POST /api/rehearsals", &json!({"body": body, "frames": [gesture("hi", "wave_hello")]}));
        recording["frames"].as_array().unwrap().last().unwrap()["properties"]["realization"].clone()
    };
    assert_eq!(["emys", "flash"].map(realization), ["wave_hello_for_emys", "arm_wave"]);
}

#[test]
fn the_editor_writes_over_nothing_that_was_written_by_hand_and_only_in_the_codebook() {
    let robot = Robot::on("emys");
    robot.write("app/codebook/chime.yaml", CHIME);
    robot.state_when(|state| state["revision"] == 2);
    assert_eq!(robot.call("PUT /api/gestures/chime", &peek()).0, 409);
    assert_eq!(std::fs::read_to_string(robot.path("app/codebook/chime.yaml")).unwrap(), CHIME);
    assert_eq!(robot.call("PUT /api/gestures/..%2Fapp", &peek()).0, 422);

    let mut backwards = peek();
    backwards["keys"] = json!([peek()["keys"][0], {"at": 0.1, "pose": {}}]);
    let (status, answer) = robot.call("PUT /api/gestures/peek", &backwards);
    assert!(status == 422 && answer.to_string().contains("later than"), "{answer}");
    assert_eq!(robot.path("app/codebook").read_dir().unwrap().count(), 1);
}

#[test]
fn a_body_file_that_is_edited_under_a_stop_leaves_the_joints_where_they_are() {
    let source = comity_body::builtin::body("desktop").unwrap();
    let robot = Robot::on("voice");
    robot.write("app/body.yaml", source);
    robot.write("app/app.yaml", "version: 1\nbody: body.yaml\nidle: {breathing: false, blinks: false, glances: false}");
    robot.state_when(|state| state["run"] == 2);
    robot.perform(&json!({"type": "StyledGazeHIF", "properties": {"target": [1, 2, 1], "stay": true}}));
    robot.send(&json!({"type": "RobotStateHIF", "properties": {"unavailable": ["lights"]}}));
    robot.ok("POST /api/emergency-stop", &Value::Null);

    robot.write("app/body.yaml", &source.replace("name: desktop", "name: mine"));
    robot.state_when(|state| state["body"] == "mine" && state["unavailable"] == json!(["lights"]));
    let first = robot.driver(json!({"name": "servos", "handles": ["joints"]})).next("setpoints");
    assert!(first["joints"][0].as_f64() > Some(0.8), "{first}");
}

#[test]
fn the_template_s_gesture_can_be_edited_and_one_in_app_yaml_can_be_previewed() {
    let inline = "version: 1\nbody: emys\ncodebook: {peek: {realizations: [{name: r, needs: [sound], play: [{action: sound, name: ok}]}]}}";
    let robot = Robot::start(inline, &[]);
    robot.write("app/codebook/small_bow.yaml", include_str!("../../template/small_bow.yaml"));
    robot.state_when(|state| state["revision"] == 2);
    robot.ok("PUT /api/gestures/small_bow", &robot.get("gestures/small_bow"));
    assert!(
        std::fs::read_to_string(robot.path("app/codebook/small_bow.yaml")).unwrap().contains("fallback: acknowledge")
    );

    let rehearsal = json!({"body": "emys", "frames": [gesture("draft", "peek")], "gestures": {"peek": peek()}});
    assert!(robot.ok("POST /api/rehearsals", &rehearsal)["stories"].to_string().contains("Succeeded as peek_for_emys"));
    assert_eq!(
        ["peek", "CON", "lpt1"].map(|name| robot.call(&format!("PUT /api/gestures/{name}"), &peek()).0),
        [409, 422, 422]
    );
}
