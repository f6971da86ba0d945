//! Reads each of BML's core behaviours from its element.

use std::f64::consts::FRAC_1_SQRT_2;

use serde::Deserialize;

use super::Kind;
use super::parse::Element;
use crate::document::Problem;
use crate::output::BmlWarning;
use crate::request::{Hand, Influence};
use crate::suggest::{excerpt, unknown};
use crate::{Name, Share, Text};

type Read = fn(Element<'_>) -> Result<Kind, Problem>;

const GAZE: &[&str] = &["target", "influence", "offsetAngle", "offsetDirection"];
const GESTURE: &[&str] = &["lexeme", "mode", "amount", "repetition", "target"];
const DEFAULT_AMOUNT: f64 = 0.5;

/// Each element with its own attributes.
const BEHAVIOURS: &[(&str, &[&str], Read)] = &[
    ("speech", &[], speech),
    ("gesture", GESTURE, |element| gesture(element, element.require("lexeme")?)),
    ("head", GESTURE, |element| gesture(element, element.require("lexeme")?)),
    ("pointing", &["target", "mode"], |element| {
        element.require::<Name>("target").and(gesture(element, "point".into()))
    }),
    ("headDirectionShift", &["target"], |element| gaze(element, Some(Influence::Head), true)),
    ("gaze", GAZE, |element| gaze(element, element.attribute("influence")?, false)),
    ("gazeShift", GAZE, |element| gaze(element, element.attribute("influence")?, true)),
    ("faceLexeme", &["lexeme", "amount"], |element| face(element, false)),
    ("face", &["lexeme", "amount"], |element| face(element, false)),
    ("faceShift", &["lexeme", "amount"], |element| face(element, true)),
    ("faceFacs", &["au", "side", "amount"], action_unit),
    ("posture", &[], |element| posture(element, false)),
    ("postureShift", &[], |element| posture(element, true)),
    ("locomotion", &["target", "manner"], locomotion),
    ("wait", &["duration", "max-wait"], |element| {
        Ok(Kind::Wait(element.number("duration")?.or(element.number("max-wait")?)))
    }),
];

/// The behaviour, and its own attributes if it is one that we know.
pub(super) fn read(element: Element<'_>) -> Result<(Kind, Option<&'static [&'static str]>), Problem> {
    if let Some(&(_, attributes, read)) = BEHAVIOURS.iter().find(|(name, ..)| element.is(name)) {
        return Ok((read(element)?, Some(attributes)));
    }
    let kind = if element.is_core() {
        let known = BEHAVIOURS.iter().map(|&(name, ..)| name);
        Kind::Unsupported(BmlWarning::BehaviorTypeNotSupported, unknown("behaviour", element.name(), known))
    } else {
        let detail = format!("<{}> is a custom behaviour", excerpt(element.name()));
        Kind::Unsupported(BmlWarning::CustomBehaviourNotSupported, detail)
    };
    Ok((kind, None))
}

/// A `description` in a richer language is passed over for the core `text`, as the standard allows.
fn speech(element: Element<'_>) -> Result<Kind, Problem> {
    let body = element.children().find(|child| child.is("text")).ok_or_else(|| element.fault("<text> is missing"))?;
    let (mut text, mut marks) = (String::new(), Vec::<(Name, usize)>::new());
    for node in body.0.descendants() {
        if node.is_element() && Element(node).is("sync") {
            let id: Name = Element(node).require("id")?;
            if marks.len() >= crate::limits::CONSTRAINTS || marks.iter().any(|(earlier, _)| *earlier == id) {
                return Err(Element(node).fault(format!("the id `{id}` is used twice, or there are too many marks")));
            }
            // A mark stands between words, even with no space around it.
            if text.ends_with(char::is_alphanumeric)
                && node.tail().is_some_and(|tail| tail.starts_with(char::is_alphanumeric))
            {
                text.push(' ');
            }
            marks.push((id, text.len()));
        }
        // Line breaks and indentation are the file's layout, not the speaker's pauses.
        for character in node.text().filter(|_| node.is_text()).unwrap_or_default().chars() {
            if !character.is_whitespace() {
                text.push(character);
            } else if !text.is_empty() && !text.ends_with(' ') {
                text.push(' ');
            }
        }
    }
    let text = Text::try_from(text.trim_end().to_owned()).map_err(|cause| element.fault(cause))?;
    Ok(Kind::Speech { text, marks })
}

fn gesture(element: Element<'_>, lexeme: Name) -> Result<Kind, Problem> {
    Ok(Kind::Gesture {
        lexeme,
        amount: element.number::<Share>("amount")?.map(|amount| amount.0),
        hand: element.attribute("mode")?,
        repetitions: element.number("repetition")?,
        target: element.attribute("target")?,
    })
}

#[derive(Deserialize)]
enum Direction {
    Right,
    Left,
    Up,
    Down,
    UpRight,
    UpLeft,
    DownLeft,
    DownRight,
    #[serde(alias = "Polar")]
    None,
}

crate::bounded!(Degrees, -180.0, 180.0, "degrees from -180 to 180");

fn gaze(element: Element<'_>, influence: Option<Influence>, shift: bool) -> Result<Kind, Problem> {
    let angle = element.number::<Degrees>("offsetAngle")?.map_or(0.0, |degrees| degrees.0.to_radians());
    let direction = match element.attribute("offsetDirection")?.unwrap_or(Direction::Right) {
        Direction::Right => [-1.0, 0.0],
        Direction::Left => [1.0, 0.0],
        Direction::Up => [0.0, 1.0],
        Direction::Down => [0.0, -1.0],
        Direction::UpRight => [-FRAC_1_SQRT_2, FRAC_1_SQRT_2],
        Direction::UpLeft => [FRAC_1_SQRT_2, FRAC_1_SQRT_2],
        Direction::DownLeft => [FRAC_1_SQRT_2, -FRAC_1_SQRT_2],
        Direction::DownRight => [-FRAC_1_SQRT_2, -FRAC_1_SQRT_2],
        Direction::None => [0.0, 0.0],
    };
    Ok(Kind::Gaze {
        target: element.require("target")?,
        influence,
        offset: direction.map(|share| share * angle),
        shift,
    })
}

fn amount(element: Element<'_>, default: f64) -> Result<f64, Problem> {
    Ok(element.number::<Share>("amount")?.map_or(default, |amount| amount.0))
}

fn face(element: Element<'_>, shift: bool) -> Result<Kind, Problem> {
    let whole = amount(element, DEFAULT_AMOUNT)?;
    let mut lexemes: Vec<_> = element.attribute("lexeme")?.map(|lexeme| (lexeme, whole)).into_iter().collect();
    for child in element.children().filter(|child| child.is("lexeme")) {
        lexemes.push((child.require("lexeme")?, amount(child, whole)?));
    }
    if lexemes.is_empty() && !shift {
        return Err(element.fault("`lexeme` is missing"));
    }
    Ok(Kind::Face { lexemes, shift })
}

/// The action units of the Facial Action Coding System that a face lexeme shows.
fn action_unit(element: Element<'_>) -> Result<Kind, Problem> {
    let unit: u32 = element.number("au")?.ok_or_else(|| element.fault("`au` is missing"))?;
    let side = element.attribute("side")?.unwrap_or(Hand::Both);
    let sided = |verb: &str, feature: &str| match side {
        Hand::Left => format!("{verb}_left_{feature}"),
        Hand::Right => format!("{verb}_right_{feature}"),
        Hand::Both => format!("{verb}_{feature}s"),
    };
    let lexeme = match unit {
        1 => "oblique_brows".into(),
        2 => sided("raise", "brow"),
        4 => sided("lower", "brow"),
        5 => "widen_eyes".into(),
        12 => sided("raise", "mouth_corner"),
        15 => sided("lower", "mouth_corner"),
        25 => "open_lips".into(),
        26 | 27 => "open_mouth".into(),
        43 | 45 => "close_eyes".into(),
        // An app can supply any other as a codebook entry.
        _ => format!("au{unit}"),
    };
    Ok(Kind::Face { lexemes: vec![(lexeme.as_str().into(), amount(element, DEFAULT_AMOUNT)?)], shift: false })
}

fn posture(element: Element<'_>, shift: bool) -> Result<Kind, Problem> {
    let stances = element.children().filter(|child| child.is("stance")).map(|stance| stance.require("type"));
    let poses = element.children().filter(|child| child.is("pose")).map(|pose| pose.require("lexeme"));
    let lexemes: Vec<Name> = stances.chain(poses).collect::<Result<_, _>>()?;
    if lexemes.is_empty() {
        return Err(element.fault("it needs a <stance> or a <pose>"));
    }
    Ok(Kind::Posture { lexemes, shift })
}

fn locomotion(element: Element<'_>) -> Result<Kind, Problem> {
    let runs = element.attribute::<String>("manner")?.is_some_and(|manner| manner.eq_ignore_ascii_case("run"));
    Ok(Kind::Locomotion { target: element.require("target")?, runs })
}
