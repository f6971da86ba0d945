//! A BML 1.0 block, read into plain values. Its timing is solved by the scheduler, as a frame's is.

mod behaviour;
mod parse;

use crate::output::BmlWarning;
use crate::request::{Hand, Influence, Repetitions};
use crate::{Name, Seconds, SyncRef, Text};

pub const NAMESPACE: &str = "http://www.bml-initiative.org/bml/bml-1.0";
/// The sync points that a behaviour's element carries as attributes.
pub const SYNC_ATTRIBUTES: &[&str] =
    &["start", "ready", "attackPeak", "strokeStart", "stroke", "strokeEnd", "relax", "end"];

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub id: Option<Name>,
    pub character: Option<Name>,
    pub composition: Composition,
    pub behaviours: Vec<Behaviour>,
    /// A sync attribute is here too, as the constraint that it stands for.
    pub constraints: Vec<Constraint>,
    /// What was ignored with no behaviour dropped.
    pub warnings: Vec<(BmlWarning, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum Composition {
    Merge,
    Append,
    Replace,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    pub id: Name,
    /// Its element's name, such as `gazeShift`.
    pub element: Name,
    pub required: bool,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Each mark comes with its offset in the text, in bytes.
    Speech {
        text: Text,
        marks: Vec<(Name, usize)>,
    },
    /// A gesture, head movement or pointing.
    Gesture {
        lexeme: Name,
        amount: Option<f64>,
        hand: Option<Hand>,
        repetitions: Option<Repetitions>,
        target: Option<Name>,
    },
    /// Lexemes with their amounts. A shift changes the resting state.
    Face {
        lexemes: Vec<(Name, f64)>,
        shift: bool,
    },
    /// A stance, then any poses.
    Posture {
        lexemes: Vec<Name>,
        shift: bool,
    },
    /// The offset is in radians, to the left and upward.
    Gaze {
        target: Name,
        influence: Option<Influence>,
        offset: [f64; 2],
        shift: bool,
    },
    Locomotion {
        target: Name,
        runs: bool,
    },
    Wait(Option<Seconds>),
    /// Well-formed, but nothing that can be performed: it is dropped with this warning.
    Unsupported(BmlWarning, String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub subject: SyncRef,
    pub relation: Relation,
    pub reference: SyncRef,
    pub required: bool,
}

/// How a constraint's subject stands to its reference. Both bounds are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    At,
    Before,
    After,
}
