//! Measures the engine's speed, beside Ruckig doing one part of its job. `docs/performance.md` has the figures.

use std::hint::black_box;
use std::time::Instant;

use comity_bench::{MINUTE, backlog, busy_minute, count_allocations, flash, simulation};
use comity_engine::simulation::Simulation;
use comity_engine::{Event, Setup};
use comity_frame::Feedback;
use rsruckig::prelude::{DataArrayOrVec, IgnoreErrorHandler, InputParameter, OutputParameter, Ruckig, Synchronization};

const RUNS: usize = 9;

fn main() {
    let setup = flash();
    let ours = median(RUNS, || timed(simulation(&setup, busy_minute(10), Some(MINUTE))).0);
    let peer = median(RUNS, || ruckig_follows(&setup));
    println!("A busy minute on flash (median of {RUNS} runs)");
    println!("  Comity, all stages and synthesis   {:8.1} ms   {:6.0} times real time", ours * 1e3, MINUTE / ours);
    println!("  Ruckig, smoothing the same joints  {:8.1} ms   {:6.0} times real time", peer * 1e3, MINUTE / peer);

    println!("\nTicks with no input, in that minute");
    for (name, sightings) in [("someone seen 10 times a second", 10), ("someone who stands still", 0)] {
        let counts = count_allocations(simulation(&setup, busy_minute(sightings), Some(MINUTE)));
        let (allocating, quiet, binding) =
            (counts.quiet_ticks_that_allocated, counts.quiet_ticks, counts.binding_ticks);
        println!("  {name:32} {allocating} of {quiet} allocate; {binding} more bind a waiting action");
    }

    println!("\nRequests that arrive at once, until the last has ended (median of 3 runs)");
    let mut before = None;
    for count in [100, 1000, 10_000] {
        let seconds = median(3, || {
            let (seconds, succeeded) = timed(simulation(&setup, backlog(count), None));
            assert_eq!(succeeded, count, "every queued request must have been performed");
            seconds
        });
        let growth = before
            .replace(seconds)
            .map_or(String::new(), |before| format!("   {:4.1} times the last", seconds / before));
        println!("  {count:6}   {:8.1} ms{growth}", seconds * 1e3);
    }
}

/// Seconds taken, and requests that succeeded.
fn timed(mut simulation: Simulation) -> (f64, usize) {
    let (start, mut succeeded) = (Instant::now(), 0);
    simulation.run(|_, event| {
        if let Event::Output(frame) = black_box(event) {
            succeeded += usize::from(matches!(frame.feedback, Feedback::ActionSucceeded(_)));
        }
    });
    (start.elapsed().as_secs_f64(), succeeded)
}

/// The usual way to limit jerk: an online trajectory generator, given each tick's pose as its target.
fn ruckig_follows(setup: &Setup) -> f64 {
    let (mut simulation, mut poses) = (simulation(setup, busy_minute(10), Some(MINUTE)), Vec::new());
    simulation.run(|_, event| {
        poses.extend(if let Event::Setpoints(pose) = event { Some(pose.positions.to_vec()) } else { None })
    });
    let joints = simulation.session.engine.body().axes.clone();
    let count = Some(joints.len());
    let mut ruckig = Ruckig::<0, IgnoreErrorHandler>::new(count, 0.01);
    let (mut input, mut output) = (InputParameter::new(count), OutputParameter::new(count));
    input.synchronization = Synchronization::None;
    input.current_position = DataArrayOrVec::Heap(joints.iter().map(|joint| joint.rest).collect());
    input.max_velocity = DataArrayOrVec::Heap(joints.iter().map(|joint| joint.max_velocity).collect());
    input.max_acceleration = DataArrayOrVec::Heap(joints.iter().map(|joint| joint.max_acceleration).collect());
    input.max_jerk = DataArrayOrVec::Heap(joints.iter().map(|joint| joint.max_jerk).collect());
    let start = Instant::now();
    for pose in &poses {
        input.target_position.copy_from_slice(pose);
        black_box(ruckig.update(&input, &mut output)).expect("errors are ignored");
        output.pass_to_input(&mut input);
    }
    start.elapsed().as_secs_f64()
}

fn median(runs: usize, mut run: impl FnMut() -> f64) -> f64 {
    let mut seconds: Vec<f64> = (0..runs).map(|_| run()).collect();
    seconds.sort_by(f64::total_cmp);
    seconds[runs / 2]
}
