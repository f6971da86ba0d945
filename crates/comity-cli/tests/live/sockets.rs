//! Following a robot over its WebSocket.

use crate::harness::*;

#[test]
fn a_frame_is_accepted_before_its_feedback_and_a_newcomer_is_told_the_history() {
    let robot = Robot::on("emys");
    let mut socket = robot.socket("outputs,poses");
    let rest = socket.next("pose");
    socket.send(&json!({"kind": "frame", "ref": 7, "frame": gesture("yes", "nod")}));
    let answer = socket.find(|message| message["kind"] == "accepted" || message["kind"] == "output");
    assert_eq!((&answer["ref"], &answer["id"]), (&json!(7), &json!("yes")));
    socket.find(|message| message["kind"] == "pose" && message["joints"] != rest["joints"]);
    socket.find(|message| message["frame"]["type"] == "ActionSucceededHIF");

    let mut newcomer = robot.socket("state,history");
    assert_eq!(newcomer.receive()["state"]["viewers"], 1);
    assert_eq!(newcomer.receive()["frame"], gesture("yes", "nod"));
    let history: Vec<_> = robot.feedback("yes").iter().map(|_| newcomer.receive()["frame"].take()).collect();
    assert_eq!(history, robot.feedback("yes"));
}

#[test]
fn nonsense_on_a_socket_is_refused_in_words_and_the_socket_stays_open() {
    let robot = Robot::on("voice");
    let mut socket = robot.socket("");
    let cases = [
        (json!("hello"), "bad_request"),
        (json!({"kind": "shout", "frame": {}}), "bad_request"),
        (json!({"kind": "frame", "frame": {"type": "Nope"}}), "unusable"),
        (json!({"kind": "frame", "frame": say("big", &"x".repeat(1_100_000))}), "too_large"),
    ];
    for (message, code) in cases {
        socket.send(&message);
        assert_eq!(socket.next("refused")["error"]["code"], code);
    }
    socket.send(&json!({"kind": "frame", "frame": say("fine", "Yes.")}));
    assert_eq!(socket.next("accepted")["id"], "fine");
    assert!(robot.open("socket?topics=pose", "token").is_err_and(|error| error.contains("400")));
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_holds_nobody_up() {
    let robot = Robot::on("voice");
    let (_deaf, mut lively) = (robot.socket("inputs,poses"), robot.socket("inputs,state"));
    assert_eq!(robot.get("state")["viewers"], 1);
    for _ in 0..10 {
        robot.send(&json!({"type": "AffectHIF", "content": "x".repeat(900_000)}));
        lively.next("input");
    }
    assert_eq!(robot.perform(&say("meanwhile", "Hi.")), "Succeeded");
    lively.find(|message| message["state"]["viewers"] == 0);
}
