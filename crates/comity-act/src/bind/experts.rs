//! The seven experts that binding consults. Each can be replaced without touching the others.

use comity_body::codebook::{Entry, Realization};
use comity_frame::request::Hand;
use comity_frame::{Channels, Name};

use super::Situation;
use crate::Obstacle;
use crate::action::Action;
use crate::intent::{DriveWant, EntryWant, GazeWant, SpeechWant, Want};

pub struct Experts {
    pub capability: Box<dyn CapabilityExpert>,
    pub codebook: Box<dyn CodebookExpert>,
    pub speech: Box<dyn SpeechExpert>,
    pub motion: Box<dyn MotionExpert>,
    pub gesture: Box<dyn GestureExpert>,
    pub compatibility: Box<dyn CompatibilityExpert>,
    pub fallback: Box<dyn FallbackExpert>,
}

/// Comity's own expert for each of the seven.
#[derive(Clone, Copy, Debug)]
pub struct Standard;

/// Which channels can be used now.
pub trait CapabilityExpert: Send {
    fn usable(&self, situation: &Situation<'_>) -> Channels;
    /// Why one of these channels cannot be used.
    fn obstacle(&self, channels: Channels, situation: &Situation<'_>) -> Option<Obstacle>;
}

/// What a name means.
pub trait CodebookExpert: Send {
    fn entry<'a>(&self, name: &str, situation: &Situation<'a>) -> Result<(&'a Name, &'a Entry), Obstacle>;
}

/// How a text is said, or shown.
pub trait SpeechExpert: Send {
    fn speak(&self, want: &SpeechWant, situation: &Situation<'_>) -> Result<Action, Obstacle>;
    fn show(&self, want: &SpeechWant, situation: &Situation<'_>) -> Result<Action, Obstacle>;
}

/// How the base gets somewhere.
pub trait MotionExpert: Send {
    fn drive(&self, want: &DriveWant, situation: &Situation<'_>) -> Result<Action, Obstacle>;
}

/// How the joints show a realization, or look at something.
pub trait GestureExpert: Send {
    /// The action that carries the entry's sync points, then any that go along with it.
    fn perform(&self, choice: &Choice<'_>, situation: &Situation<'_>) -> Result<Vec<Action>, Obstacle>;
    /// Using only the `usable` channels.
    fn look(&self, want: &GazeWant, usable: Channels, situation: &Situation<'_>) -> Result<Action, Obstacle>;
}

/// Whether a realization suits this body now.
pub trait CompatibilityExpert: Send {
    /// The channels that it needs.
    fn check(
        &self,
        entry: &Entry,
        realization: &Realization,
        hand: Hand,
        situation: &Situation<'_>,
    ) -> Result<Channels, Obstacle>;
}

/// What to try when a want cannot be met.
pub trait FallbackExpert: Send {
    fn instead(&self, want: &Want, obstacle: &Obstacle, situation: &Situation<'_>) -> Option<Want>;
}

/// A realization that passed the compatibility expert.
pub struct Choice<'a> {
    pub want: &'a EntryWant,
    pub entry: &'a Entry,
    pub realization: &'a Realization,
    pub hand: Hand,
    pub needs: Channels,
}

impl Default for Experts {
    fn default() -> Self {
        Self {
            capability: Box::new(Standard),
            codebook: Box::new(Standard),
            speech: Box::new(Standard),
            motion: Box::new(Standard),
            gesture: Box::new(Standard),
            compatibility: Box::new(Standard),
            fallback: Box::new(Standard),
        }
    }
}
