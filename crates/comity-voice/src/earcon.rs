//! Synthesises the built-in earcons from a table of notes.

use std::f64::consts::{PI, TAU};

use crate::{Audio, FULL_SCALE, SAMPLE_RATE, sample_count, seconds};

/// As a share of full scale. Steady tones sound louder than speech with the same peak.
const PEAK: f64 = 0.45;
/// In seconds: long enough not to click.
const ATTACK: f64 = 0.008;
const RELEASE: f64 = 0.04;

/// The sound for one of [`comity_frame::audio::EARCONS`], or `None` for any other name.
pub fn earcon(name: &str) -> Option<Audio> {
    let (_, timbre, notes) = TUNES.iter().find(|(known, ..)| *known == name)?;
    let mut mix = Vec::new();
    for note in *notes {
        note.add_to(&mut mix, timbre);
    }
    let peak = mix.iter().fold(0.0, |peak: f64, level| peak.max(level.abs()));
    Some(Audio::wordless(mix.iter().map(|level| (level / peak * PEAK * FULL_SCALE) as i16).collect()))
}

struct Timbre {
    /// The level of each harmonic, from the fundamental up.
    harmonics: &'static [f64],
    /// How far the level falls over a note, in nepers.
    decay: f64,
    /// In semitones.
    vibrato_depth: f64,
    vibrato_hertz: f64,
}

const CHIME: Timbre =
    Timbre { harmonics: &[1.0, 0.35, 0.12, 0.05], decay: 2.2, vibrato_depth: 0.0, vibrato_hertz: 0.0 };
const WOOD: Timbre = Timbre { harmonics: &[1.0, 0.1, 0.25], decay: 5.0, ..CHIME };
const FLUTE: Timbre = Timbre { harmonics: &[1.0, 0.25, 0.08], decay: 0.9, vibrato_depth: 0.12, vibrato_hertz: 5.5 };
const REED: Timbre = Timbre { harmonics: &[1.0, 0.3, 0.5, 0.15, 0.2], decay: 0.5, ..CHIME };
const GROWL: Timbre =
    Timbre { harmonics: &[1.0, 0.8, 0.7, 0.5, 0.4, 0.3], vibrato_depth: 0.9, vibrato_hertz: 32.0, ..REED };
const SHIVER: Timbre = Timbre { vibrato_depth: 0.8, vibrato_hertz: 14.0, ..FLUTE };
const QUEASY: Timbre = Timbre { vibrato_depth: 1.1, vibrato_hertz: 8.0, ..REED };

/// Start and length in seconds, then the pitches it glides from and to, as MIDI note numbers (72 is 523 Hz).
struct Note(f64, f64, u8, u8);

/// As in speech, a rise greets or asks and a fall closes or regrets. A small speaker plays little below note 55.
#[rustfmt::skip]
const TUNES: &[(&str, Timbre, &[Note])] = &[
    ("hello",     FLUTE,  &[Note(0.0, 0.15, 72, 74), Note(0.14, 0.30, 81, 79)]),
    ("happy",     CHIME,  &[Note(0.0, 0.14, 72, 72), Note(0.09, 0.14, 76, 76), Note(0.18, 0.14, 79, 79), Note(0.27, 0.30, 84, 84)]),
    ("uncertain", FLUTE,  &[Note(0.0, 0.20, 71, 69), Note(0.24, 0.32, 68, 74)]),
    ("attention", CHIME,  &[Note(0.0, 0.16, 81, 81), Note(0.16, 0.16, 81, 81), Note(0.32, 0.30, 86, 86)]),
    ("sorry",     FLUTE,  &[Note(0.0, 0.22, 72, 71), Note(0.22, 0.38, 69, 68)]),
    ("ok",        CHIME,  &[Note(0.0, 0.09, 76, 76), Note(0.07, 0.13, 81, 81)]),
    ("no",        REED,   &[Note(0.0, 0.13, 64, 63), Note(0.18, 0.20, 60, 58)]),
    ("follow",    FLUTE,  &[Note(0.0, 0.16, 72, 79), Note(0.21, 0.16, 72, 79), Note(0.42, 0.22, 74, 81)]),
    ("thinking",  WOOD,   &[Note(0.0, 0.20, 69, 69), Note(0.20, 0.20, 72, 72), Note(0.40, 0.20, 69, 69), Note(0.60, 0.24, 74, 74)]),
    ("warning",   REED,   &[Note(0.0, 0.17, 81, 81), Note(0.18, 0.17, 75, 75), Note(0.36, 0.17, 81, 81), Note(0.54, 0.20, 75, 75)]),
    ("tick",      WOOD,   &[Note(0.0, 0.15, 86, 86)]),
    ("there",     CHIME,  &[Note(0.0, 0.12, 72, 79), Note(0.14, 0.36, 84, 84), Note(0.14, 0.36, 79, 79)]),
    ("sleep",     FLUTE,  &[Note(0.0, 0.24, 72, 72), Note(0.22, 0.26, 67, 67), Note(0.46, 0.42, 64, 60)]),
    ("wake",      FLUTE,  &[Note(0.0, 0.32, 60, 67), Note(0.30, 0.16, 72, 72), Note(0.44, 0.28, 76, 76)]),
    ("sad",       FLUTE,  &[Note(0.0, 0.30, 68, 67), Note(0.30, 0.55, 66, 60)]),
    ("angry",     GROWL,  &[Note(0.0, 0.15, 56, 58), Note(0.18, 0.34, 58, 53)]),
    ("afraid",    SHIVER, &[Note(0.0, 0.20, 81, 85), Note(0.22, 0.40, 86, 80)]),
    ("surprised", FLUTE,  &[Note(0.0, 0.18, 67, 88), Note(0.16, 0.16, 88, 89)]),
    ("disgusted", QUEASY, &[Note(0.0, 0.55, 66, 55)]),
];

impl Note {
    fn add_to(&self, mix: &mut Vec<f64>, timbre: &Timbre) {
        let Note(start, length, from, to) = *self;
        let (first, count) = (sample_count(start), sample_count(length));
        mix.resize(mix.len().max(first + count), 0.0);
        let mut phase = 0.0;
        for (index, level) in mix[first..first + count].iter_mut().enumerate() {
            let time = seconds(index);
            let glide = (f64::from(to) - f64::from(from)) * ease(time / length);
            let vibrato = timbre.vibrato_depth * libm::sin(TAU * timbre.vibrato_hertz * time);
            let hertz = 440.0 * libm::exp2((f64::from(from) + glide + vibrato - 69.0) / 12.0);
            phase += TAU * hertz / f64::from(SAMPLE_RATE);
            let wave: f64 =
                timbre.harmonics.iter().zip(1..).map(|(share, n)| share * libm::sin(f64::from(n) * phase)).sum();
            let envelope = ease(time / ATTACK) * ease((length - time) / RELEASE);
            *level += wave * envelope * libm::exp(-timbre.decay * time / length);
        }
    }
}

/// From 0 to 1 with no corner at either end.
fn ease(progress: f64) -> f64 {
    0.5 - 0.5 * libm::cos(PI * progress.clamp(0.0, 1.0))
}
