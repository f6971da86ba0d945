//! Seeded random scripts on every body. `COMITY_SEEDS=0..5000` runs more of them, and `COMITY_SEEDS=17..18` one.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use comity_engine::trace::{Trace, replay};

use crate::harness::*;
use crate::random_script::Script;

/// Seeds take the bodies in turn.
fn for_each_seed(usual: Range<u64>, check: impl Fn(Rig, &mut Script)) {
    let asked = std::env::var("COMITY_SEEDS").ok().map(|text| {
        let bounds = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
        bounds.expect("COMITY_SEEDS is a range such as 0..100")
    });
    let fails = |&seed: &u64| {
        let rig = on(BODIES[seed as usize % BODIES.len()]).seed(seed);
        let failed = catch_unwind(AssertUnwindSafe(|| check(rig, &mut Script::new(seed)))).is_err();
        if failed {
            eprintln!("That was seed {seed}.");
        }
        failed
    };
    let failed: Vec<u64> = asked.unwrap_or(usual).filter(fails).collect();
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

fn misbehaving(rig: Rig, script: &mut Script) -> Rig {
    let rig = if script.chance(0.3) { rig.app(json!({"idle": {}})) } else { rig };
    rig.faults(script.faults())
}

#[test]
fn any_script_keeps_every_limit_and_ends_each_request_once() {
    for_each_seed(0..140, |rig, script| {
        let run = misbehaving(rig, script).play(script.frames(30));
        for (tick, row) in run.rows.iter().enumerate() {
            for coupling in &run.body.couplings {
                let sum: f64 = coupling.weights.iter().map(|&(axis, weight)| row[axis] * weight).sum();
                assert!(coupling.min - 1e-3 < sum && sum < coupling.max + 1e-3, "a coupling at tick {tick}:\n{run}");
            }
            for spheres in &run.body.keep_apart {
                let clearance = run.body.clearance(spheres, row);
                assert!(clearance > -0.005, "parts overlap by {clearance} at tick {tick}:\n{run}");
            }
        }
    });
}

#[test]
fn once_nothing_is_paused_every_request_ends_by_itself_and_no_claim_is_left() {
    for_each_seed(1000..1105, |rig, script| {
        let mut frames = script.frames(25);
        let over = frames.iter().map(time).fold(0.0, f64::max) + 0.1;
        let requests = (1..=25).map(|number| format!("r{number}"));
        frames.extend(requests.clone().map(|id| control("resume", &id).at(over)));
        // A `pause_speech` that waited for its turn may come after those.
        let resume =
            |id| react(&format!("resume-{id}"), "resume_speech").with(json!({"after": [id], "priority": "operator"}));
        frames.extend(requests.map(|id| resume(id).at(over)));
        frames.retain(|frame| frame["properties"]["wait_until"].is_null());
        let run = rig.faults(script.faults()).play(frames);
        for id in &run.requests {
            assert_ne!(run.outcome(id), "Cancelled: run_ended", "{id} is stuck:\n{run}");
        }
        assert_eq!(run.loudness(run.end()..ALWAYS.end), 0.0, "{run}");
    });
}

#[test]
fn after_any_script_a_replacing_block_brings_the_body_to_rest() {
    for_each_seed(2000..2049, |rig, script| {
        let mut frames = script.frames(20);
        let over = frames.iter().map(time).fold(0.0, f64::max) + 0.1;
        frames.extend((1..=20).map(|number| control("cancel", &format!("r{number}")).at(over)));
        let allow = primitive("allow", json!({"action": "set_autonomy", "level": "full"}));
        frames.extend(
            [unavailable(&[]), autonomy("full"), allow, composed("rest", "REPLACE", "")].map(|each| each.at(over)),
        );
        let run = rig.play(frames);
        run.assert_outcome("rest", "Succeeded");
        run.assert_ends_at_rest();
        assert_eq!(run.screens.last(), Some(&None), "{run}");
    });
}

#[test]
fn whatever_was_going_on_a_stop_or_silence_leaves_the_body_still_and_quiet() {
    for_each_seed(4000..4049, |rig, script| {
        let mut frames = script.frames(25);
        let halt = frames.iter().map(time).fold(0.0, f64::max) / 2.0;
        if script.chance(0.5) {
            frames.push(autonomy("silent").with(json!({"source": "supervisor"})).at(halt));
        } else {
            let undoes = |frame: &Value| ["EmergencyRelease", "EmergencyAction"].contains(&kind(frame));
            frames.retain(|frame| time(frame) < halt - TICK || !undoes(frame));
            frames.push(emergency_stop().at(halt));
        }
        let run = misbehaving(rig, script).until(halt + 10.0).play(frames);
        assert!(run.size(halt + 1.5..run.end()) < 1e-12, "{run}");
        assert_eq!(run.loudness(halt + TICK..run.end()), 0.0, "{run}");
    });
}

#[test]
fn two_runs_are_equal_and_equal_their_replay() {
    for_each_seed(3000..3021, |rig, script| {
        let (rig, frames) = (misbehaving(rig, script), script.frames(20));
        let (first, second) = (rig.clone().traced().play(frames.clone()), rig.play(frames));
        assert!(first.frames == second.frames && first.decisions == second.decisions);
        assert!(first.rows == second.rows && first.sound == second.sound);

        let mut again: Vec<Value> = Vec::new();
        let mut trace = Trace::open(&first.trace).unwrap();
        let replayed = replay(&mut trace, |frame| again.push(serde_json::from_str(frame).unwrap())).unwrap();
        assert_eq!(replayed.divergence, None);
        assert!(again == first.frames);
    });
}
