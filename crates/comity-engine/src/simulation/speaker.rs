//! The simulated speaker: plays audio against the engine's clock, and reports where it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use comity_frame::driver::{Playback, Report};
use comity_voice::SAMPLE_RATE;

use super::{Clip, Made};

/// Seconds between reports of the playback position.
const REPORT_INTERVAL: f64 = 0.1;

pub(super) struct Speaker {
    pub(super) prepared: BTreeMap<u64, Clip>,
    playing: Vec<Playing>,
}

struct Playing {
    goal: u64,
    samples: Arc<[i16]>,
    volume: f64,
    /// The next sample to be heard.
    position: usize,
    /// The sample of the run at which it is first heard.
    starts_at: usize,
    next_report: f64,
}

pub(super) fn sample_at(seconds: f64) -> usize {
    (seconds * f64::from(SAMPLE_RATE)).round() as usize
}

impl Speaker {
    pub(super) fn new() -> Self {
        Self { playing: Vec::with_capacity(4), prepared: BTreeMap::new() }
    }

    pub(super) fn prepare(&mut self, audio: u64, made: Made, latency: f64) -> Report {
        match made {
            Ok(clip) => {
                let timing = clip.timing.clone();
                self.prepared.insert(audio, clip);
                Report::Prepared { audio, timing, latency }
            }
            Err((fault, detail)) => Report::Unprepared { audio, fault, detail },
        }
    }

    pub(super) fn release(&mut self, audio: u64) {
        self.prepared.remove(&audio);
    }

    /// False when that audio is not ready.
    pub(super) fn play(&mut self, goal: u64, playback: &Playback, heard_at: f64) -> bool {
        let Some(clip) = self.prepared.get(&playback.audio) else { return false };
        self.playing.push(Playing {
            goal,
            samples: clip.samples.clone(),
            volume: playback.volume,
            position: sample_at(playback.from),
            starts_at: sample_at(heard_at),
            next_report: 0.0,
        });
        true
    }

    pub(super) fn set_volume(&mut self, goal: u64, volume: f64) {
        self.playing.iter_mut().filter(|each| each.goal == goal).for_each(|each| each.volume = volume);
    }

    pub(super) fn stop(&mut self, is_meant: impl Fn(u64) -> bool) {
        self.playing.retain(|each| !is_meant(each.goal));
    }

    pub(super) fn poll(&mut self, now: f64, report: &mut dyn FnMut(Report)) {
        self.playing.retain_mut(|each| {
            let (goal, is_heard) = (each.goal, each.starts_at <= sample_at(now));
            if is_heard && each.position >= each.samples.len() {
                report(Report::Finished { goal });
                return false;
            }
            if is_heard && now >= each.next_report {
                each.next_report = now + REPORT_INTERVAL - 1e-9;
                report(Report::Progress { goal, position: each.position as f64 / f64::from(SAMPLE_RATE) });
            }
            true
        });
    }

    /// Plays from one sample of the run to another, adding what is heard to `out` if anyone listens.
    pub(super) fn run(&mut self, from: usize, to: usize, mut out: Option<&mut [i16]>) {
        for each in self.playing.iter_mut().filter(|each| each.starts_at < to) {
            let wait = each.starts_at.saturating_sub(from);
            let heard = each.samples.iter().skip(each.position);
            for (mixed, &sample) in out.iter_mut().flat_map(|out| &mut out[wait..]).zip(heard) {
                *mixed = mixed.saturating_add((f64::from(sample) * each.volume) as i16);
            }
            each.position += to - from - wait;
        }
    }
}
