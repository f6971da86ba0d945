//! Short ways to write input frames.

use serde_json::{Value, json};

pub trait FrameBuilder {
    fn at(self, seconds: f64) -> Self;
    /// Adds properties.
    fn with(self, properties: Value) -> Self;
}

impl FrameBuilder for Value {
    fn at(mut self, seconds: f64) -> Self {
        self["timestamp"] = seconds.into();
        self
    }

    fn with(mut self, properties: Value) -> Self {
        for (key, value) in properties.as_object().expect("properties are a mapping") {
            self["properties"][key] = value.clone();
        }
        self
    }
}

/// `kind` is the type without its `HIF`.
pub fn context(kind: &str, properties: Value) -> Value {
    json!({"type": format!("{kind}HIF"), "properties": properties})
}

pub fn request(kind: &str, id: &str, properties: Value) -> Value {
    json!({"type": format!("{kind}HIF"), "id": id, "properties": properties})
}

pub fn say(id: &str, text: &str) -> Value {
    request("StyledSpeech", id, json!({"text": text}))
}

pub fn gesture(id: &str, name: &str) -> Value {
    request("StyledGesture", id, json!({"gesture": name}))
}

pub fn look(id: &str, target: impl Into<Value>) -> Value {
    request("StyledGaze", id, json!({"target": target.into()}))
}

pub fn approach(id: &str, target: &str) -> Value {
    request("StyledMotion", id, json!({"target": target}))
}

pub fn drive(id: &str, goal: impl Into<Value>) -> Value {
    request("SocialNavigation", id, json!({"goal": goal.into()}))
}

pub fn behavior(id: &str, parts: Value) -> Value {
    request("StyledBehavior", id, parts)
}

pub fn primitive(id: &str, properties: Value) -> Value {
    request("PrimitiveAction", id, properties)
}

/// Moves to a pose in a second, holds it for a second, and returns.
pub fn pose(id: &str, pose: Value) -> Value {
    primitive(id, json!({"action": "move", "keys": [{"at": 1, "pose": pose}], "hold": 1, "release": 1}))
}

pub fn react(id: &str, action: &str) -> Value {
    request("ReactiveAction", id, json!({"action": action}))
}

pub fn warn(id: &str, text: &str) -> Value {
    request("EmergencyAction", id, json!({"action": "warn", "text": text}))
}

pub fn bml(id: &str, content: &str) -> Value {
    composed(id, "MERGE", content)
}

pub fn composed(id: &str, composition: &str, content: &str) -> Value {
    let namespace = "http://www.bml-initiative.org/bml";
    let xml = format!(
        "<bml xmlns='{namespace}/bml-1.0' xmlns:ext='{namespace}/coreextensions-1.0' id='{id}' \
         composition='{composition}'>{content}</bml>"
    );
    context("BmlBlock", json!({"xml": xml}))
}

pub fn control(command: &str, id: &str) -> Value {
    context("Control", json!({"command": command, "request": id}))
}

pub fn person(id: &str, x: f64, y: f64) -> Value {
    context("PersonState", json!({"id": id, "x": x, "y": y}))
}

pub fn object(id: &str, position: [f64; 3]) -> Value {
    context("SceneState", json!({"objects": {id: position}}))
}

pub fn unavailable(names: &[&str]) -> Value {
    context("RobotState", json!({"unavailable": names}))
}

pub fn autonomy(level: &str) -> Value {
    context("AutonomyReduction", json!({"level": level}))
}

pub fn emergency_stop() -> Value {
    context("EmergencyStop", json!({}))
}

pub fn emergency_release() -> Value {
    context("EmergencyRelease", json!({}))
}
