//! The simulated speaker: makes audio, plays it against the virtual clock, and reports where it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use comity_frame::Name;
use comity_frame::audio::{AudioTiming, EARCONS};
use comity_frame::driver::{AudioFault, AudioSource, Playback, Report};
use comity_frame::suggest::unknown;
use comity_voice::{Audio, SAMPLE_RATE, Voice, VoiceError};

/// Seconds between reports of the playback position.
const REPORT_INTERVAL: f64 = 0.1;
/// Samples of speech that are kept for when the same is said again: about half an hour.
const CACHE_SAMPLES: usize = 32_000_000;

#[derive(Clone)]
struct Clip {
    samples: Arc<[i16]>,
    timing: Arc<AudioTiming>,
}

#[derive(Default)]
pub(super) struct Speaker {
    voice: Option<Voice>,
    recordings: BTreeMap<Name, Clip>,
    /// By the utterance as JSON.
    cache: BTreeMap<String, Clip>,
    cached_samples: usize,
    prepared: BTreeMap<u64, Clip>,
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

impl From<Audio> for Clip {
    fn from(Audio { samples, timing }: Audio) -> Self {
        Self { samples: samples.into(), timing: Arc::new(timing) }
    }
}

impl Speaker {
    pub(super) fn new() -> Self {
        Self { playing: Vec::with_capacity(4), ..Self::default() }
    }

    pub(super) fn add_recording(&mut self, name: Name, audio: Audio) {
        self.recordings.insert(name, audio.into());
    }

    pub(super) fn prepare(&mut self, audio: u64, source: &AudioSource, latency: f64) -> Report {
        match self.make(source) {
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

    fn make(&mut self, source: &AudioSource) -> Result<Clip, (AudioFault, String)> {
        let utterance = match source {
            AudioSource::Speech(utterance) => utterance,
            AudioSource::Sound(name) => {
                let known = self.recordings.keys().map(|name| &**name).chain(EARCONS.iter().copied());
                let clip = self.recordings.get(name).cloned().or_else(|| comity_voice::earcon(name).map(Clip::from));
                return clip.ok_or_else(|| (AudioFault::UnknownSound, unknown("sound", name, known)));
            }
        };
        let key = serde_json::json!(utterance).to_string();
        if let Some(clip) = self.cache.get(&key) {
            return Ok(clip.clone());
        }
        let clip = Clip::from(self.voice.get_or_insert_with(Voice::new).speak(utterance).map_err(|error| {
            let fault = match error {
                VoiceError::NothingToSay => AudioFault::NothingToSay,
                VoiceError::TooLong => AudioFault::TooLong,
                VoiceError::UnknownVoice(_) => AudioFault::Other,
                _ => AudioFault::UnsupportedLanguage,
            };
            (fault, error.to_string())
        })?);
        self.cached_samples += clip.samples.len();
        if self.cached_samples > CACHE_SAMPLES {
            (self.cache, self.cached_samples) = (BTreeMap::new(), 0);
        } else {
            self.cache.insert(key, clip.clone());
        }
        Ok(clip)
    }
}
