//! Everything a speaker plays: the built-in voice, earcons and WAV files.
//!
//! There is no clock, I/O or thread here, and the same input gives the same samples on every platform.

mod earcon;
mod lip_sync;
mod phrase;
mod resample;
mod respell;
mod sentence;
mod voice;
mod wav;

use comity_frame::audio::AudioTiming;

pub use earcon::earcon;
pub use voice::{Voice, VoiceError};
pub use wav::{WavError, decode_wav};

/// Samples a second, for all audio that this crate returns.
pub const SAMPLE_RATE: u32 = 16_000;

/// Mono sound at [`SAMPLE_RATE`], and when its parts are heard.
#[derive(Clone, Debug, PartialEq)]
pub struct Audio {
    pub samples: Vec<i16>,
    pub timing: AudioTiming,
}

impl Audio {
    fn wordless(samples: Vec<i16>) -> Self {
        let timing = AudioTiming { duration: seconds(samples.len()), ..AudioTiming::default() };
        Self { samples, timing }
    }
}

const FULL_SCALE: f64 = i16::MAX as f64;

fn seconds(samples: usize) -> f64 {
    samples as f64 / f64::from(SAMPLE_RATE)
}

const fn sample_count(seconds: f64) -> usize {
    (seconds * SAMPLE_RATE as f64 + 0.5) as usize
}
