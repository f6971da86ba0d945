//! The capability registry: what a body can do, beside moving its joints.

use comity_frame::Name;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// A capability that is left out is one that the body lacks. Motion follows from its joints and base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Capabilities {
    pub speech: Option<Speech>,
    pub sound: Option<Sound>,
    pub display: Option<Display>,
    pub lights: Option<Lights>,
    /// What its driver reports. Defaults to all.
    pub feedback: Vec<FeedbackKind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Speech {
    /// Such as `en`. With none listed, the driver is asked for any.
    pub languages: Vec<Name>,
    /// With none listed, the driver is asked for any.
    pub voices: Vec<Name>,
    /// Whether tone and mood can change its pitch.
    pub emotion: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sound {
    /// Whether it plays an app's WAV files, as well as earcons.
    pub recordings: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Display {
    pub faces: Vec<Name>,
    pub icons: Vec<Name>,
    pub text: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Lights {
    /// Lights of one colour are always told to be white.
    pub color: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FeedbackKind {
    /// It acknowledges a goal. Without this, silence is not taken for a fault.
    Started,
    Progress,
    Success,
    Failure,
    Interruption,
    /// It measures its joints. Without this, a body that does not move goes unnoticed.
    Position,
}

impl Default for Capabilities {
    fn default() -> Self {
        Self { speech: None, sound: None, display: None, lights: None, feedback: FeedbackKind::VARIANTS.to_vec() }
    }
}

impl Default for Speech {
    fn default() -> Self {
        Self { languages: Vec::new(), voices: Vec::new(), emotion: true }
    }
}

impl Default for Sound {
    fn default() -> Self {
        Self { recordings: true }
    }
}

impl Default for Display {
    fn default() -> Self {
        Self { faces: Vec::new(), icons: Vec::new(), text: true }
    }
}

impl Default for Lights {
    fn default() -> Self {
        Self { color: true }
    }
}

impl Capabilities {
    pub fn reports(&self, kind: FeedbackKind) -> bool {
        self.feedback.contains(&kind)
    }
}

impl Speech {
    /// `en` covers `en-GB`, and the other way round.
    pub fn speaks(&self, language: &str) -> bool {
        let stem = |tag: &str| tag.split(['-', '_']).next().unwrap_or_default().to_lowercase();
        self.languages.is_empty() || self.languages.iter().any(|known| stem(known) == stem(language))
    }
}
