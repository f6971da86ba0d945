//! `perform`, `replay` and `explain`.

use std::io::Cursor;

use crate::Desk;

const GREETING: &str = "perform examples/hello/greeting.yaml --app examples/hello";
const SAY: &str = "{\"type\": \"StyledSpeechHIF\", \"id\": \"s\", \"properties\": {\"text\": \"Café, anyone?\"}}\n";

#[test]
fn the_greeting_plays_with_its_sound_joints_and_trace() {
    let desk = Desk::new();
    let frames = desk.json_lines(&format!("{GREETING} --json --wav a.wav --joints a.csv --trace a.mcap"));
    let time = |key: &str, value: &str| {
        frames.iter().find(|frame| frame["properties"][key] == value).unwrap()["timestamp"].as_f64()
    };
    assert_eq!(time("sync", "stroke"), time("word", "Hello"));
    assert_eq!(frames.last().unwrap()["type"], "ActionSucceededHIF");

    let joints = String::from_utf8(desk.read("a.csv")).unwrap();
    let rows: Vec<Vec<&str>> = joints.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((rows[0][0], rows[0].len(), rows[1][0], rows[2][0]), ("t", 52, "0.00000000", "0.01000000"));

    let mut wav = hound::WavReader::new(Cursor::new(desk.read("a.wav"))).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().bits_per_sample), (1, 16));
    assert_eq!(wav.len() as usize, (rows.len() - 2) * 160, "the sound lasts from 0 to the last row");
    let first_sound = wav.samples::<i16>().position(|sample| sample.unwrap().abs() > 200).unwrap() as f64 / 16_000.0;
    assert!((first_sound - time("word", "Oh").unwrap()).abs() < 0.03, "{first_sound}");
}

#[test]
fn a_replay_prints_the_same_bytes_and_other_outputs_change_nothing() {
    let desk = Desk::new();
    let printed = desk.succeed(&format!("{GREETING} --json --seed 7 --trace a.mcap --wav a.wav"));
    assert_eq!(desk.succeed(&format!("{GREETING} --json --seed 7")), printed);
    assert_eq!(desk.succeed("replay a.mcap --json"), printed);
    assert_eq!(desk.succeed("replay a.mcap"), desk.succeed(&format!("{GREETING} --seed 7")));
}

#[test]
fn a_replay_that_differs_from_its_trace_says_where_and_exits_1() {
    let desk = Desk::new();
    desk.succeed(&format!("{GREETING} --trace a.mcap"));
    let mut trace = desk.read("a.mcap");
    let place = trace.windows(7).position(|bytes| bytes == b"\"x\":1.8").unwrap();
    trace[place + 4] = b'0';
    let ran = desk.write("b.mcap", trace).run("replay b.mcap");
    assert!(ran.status == 1 && ran.err.contains("diverged at 0.5"), "{ran:?}");
}

#[test]
fn a_trace_that_was_cut_short_is_replayed_and_explained_up_to_the_cut() {
    let desk = Desk::new();
    let printed = desk.succeed(&format!("{GREETING} --json --trace a.mcap"));
    let trace = desk.read("a.mcap");
    let ran = desk.write("cut.mcap", &trace[..trace.len() * 2 / 3]).run("replay cut.mcap --json");
    assert!(ran.status == 0 && ran.err.contains("cut short"), "{ran:?}");
    assert!(!ran.out.is_empty() && ran.out.len() < printed.len() && printed.starts_with(&ran.out));
    assert!(desk.succeed("explain cut.mcap greet").contains("with the request still open"));
}

#[test]
fn an_explanation_tells_what_was_asked_chosen_changed_and_sent() {
    let desk = Desk::new();
    let frames = "- {type: RobotStateHIF, properties: {battery: 0.05}}\n- {type: StyledGestureHIF, id: hi, properties: {gesture: wave_hello}}";
    desk.write("in.yaml", frames).succeed("perform in.yaml --body desktop --trace a.mcap");
    let story = desk.succeed("explain a.mcap hi");
    for told in [
        "Asked to perform wave_hello",
        "Passed over arm_wave",
        "Chose ",
        "low_battery applied because battery is 0.05",
        "Sent to body: screen",
        "Succeeded",
    ] {
        assert!(story.contains(told), "{told}: {story}");
    }
    assert!(desk.refuse("explain a.mcap ho").contains("the nearest is `hi`"));
    assert!(desk.refuse("explain in.yaml").contains("in.yaml: this is not an MCAP file"));
}

#[test]
fn a_failure_or_timeout_exits_1_and_a_run_that_is_ended_early_does_not() {
    let desk = Desk::new();
    desk.write("say.jsonl", SAY).write("late.jsonl", SAY.replace("\"text\"", "\"timeout\": 0.2, \"text\""));
    desk.write("odd.yaml", "{type: StyledGestureHIF, properties: {gesture: moonwalk}}");
    assert_eq!(desk.run("perform odd.yaml --body emys").status, 1);
    assert_eq!(desk.run("perform late.jsonl --body emys").status, 1);
    let ending = desk.json_lines("perform say.jsonl --body emys --json --until 0.3").pop().unwrap();
    assert_eq!((&ending["type"], &ending["timestamp"]), (&"ActionCancelledHIF".into(), &0.3.into()));
}

#[test]
fn a_files_name_and_encoding_leave_no_mark() {
    let desk = Desk::new();
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{SAY}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    desk.write("a.jsonl", SAY).write("B.JSONL", format!("\u{feff}{SAY}"));
    desk.write("c.json", utf16(u16::to_le_bytes)).write("d.yml", utf16(u16::to_be_bytes));
    let clean = desk.succeed("perform a.jsonl --body voice --json");
    assert!(clean.contains("Café"));
    for name in ["B.JSONL", "c.json", "d.yml"] {
        assert_eq!(desk.succeed(&format!("perform {name} --body voice --json")), clean, "{name}");
    }
}

#[test]
fn unusable_input_exits_2_names_the_file_and_harms_no_other() {
    let desk = Desk::new();
    desk.write("say.jsonl", SAY)
        .write("latin.jsonl", b"\n{\"type\": \"Caf\xe9\"}")
        .write("notes.txt", SAY)
        .write("kept.wav", "kept");
    for (arguments, cause) in [
        ("latin.jsonl --body emys", "latin.jsonl:2: this is not UTF-8"),
        ("notes.txt --body emys", "notes.txt: expected a file ending in"),
        ("gone.jsonl --body emys", "gone.jsonl: "),
        ("say.jsonl say.jsonl --body emys", "say.jsonl:1:29: id: the id `s` is used twice"),
        ("say.jsonl --body emis", "the nearest is `emys`"),
        ("say.jsonl --body emys --until -1", "24 hours"),
        ("say.jsonl --body emys --fault synthesis_dealy=1", "the nearest is `synthesis_delay`"),
        ("say.jsonl --body emys --joints ./say.jsonl", "this is also an input"),
    ] {
        let message = desk.refuse(&format!("perform {arguments} --wav kept.wav"));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!((desk.read("say.jsonl"), desk.read("kept.wav")), (SAY.into(), b"kept".into()));
}

#[test]
fn a_fault_knob_reaches_the_simulated_body() {
    let frames =
        Desk::new().write("a.jsonl", SAY).json_lines("perform a.jsonl --body voice --json --fault synthesis_delay=2");
    assert_eq!((&frames[0]["type"], &frames[0]["timestamp"]), (&"ActionStartedHIF".into(), &2.0.into()));
}

#[test]
fn bml_feedback_predicts_the_points_that_it_then_reports() {
    let desk = Desk::new();
    let block = "<bml id='a&amp;b' characterId='Flash'><head id='n' lexeme='NOD' stroke='1'/><gaze id='g' target='&lt;gone'/></bml>";
    desk.write("a.bml", block).succeed("perform a.bml --body flash --bml-feedback out.xml");
    let feedback = format!("<all>{}</all>", String::from_utf8(desk.read("out.xml")).unwrap());
    let feedback = roxmltree::Document::parse(&feedback).unwrap();
    let find = |name: &str, id: &str| {
        feedback.descendants().find(|node| node.has_tag_name(name) && node.attribute("id") == Some(id)).unwrap()
    };
    assert_eq!(find("head", "a&b:n").attribute("stroke"), Some("1.000"));
    assert_eq!(find("syncPointProgress", "a&b:n:stroke").attribute("time"), Some("1.000"));
    assert_eq!(find("blockProgress", "a&b:end").attribute("globalTime"), find("bml", "a&b").attribute("globalEnd"));
    let warning = find("warningFeedback", "a&b:g");
    assert_eq!((warning.attribute("type"), warning.attribute("characterId")), (Some("NO_SUCH_TARGET"), Some("Flash")));
}

#[test]
fn a_control_frame_that_names_no_request_earns_a_warning() {
    let cancel = "{type: ControlHIF, properties: {command: cancel, request: ss}}";
    let ran = Desk::new().write("a.jsonl", SAY).write("b.yaml", cancel).run("perform a.jsonl b.yaml --body voice");
    assert_eq!((ran.status, ran.err.trim()), (0, "warning: unknown request `ss`; the nearest is `s`"));
}
