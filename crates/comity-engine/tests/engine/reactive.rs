//! Reactive actions, which by default outrank ordinary requests.

use crate::harness::*;

const LINE: &str = "This sentence takes a good while to say.";

#[test]
fn stop_ends_what_plays_and_what_waits_but_not_the_operators_request() {
    let wizard = look("wizard", [1.0, 1.0, 1.0]).with(json!({"priority": "operator"}));
    let run = on("emys").play([say("now", LINE), say("next", "No."), wizard, react("stop", "stop").at(0.5)]);
    run.assert_outcome("now", "Interrupted: stopped");
    run.assert_outcome("next", "Interrupted: stopped");
    run.assert_outcome("wizard", "Succeeded");
    assert_eq!(run.loudness(0.5..ALWAYS.end), 0.0);
}

#[test]
fn pause_speech_lasts_for_its_duration_or_until_speech_is_resumed() {
    let whole = on("voice").play([say("line", LINE)]).ended("line");
    let run = on("voice").play([say("line", LINE), react("hush", "pause_speech").with(json!({"duration": 2})).at(1.0)]);
    assert_eq!(run.loudness(1.0..3.0), 0.0);
    assert_near(run.ended("line"), whole + 2.0, TICK);

    let run = on("voice").play([
        say("line", LINE),
        react("hush", "pause_speech").at(1.0),
        react("on", "resume_speech").at(5.0),
    ]);
    assert_near(run.ended("line"), whole + 4.0, TICK);
}

#[test]
fn pause_speech_also_holds_a_line_that_is_still_being_made() {
    let hush = react("hush", "pause_speech").with(json!({"duration": 3})).at(0.5);
    let run = on("voice").faults(json!({"synthesis_delay": 1})).play([say("a", "One."), say("b", "Two."), hush]);
    assert_eq!(run.loudness(0.0..3.5), 0.0);
    assert_near(run.started("a"), 3.5, 0.0);
    assert!(run.started("b") >= run.ended("a"));
}

#[test]
fn a_timed_pause_does_not_undo_a_later_one() {
    let timed = [say("line", LINE), react("hush", "pause_speech").with(json!({"duration": 2})).at(0.5)];
    for later in [react("again", "pause_speech"), control("pause", "line")] {
        let run = on("voice").play(timed.clone().into_iter().chain([later.at(1.0), control("resume", "line").at(6.0)]));
        assert_eq!(run.loudness(0.5..6.0), 0.0);
        run.assert_outcome("line", "Succeeded");
    }
}

#[test]
fn lower_volume_halves_the_speech_that_plays_and_the_next_for_a_while() {
    let lines = [say("now", LINE), say("soon", "Hello.").at(4.0), say("later", "Hello.").at(8.0)];
    let plain = on("voice").play(lines.clone());
    let lower = react("lower", "lower_volume").with(json!({"duration": 5})).at(1.0);
    let run = on("voice").play(lines.into_iter().chain([lower]));
    for (span, share) in [(0.0..1.0, 1.0), (1.0..3.0, 0.5), (4.0..6.0, 0.5), (8.0..10.0, 1.0)] {
        assert_near(run.loudness(span.clone()) / plain.loudness(span), share, 0.01);
    }
}

#[test]
fn the_robot_turns_toward_whoever_spoke_last() {
    let heard = context("Text", json!({"text": "Over here", "speaker": "bob"}));
    let people = [person("ada", 2.0, 1.0), person("bob", 2.0, -2.0), look("ada", "ada"), heard.at(0.9)];
    let run = on("desktop").play(people.into_iter().chain([react("turn", "turn_toward_speaker").at(1.0)]));
    assert_near(run.started("turn"), 1.0, 0.0);
    assert!(run.miss("eyes", [2.0, -2.0, 1.6], run.sync("turn", "gaze:relax")) < 0.02);
    on("desktop").play([react("turn", "turn_toward_speaker")]).assert_outcome("turn", "Failed: unknown_target");
}

#[test]
fn avoid_obstacle_backs_away_and_the_drive_then_goes_on() {
    let run = on("mobile").play([drive("go", [3.0, 0.0]), react("dodge", "avoid_obstacle").at(1.5)]);
    assert_near(run.pose(run.ended("dodge")).x, run.pose(1.5).x - 0.4, 0.05);
    assert_near(run.last_pose().x, 3.0, 0.05);
    run.assert_all_succeeded();
}

#[test]
fn a_codebook_name_plays_at_once_over_an_ordinary_request() {
    let run =
        on("emys").play([gesture("smile", "joy").with(json!({"duration": 5})), react("start", "surprise").at(1.0)]);
    let alone = on("emys").play([gesture("start", "surprise")]);
    assert_near(run.offset("eye.left.slide", 2.2), alone.offset("eye.left.slide", 1.2), 1e-6);
    assert_near(run.offset("jaw", run.ended("start") + 1.0), run.offset("jaw", 0.99), 1e-6);
    run.assert_all_succeeded();
}

#[test]
fn nothing_softens_a_warning_and_a_newer_one_cuts_it_off() {
    let run =
        on("voice").play([react("hush", "lower_volume"), warn("first", LINE).at(1.0), warn("second", "Fire.").at(1.3)]);
    assert_eq!(run.sent("first", "speak")[0]["volume"], 1.0);
    run.assert_outcome("first", "Interrupted: preempted");
    assert_near(run.started("second"), 1.3, 0.0);
}
