//! The built-in English voice: checks an utterance, runs Flite and lays its phrases on one timeline.

use std::fmt;
use std::sync::Arc;

use comity_frame::audio::{AudioTiming, Utterance, written_words};
use flite_rs::VoiceParams;
use flite_rs::language::Language;

use crate::lip_sync::LipSync;
use crate::phrase::{Phrase, phrases};
use crate::respell::{is_foreign_letter, is_letter};
use crate::sentence::sentences;
use crate::{Audio, sample_count, seconds};

const VOICE_NAME: &str = "kal";
/// Numbers take many times longer to say than words of their length, so a limit on text is not enough.
const LONGEST_MINUTES: f64 = 45.0;

/// Speaks English with Flite's 16 kHz diphone voice, which is compiled in.
pub struct Voice {
    language: Arc<Language>,
    diphones: flite_rs::Voice,
}

/// Why an utterance cannot be spoken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VoiceError {
    /// The utterance asks for a language other than English.
    #[error("the built-in voice speaks only English, not \"{0}\"")]
    UnsupportedLanguage(String),
    /// Most of the text's letters are not Latin.
    #[error("the built-in voice speaks only English, and this text is mostly in a non-Latin script")]
    UnsupportedScript,
    /// The utterance asks for a voice other than the built-in one.
    #[error("there is no voice called \"{0}\"; the built-in voice is \"{VOICE_NAME}\"")]
    UnknownVoice(String),
    /// The text is empty, or only punctuation and emoji.
    #[error("the text has no words to say")]
    NothingToSay,
    /// Said aloud, the text goes on for too long.
    #[error("the text takes over {LONGEST_MINUTES} minutes to say; split it up")]
    TooLong,
}

impl Voice {
    pub fn new() -> Self {
        let diphones = flite_rs::Voice::parse(flite_rs::KAL16_VOICE_DATA).expect("the compiled-in voice is valid");
        Self { language: flite_rs::Engine::new().language(), diphones }
    }

    /// `rate` is held between 0.5 and 2.5, `pitch` between 0.6 and 2, and `pitch_range` between 0 and 3.
    ///
    /// A word that makes no sound takes the time of the next one, or the duration if it has none after it.
    pub fn speak(&self, utterance: &Utterance) -> Result<Audio, VoiceError> {
        check(utterance)?;
        let rate = factor(utterance.rate, 0.5, 2.5);
        let params = self.params(rate, factor(utterance.pitch, 0.6, 2.0), factor(utterance.pitch_range, 0.0, 3.0));
        // Pauses follow the rate only a little, so that a sentence's end is never mistaken for a comma.
        let clause_pause = sample_count((0.16 / rate).min(0.2));
        let sentence_pause = sample_count((0.39 / rate).clamp(0.36, 0.43));

        let mut timeline = Timeline::default();
        let mut pause = 0;
        for sentence in sentences(&utterance.text) {
            let analysis = flite_rs::pipeline::analyse(&self.language, &sentence.tokens, &params);
            let samples = flite_rs::voice::synthesise(&self.diphones, &analysis, &params).samples;
            for phrase in phrases(&analysis, &sentence.words, samples) {
                timeline.append(pause, &phrase);
                pause = clause_pause;
            }
            if seconds(timeline.samples.len()) > LONGEST_MINUTES * 60.0 {
                return Err(VoiceError::TooLong);
            }
            if !sentence.continues {
                pause = sentence_pause;
            }
        }
        timeline.finish(written_words(&utterance.text).count())
    }

    fn params(&self, rate: f64, pitch: f64, pitch_range: f64) -> VoiceParams {
        let natural = self.diphones.params();
        VoiceParams {
            duration_stretch: natural.duration_stretch / rate as f32,
            f0_shift: pitch as f32,
            // The spread is in hertz, so it grows with the pitch to keep the same tune.
            int_f0_target_stddev: natural.int_f0_target_stddev * (pitch * pitch_range) as f32,
            ..natural
        }
    }
}

impl Default for Voice {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Voice").field(&VOICE_NAME).finish()
    }
}

fn check(utterance: &Utterance) -> Result<(), VoiceError> {
    let is_english = |tag: &str| tag.split(['-', '_']).next().is_some_and(|code| code.eq_ignore_ascii_case("en"));
    if let Some(language) = utterance.language.as_deref().filter(|tag| !is_english(tag)) {
        return Err(VoiceError::UnsupportedLanguage(language.into()));
    }
    if let Some(voice) = utterance.voice.as_deref().filter(|&name| name != VOICE_NAME) {
        return Err(VoiceError::UnknownVoice(voice.into()));
    }
    let count = |test: fn(char) -> bool| utterance.text.chars().filter(|&c| test(c)).count();
    if 2 * count(is_foreign_letter) > count(is_letter) {
        return Err(VoiceError::UnsupportedScript);
    }
    Ok(())
}

fn factor(value: f64, least: f64, most: f64) -> f64 {
    if value.is_nan() { 1.0 } else { value.clamp(least, most) }
}

#[derive(Default)]
struct Timeline {
    samples: Vec<i16>,
    /// The sample after the last audible one.
    audible_end: usize,
    words: Vec<f64>,
    lips: LipSync,
}

impl Timeline {
    /// `pause` runs from audible sound to audible sound, and is not put before the first phrase.
    fn append(&mut self, pause: usize, phrase: &Phrase) {
        let end = self.samples.len();
        if end > 0 {
            let start = (self.audible_end + pause).saturating_sub(phrase.audible.start).max(end);
            self.samples.resize(start, 0);
            self.lips.add_pause(end..start);
        }
        let start = self.samples.len();
        for (word, onset) in phrase.onsets() {
            // Any silent words before this one get the same time.
            if word >= self.words.len() {
                self.words.resize(word + 1, seconds(start + onset));
            }
        }
        self.lips.add_phrase(phrase, start);
        self.samples.extend_from_slice(&phrase.samples);
        self.audible_end = start + phrase.audible.end;
    }

    fn finish(mut self, word_count: usize) -> Result<Audio, VoiceError> {
        if self.samples.is_empty() {
            return Err(VoiceError::NothingToSay);
        }
        let duration = seconds(self.samples.len());
        self.words.resize(word_count, duration);
        let timing = AudioTiming { duration, words: self.words, visemes: self.lips.finish(duration) };
        Ok(Audio { samples: self.samples, timing })
    }
}
