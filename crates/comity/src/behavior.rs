//! Builds a request of several parts, with its scheduling options.

use std::time::Duration;

use serde_json::{Value, json};

use crate::Action;

/// Speech, a gesture, an expression and a look, performed together. Give it to [`Robot::send`](crate::Robot::send).
///
/// ```
/// use comity::{Behavior, Priority, Value};
///
/// let greeting = Behavior::new().say("Hello, Ada").gesture("wave_hello").look_at("ada").priority(Priority::Reactive);
///
/// // As JSON it takes any other property.
/// let mut frame = Value::from(greeting);
/// frame["properties"]["speech"]["tempo"] = "slow".into();
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use = "a behaviour does nothing until it is sent"]
pub struct Behavior {
    properties: Value,
}

/// What to look at: a person's or object's id, or `[x, y, z]` in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Target(pub(crate) Value);

/// A stronger request takes the channels that it needs from a weaker one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// Gives way to everything.
    Idle,
    /// The default.
    Normal,
    /// For reflexes.
    Reactive,
    /// For a person who controls the robot.
    Operator,
}

impl Behavior {
    /// One with no parts yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Speaks plain text.
    pub fn say(mut self, text: &str) -> Self {
        self.properties["speech"]["text"] = text.into();
        self
    }

    /// The speech's tone, such as `polite` or `urgent`.
    pub fn tone(mut self, tone: &str) -> Self {
        self.properties["speech"]["tone"] = tone.into();
        self
    }

    /// Plays an entry of the codebook, such as `wave_hello`.
    pub fn gesture(mut self, name: &str) -> Self {
        self.properties["gesture"]["type"] = name.into();
        self
    }

    /// Makes the gesture's stroke fall on a word of the speech.
    pub fn peak_on(mut self, word: &str) -> Self {
        self.properties["gesture"]["peak_on"] = word.into();
        self
    }

    /// Shows an expression, such as `joy`.
    pub fn express(mut self, name: &str) -> Self {
        self.properties["expression"]["type"] = name.into();
        self
    }

    /// Looks at a target, which is also who is addressed and what a gesture points at.
    pub fn look_at(mut self, target: impl Into<Target>) -> Self {
        self.properties["target"] = target.into().0;
        self.properties["gaze"] = json!({});
        self
    }

    /// Sets its priority.
    pub fn priority(mut self, priority: Priority) -> Self {
        self.properties["priority"] = json!(match priority {
            Priority::Idle => "idle",
            Priority::Normal => "normal",
            Priority::Reactive => "reactive",
            Priority::Operator => "operator",
        });
        self
    }

    /// Has the robot end it this long after its arrival, waiting included.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.properties["timeout"] = timeout.as_secs_f64().into();
        self
    }

    /// Starts only once that action has ended. Call it again to wait for several.
    pub fn after(mut self, earlier: &Action) -> Self {
        match &mut self.properties["after"] {
            Value::Array(ids) => ids.push(earlier.id().into()),
            none => *none = json!([earlier.id()]),
        }
        self
    }
}

impl From<Behavior> for Value {
    fn from(Behavior { properties }: Behavior) -> Self {
        json!({"type": "StyledBehaviorHIF", "properties": if properties.is_null() { json!({}) } else { properties }})
    }
}

impl From<&str> for Target {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl From<String> for Target {
    fn from(id: String) -> Self {
        Self(id.into())
    }
}

impl From<[f64; 3]> for Target {
    fn from(position: [f64; 3]) -> Self {
        Self(json!(position))
    }
}
