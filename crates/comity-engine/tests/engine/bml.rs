//! BML blocks: the core behaviours, their timing, and how blocks are composed.

use crate::harness::*;

const DOOR: [f64; 3] = [2.0, 1.5, 1.4];
const CUP: [f64; 3] = [1.5, -1.0, 1.2];

fn play(body: &str, blocks: impl IntoIterator<Item = Value>) -> Run {
    on(body).play([object("door", DOOR), object("cup", CUP)].into_iter().chain(blocks))
}

fn block(body: &str, content: &str) -> Run {
    play(body, [bml("b", content)])
}

#[test]
fn a_gesture_reports_its_seven_points_in_order_and_uses_the_hand_it_names() {
    let run = block("flash", "<gesture id='g' lexeme='BEAT' mode='LEFT_HAND' start='0.5'/>");
    let points: Vec<_> = run.told("b", "ActionProgress").iter().filter_map(|each| each["sync"].as_str()).collect();
    assert_eq!(points, ["start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"]);
    assert_near(run.sync("b", "g:start"), 0.5, 0.0);
    assert!(run.travel("arm.left.elbow", ALWAYS) > 0.2);
    assert_eq!(run.travel("arm.right.elbow", ALWAYS), 0.0);
}

#[test]
fn a_mark_pinned_in_time_moves_the_start_of_its_speech() {
    let run = block(
        "emys",
        "<speech id='s'><text>Please take <sync id='m'/>this one.</text></speech><head id='h' lexeme='NOD' stroke='s:m'/>\
         <constraint><synchronize><sync ref='s:m'/><sync ref='3'/></synchronize></constraint>",
    );
    assert_near(run.word("b", "this"), 3.0, 0.0);
    assert_near(run.peak_time("head.pitch", ALWAYS), 3.0, TICK);
    assert!((2.0..2.9).contains(&run.audible().start));
}

#[test]
fn each_repetition_has_a_stroke_of_its_own() {
    let run = block(
        "desktop",
        "<head id='h' lexeme='NOD' repetition='3'/><speech id='s' start='h:stroke:2'><text>Yes.</text></speech>",
    );
    let strokes = ["h:stroke", "h:stroke:2", "h:stroke:3"].map(|point| run.sync("b", point));
    strokes
        .iter()
        .for_each(|&stroke| assert_near(run.peak_time("head.pitch", stroke - 0.15..stroke + 0.15), stroke, TICK));
    assert_near(run.sync("b", "s:start"), strokes[1], 0.0);
}

#[test]
fn face_lexemes_and_action_units_move_their_own_side_and_combine() {
    let run = block(
        "avatar",
        "<faceLexeme id='f' lexeme='RAISE_LEFT_BROW' amount='1' attackPeak='0.5' relax='2' end='2.5'/>\
         <ext:faceFacs id='u' au='12' side='RIGHT' amount='1' start='0' end='2.5'/>",
    );
    assert!(run.offset("brow.left.lift", 1.0) > 0.0 && run.offset("mouth.right.corner", 1.0) > 0.0);
    assert_eq!(run.travel("brow.right.lift", ALWAYS) + run.travel("mouth.left.corner", ALWAYS), 0.0);
    assert_near(run.ended("b"), 2.5, 0.0);
    run.assert_ends_at_rest();

    let both =
        block("avatar", "<face id='f' amount='0.5'><lexeme lexeme='RAISE_BROWS'/><lexeme lexeme='OPEN_MOUTH'/></face>");
    assert_near(both.offset("brow.left.lift", 1.0), run.offset("brow.left.lift", 1.0) / 2.0, 1e-4);
    assert!(both.offset("jaw", 1.0) > 0.0);
}

#[test]
fn a_face_shift_becomes_the_face_that_others_return_to() {
    let shift = bml("shift", "<faceShift id='f' lexeme='RAISE_BROWS' amount='1'/>");
    let frown = bml("frown", "<faceLexeme id='f' lexeme='LOWER_BROWS' amount='1' end='2'/>").at(2.0);
    let frames = [shift, frown, bml("neutral", "<faceShift id='f'/>").at(6.0)];
    let run = play("avatar", frames.clone());
    assert!(run.offset("brow.left.lift", 1.9) > 0.0 && run.offset("brow.left.lift", 3.0) < 0.0);
    assert_near(run.offset("brow.left.lift", 5.0), run.offset("brow.left.lift", 1.9), 1e-9);
    run.assert_ends_at_rest();

    let run = play("desktop", frames);
    let shown = [1.9, 3.0, 5.0, 9.0].map(|time| run.face_shown(time));
    assert_eq!(shown, [Some("raise_brows"), Some("lower_brows"), Some("raise_brows"), None]);
}

#[test]
fn a_posture_returns_and_a_posture_shift_stays() {
    let posture = |tag: &str, stance: &str| format!("<{tag} id='p'><stance type='{stance}'/></{tag}>");
    let sits = block("quadruped", &posture("posture", "SITTING"));
    sits.assert_ends_at_rest();
    let run = play(
        "quadruped",
        [bml("sit", &posture("postureShift", "SITTING")), bml("lie", &posture("posture", "LYING")).at(3.0)],
    );
    let knee = "leg.rear_left.knee";
    assert!(run.offset(knee, 2.9).abs() > 0.2);
    assert_near(run.offset(knee, 2.9), sits.offset(knee, sits.sync("b", "p:relax")), 1e-9);
    assert_near(run.offset(knee, run.end()), run.offset(knee, 2.9), 1e-9);
    assert!(run.size(run.span("lie")) > 0.2 && run.all("LimitReached").is_empty());
}

#[test]
fn a_gaze_leaves_from_a_gaze_shift_and_comes_back_to_it() {
    for shift in ["gazeShift", "headDirectionShift"] {
        let blocks = [
            bml("shift", &format!("<{shift} id='g' target='door'/>")),
            bml("b", "<gaze id='g' target='cup'/>").at(2.0),
        ];
        let run = play("flash", blocks);
        assert!(run.miss("eyes", DOOR, 1.9) < 0.02);
        assert!(run.miss("eyes", CUP, run.sync("b", "g:ready")) < 0.02);
        assert!(run.miss("eyes", DOOR, run.end()) < 0.02);
    }
}

#[test]
fn a_gaze_offset_looks_beside_the_target() {
    let run = block("desktop", "<gaze id='g' target='door' offsetAngle='20' offsetDirection='LEFT'/>");
    assert_near(run.offset("head.yaw", 1.5), libm::atan2(1.5, 2.0) + 20_f64.to_radians(), 0.02);
}

#[test]
fn locomotion_pointing_and_wait_follow_each_other() {
    let run = block(
        "flash",
        "<locomotion id='l' target='door'/><wait id='w' start='l:end' duration='1'/><pointing id='p' target='cup' start='w:end'/>",
    );
    assert_near(run.pose(run.sync("b", "l:end")).distance_to(2.0, 1.5), 0.63, 0.05);
    assert_near(run.sync("b", "p:start"), run.sync("b", "l:end") + 1.0, TICK);
    assert!(run.miss("hand.right", CUP, run.sync("b", "p:stroke")) < 0.1, "{run}");
}

#[test]
fn before_and_after_bound_points() {
    let run = block(
        "flash",
        "<speech id='s'><text>Well then.</text></speech><head id='h' lexeme='NOD'/><gesture id='g' lexeme='BEAT'/>\
         <constraint><after ref='s:end+0.5'><sync ref='h:start'/></after></constraint>\
         <constraint><before ref='s:start'><sync ref='g:stroke'/></before></constraint>",
    );
    assert_near(run.sync("b", "h:start"), run.sync("b", "s:end") + 0.5, TICK);
    assert_near(run.sync("b", "s:start"), run.sync("b", "g:stroke"), TICK);
}

#[test]
fn a_behaviour_that_cannot_play_is_dropped_unless_it_is_required() {
    let faults = [
        ("<gesture id='x' lexeme='BEAT' start='2' end='1'/>", "x: IMPOSSIBLE_TO_SCHEDULE"),
        ("<gesture id='x' lexeme='BEAT' start='h:nowhere'/>", "x: IMPOSSIBLE_TO_SCHEDULE"),
        ("<gaze id='x' target='nobody'/>", "x: NO_SUCH_TARGET"),
        ("<gesture id='x' lexeme='MOONWALK'/>", "x: CANNOT_CREATE_BEHAVIOR"),
    ];
    for (faulty, warning) in faults {
        let nod = "<head id='h' lexeme='NOD'/>";
        let blocks = [
            bml("optional", &format!("{nod}{faulty}")),
            bml("required", &format!("{nod}<required>{faulty}</required>")).at(3.0),
            bml("alone", faulty).at(3.0),
        ];
        let run = play("flash", blocks);
        run.assert_outcome("optional", "Succeeded");
        assert_eq!(run.dropped("optional"), [warning]);
        assert!(run.outcome("required").starts_with("Failed") && run.outcome("alone").starts_with("Failed"));
        assert!(run.size(0.0..2.0) > 0.1 && run.size(2.0..ALWAYS.end) == 0.0);
    }
}

#[test]
fn of_two_gazes_at_one_time_one_is_dropped_with_one_warning() {
    let run =
        block("flash", "<gaze id='a' target='door' start='0' end='3'/><gaze id='c' target='cup' start='1' end='4'/>");
    assert_eq!(run.dropped("b"), ["c: IMPOSSIBLE_TO_SCHEDULE"]);
    assert_near(run.sync("b", "a:end"), 3.0, 0.0);
    assert!(run.miss("eyes", DOOR, 2.0) < 0.02);
}

#[test]
fn merge_plays_alongside_and_append_after_all() {
    let blocks = [
        bml("long", "<wait id='w' duration='3'/>"),
        bml("merged", "<head id='h' lexeme='NOD'/>").at(0.5),
        composed("appended", "APPEND", "<head id='h' lexeme='SHAKE'/>").at(0.6),
    ];
    let run = play("emys", blocks);
    assert_near(run.started("merged"), 0.5, 0.0);
    assert_near(run.started("appended"), 3.0, 0.0);
}

#[test]
fn replace_ends_earlier_blocks_and_starts_from_neutral() {
    let blocks = [
        bml(
            "first",
            "<gazeShift id='g' target='door'/><speech id='s'><text>This will never be said to its end.</text></speech>",
        ),
        composed("second", "APPEND", "<head id='h' lexeme='SHAKE'/>"),
        composed("third", "REPLACE", "<head id='h' lexeme='NOD'/>").at(1.2),
    ];
    let run = play("emys", blocks);
    run.assert_outcome("first", "Interrupted: replaced");
    run.assert_outcome("second", "Interrupted: replaced");
    assert!(run.unrest(1.2) > 0.3 && run.unrest(run.started("third")) < 1e-3);
    assert_eq!(run.loudness(1.2..ALWAYS.end), 0.0);
    run.assert_outcome("third", "Succeeded");
}

#[test]
fn a_point_of_another_block_is_followed_when_it_runs_late() {
    let blocks = [
        bml("talk", "<speech id='s'><text>It is a long way over <sync id='m'/>there.</text></speech>"),
        bml("nod", "<head id='h' lexeme='NOD' stroke='talk:s:m'/>"),
    ];
    let run = on("emys").faults(json!({"synthesis_delay": 1, "hidden_buffer": 0.5})).play(blocks);
    assert_near(run.peak_time("head.pitch", ALWAYS), run.word("talk", "there"), TICK);
}

#[test]
fn an_empty_block_starts_and_ends() {
    assert_eq!(block("voice", "").span("b"), 0.0..0.0);
}

#[test]
fn two_lexemes_at_once_hide_the_resting_face_only_once() {
    let both = "<faceLexeme id='a' lexeme='OPEN_MOUTH'/><faceLexeme id='c' lexeme='WIDEN_EYES'/>";
    let run = play("avatar", [bml("shift", "<faceShift id='f' lexeme='RAISE_BROWS'/>"), bml("b", both).at(2.0)]);
    assert_near(run.offset("brow.left.lift", 3.0), block("avatar", both).offset("brow.left.lift", 1.0), 1e-9);
}

#[test]
fn a_point_of_a_paused_block_is_waited_for() {
    let blocks = [
        bml("talk", "<speech id='s'><text>It is a very long way over <sync id='m'/>there.</text></speech>"),
        bml("nod", "<head id='h' lexeme='NOD' stroke='talk:s:m'/>"),
        control("pause", "talk").at(0.2),
        control("resume", "talk").at(4.0),
    ];
    let run = on("emys").play(blocks);
    assert_near(run.peak_time("head.pitch", ALWAYS), run.word("talk", "there"), TICK);
}
