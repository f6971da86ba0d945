//! Frames over HTTP, and their limits.

use crate::harness::*;

#[test]
fn a_frame_applies_on_arrival_whatever_its_timestamp_and_is_explained() {
    let robot = Robot::on("emys");
    for timestamp in [json!(80_000), json!(1.8e9), json!(-1), json!("2026-01-01T00:00:00Z")] {
        let frame = json!({"type": "ReactiveActionHIF", "timestamp": timestamp, "properties": {"action": "blink"}});
        assert_eq!(robot.perform(&frame), "Succeeded");
    }
    let story = robot.get("requests/request-4/story");
    assert!(
        story["has_ended"] == true && story["lines"][0]["text"].as_str().unwrap().starts_with("Asked to perform blink")
    );
    assert_eq!(robot.call("GET /api/requests/request-5", &Value::Null).0, 404);
}

#[test]
fn a_repeated_id_is_answered_as_before_and_not_run_again() {
    let robot = Robot::on("voice");
    let frame = json!({"type": "StyledSpeechHIF", "id": "a/b ü", "properties": {"text": "Once.", "volum": 1}});
    let (first, id) = (robot.send(&frame), "a%2Fb%20%C3%BC");
    assert!(first["warnings"][0].as_str().unwrap().contains("`volume`"));
    robot.ending(id);
    let (before, again) = (robot.feedback(id), robot.send(&frame));
    assert_eq!(again, json!({"id": first["id"], "is_request": true, "repeated": true, "warnings": first["warnings"]}));
    assert_eq!((robot.get("state")["open_requests"].clone(), robot.feedback(id)), (json!(0), before));
    assert!(robot.send(&say("a/b ü", "Other words."))["warnings"][1].as_str().unwrap().contains("was not run"));
}

#[test]
fn bad_frames_are_refused_with_their_cause_and_the_robot_goes_on() {
    let robot = Robot::on("voice");
    let nods: String = (0..101).map(|n| format!("<head id='h{n}' lexeme='NOD'/>")).collect();
    let nods = json!({"type": "BmlBlockHIF", "properties": {"xml": format!("<bml id='b'>{nods}</bml>")}});
    let cases: [(Vec<u8>, u16, &str); 8] = [
        (nods.to_string().into(), 413, "at most 100 behaviours"),
        (b"{\"type\": ".into(), 400, "ends too soon"),
        (b"\xff\x00".into(), 400, "not UTF-8"),
        ("[".repeat(5000).into(), 400, "64"),
        (br#"{"type": "StyledSpeachHIF"}"#.into(), 422, "the nearest is `StyledSpeechHIF`"),
        (br#"{"type": "StyledSpeechHIF"}"#.into(), 422, "`text` is missing"),
        (json!([say("a", "b")]).to_string().into(), 422, "one at a time"),
        (say("big", &"x".repeat(8_000_000)).to_string().into(), 413, "over 1 MB"),
    ];
    for (body, status, cause) in cases {
        let answer = robot.raw("POST /api/frames", &[&robot.bearer("token")], &body);
        assert!(answer.0 == status && answer.1.contains(cause), "{answer:?}");
    }
    assert_eq!(robot.call("GET /api/frames", &Value::Null).1["error"]["code"], "bad_request");
    assert_eq!(robot.call("GET /api/frames", &Value::Null).0, 405);
    let from_notepad = [b"\xef\xbb\xbf", say("fine", "Still here.").to_string().as_bytes()].concat();
    assert_eq!(robot.raw("POST /api/frames", &[&robot.bearer("token")], &from_notepad).0, 200);
    assert_eq!(robot.outcome("fine"), "Succeeded");
}

#[test]
fn l1_a_frame_that_arrives_after_its_expiry_is_not_run_unless_it_is_a_stop() {
    let robot = Robot::on("voice");
    let (status, answer) = robot.call("POST /api/frames?expires_at=0", &say("late", "Too late."));
    assert_eq!((status, &answer["error"]["code"]), (410, &json!("expired")));
    assert_eq!(robot.call("GET /api/requests/late", &Value::Null).0, 404);
    robot.ok("POST /api/frames?expires_at=0", &json!({"type": "EmergencyStopHIF"}));
    assert_eq!(robot.get("state")["stopped"], true);
}

#[test]
fn a_flood_is_limited_and_an_emergency_stop_in_the_middle_of_it_is_not() {
    let robot = Robot::on("voice");
    let mut socket = robot.socket("");
    let release = json!({"kind": "frame", "frame": {"type": "EmergencyReleaseHIF", "content": "x".repeat(50_000)}});
    eventually("a refusal", || {
        (0..100).for_each(|_| socket.send(&release));
        let answers: Vec<_> = (0..100).map(|_| socket.find(|message| message["kind"] != "beat")).collect();
        answers.into_iter().find(|answer| answer["error"]["code"] == "too_many")
    });
    for reference in 0..1500 {
        socket.send(&json!({"kind": "frame", "ref": reference, "frame": {"type": "EmergencyStopHIF"}}));
        assert_eq!(socket.find(|message| message["ref"] == reference)["kind"], "accepted");
    }
    // It follows every release through the queue.
    assert_eq!(robot.perform(&say("after", "Anyone?")), "Failed: emergency_stop");
}

#[test]
fn a_full_queue_refuses_more_requests_but_not_the_stop_that_empties_it() {
    let robot = Robot::on("voice");
    let waiting = json!({"type": "StyledSpeechHIF", "properties": {"text": "Hi.", "wait_until": {"present": "ada"}}});
    for mut socket in [robot.socket(""), robot.socket("")] {
        (0..1000).for_each(|_| socket.send(&json!({"kind": "frame", "frame": waiting})));
        (0..1000).for_each(|_| drop(socket.next("accepted")));
    }
    assert_eq!(robot.call("POST /api/frames", &waiting).0, 429);
    let state = robot.state_when(|state| state["open_requests"] == 2000);
    assert_eq!(
        (state["requests"].as_array().unwrap().len(), &state["requests"][0]["summary"]),
        (200, &json!("Say \"Hi.\""))
    );
    assert_eq!(robot.perform(&json!({"type": "ReactiveActionHIF", "properties": {"action": "stop"}})), "Succeeded");
    assert_eq!(robot.perform(&say("next", "Room again.")), "Succeeded");
}

#[test]
fn injected_faults_reach_the_simulated_body() {
    let robot = Robot::on("emys");
    assert_eq!(robot.call("PUT /api/faults", &json!({"stuck": ["haed"]})).0, 422);
    robot.ok("PUT /api/faults", &json!({"stuck": ["head"]}));
    assert_eq!(robot.perform(&gesture("stuck", "nod")), "Failed: body_did_not_move");
    robot.ok("PUT /api/faults", &json!({}));
    assert_eq!(robot.perform(&gesture("free", "nod")), "Succeeded");
}
