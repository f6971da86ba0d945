//! Writes a seeded script that uses every kind of frame, with no regard for sense.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::*;

const ENTRIES: &str = "wave_hello show_happiness show_uncertainty ask_attention apologize acknowledge invite_follow \
    show_thinking warn_gently nod shake tilt beat point bow handshake sleep wake blink joy fear surprise sitting moonwalk";
const FACES: &str = "joy sadness anger fear surprise disgust raise_brows open_mouth close_eyes";
const TARGETS: &str = "ada ada bob bob door door cup nobody";
const POINTS: &str = "start start ready stroke relax end end";
const PARTS: &str = "speech gaze gesture expression motion";
const TEXTS: [&str; 4] = ["Hello there.", "Hello, in 1999 it was there.", "Hello.", "..."];

pub struct Script {
    random: ChaCha8Rng,
    requests: u32,
}

impl Script {
    pub fn new(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), requests: 0 }
    }

    pub fn frames(&mut self, count: usize) -> Vec<Value> {
        let mut frames = vec![
            person("ada", 1.5, 0.8),
            person("bob", -1.0, -1.5),
            object("door", [2.0, -1.0, 1.0]),
            object("cup", [0.3, 0.1, 0.9]),
        ];
        let mut now = 0.0;
        for _ in 0..count {
            let longest = [0.0, 0.1, 0.6, 2.0][self.below(4) as usize];
            now += self.between(0.0, longest);
            let frame = match self.below(10) {
                0..6 => self.request(),
                6..8 => self.control(),
                _ => self.context(),
            };
            if frame["properties"]["action"] == "stop" || kind(&frame) == "EmergencyStop" {
                frames.push(emergency_release().at(now + self.between(0.01, 1.0)));
            }
            frames.push(frame.at(now));
        }
        frames
    }

    pub fn faults(&mut self) -> Value {
        let from = self.between(0.0, 8.0);
        let span = [from, from + self.between(0.1, 3.0)];
        // After a blind spell the commands jump to the measured pose, so that one is not joined to a servo's fault.
        let mut faults = match self.below(6) {
            0 => json!({"blind": span}),
            1 => json!({"servo_lag": self.between(0.0, 0.3)}),
            2 => json!({"stuck": [self.pick("head base arms face legs")]}),
            _ => json!({}),
        };
        let others = [
            ("synthesis_delay", json!(self.between(0.0, 2.0))),
            ("output_buffer", json!(self.between(0.0, 0.5))),
            ("hidden_buffer", json!(self.between(0.0, 0.5))),
            ("acknowledge_delay", json!(self.between(0.0, 0.5))),
            ("underrun", json!(span)),
            ("failed_goals", json!(self.below(6))),
            ("ignored_goals", json!(self.below(4))),
        ];
        for (name, value) in others {
            if self.chance(0.2) {
                faults[name] = value;
            }
        }
        faults
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.random.random_bool(share)
    }

    fn below(&mut self, count: u32) -> u32 {
        self.random.random_range(0..count)
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        (self.random.random_range(least..=most) * 100.0).round() / 100.0
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        let words: Vec<_> = words.split_whitespace().collect();
        words[self.below(words.len() as u32) as usize]
    }

    fn text(&mut self) -> &'static str {
        TEXTS[self.below(10) as usize / 3]
    }

    fn recent(&mut self) -> String {
        format!("r{}", self.requests.saturating_sub(self.below(4)))
    }

    /// Keeps each property with this chance.
    fn some(&mut self, share: f64, mut properties: Value) -> Value {
        properties.as_object_mut().expect("properties are a mapping").retain(|_, _| self.chance(share));
        properties
    }

    fn request(&mut self) -> Value {
        let id = &format!("r{}", self.requests + 1);
        let (target, duration) = (self.pick(TARGETS), self.between(0.0, 3.0));
        let frame = match self.below(20) {
            0..2 => say(id, self.text()),
            2..6 => {
                let style = json!({"target": target, "duration": duration, "intensity": self.between(0.0, 1.0),
                    "hand": self.pick("left right both"), "repetitions": 1 + self.below(3)});
                gesture(id, self.pick(ENTRIES)).with(self.some(0.3, style))
            }
            6..8 => {
                let style =
                    json!({"duration": duration, "pattern": "glance", "influence": self.pick("eyes head whole")});
                look(id, target).with(self.some(0.4, style))
            }
            8 => approach(id, target).with(self.some(0.4, json!({"speed": "fast", "approach_angle": "left"}))),
            9 => drive(id, [self.between(-1.5, 1.5), self.between(-1.5, 1.5), self.between(-3.0, 3.0)]),
            10..13 => self.behavior(id),
            13..16 => self.block(id),
            16 => self.primitive(id),
            17..19 => {
                let actions =
                    "stop pause_speech resume_speech lower_volume turn_toward_speaker avoid_obstacle fear nod";
                react(id, self.pick(actions)).with(self.some(0.6, json!({"duration": duration})))
            }
            _ if self.chance(0.7) => warn(id, "Stand back."),
            _ => request("EmergencyAction", id, json!({"action": "stop"})),
        };
        let options = json!({"timeout": self.between(0.0, 4.0), "on_preempt": "end", "after": [self.recent()],
            "wait_until": {"driving": false}, "non_intrusive": true});
        let priority = json!({"priority": self.pick("idle reactive operator")});
        self.requests += 1;
        frame.with(self.some(0.1, options)).with(self.some(0.4, priority))
    }

    fn behavior(&mut self, id: &str) -> Value {
        let parts = json!({
            "speech": {"text": self.text()},
            "gaze": {"pattern": self.pick("steady steady brief_before_speech")},
            "expression": {"type": self.pick(FACES)},
            "motion": {"speed": "fast"},
        });
        let mut parts = self.some(0.55, parts);
        parts["gesture"] = json!({"type": self.pick(ENTRIES)});
        let (part, other) = (self.pick(PARTS), self.pick(PARTS));
        match self.below(4) {
            0 if parts["speech"].is_object() => parts["gesture"]["peak_on"] = self.pick("Hello there").into(),
            1 if parts[part].is_object() => parts[part]["start"] = format!("{other}:{}", self.pick(POINTS)).into(),
            2 if parts[part].is_object() && part != "gesture" => parts["sequence"] = json!([part, "gesture"]),
            _ => {}
        }
        behavior(id, parts).with(json!({"target": self.pick(TARGETS)}))
    }

    fn block(&mut self, id: &str) -> Value {
        let (count, mut content) = (self.below(5), String::new());
        for index in 0..count {
            let pins: String = ["start", "end"].map(|point| self.pin(point, count)).concat();
            let (own, target) = (format!("id='b{index}' {pins}"), self.pick(TARGETS));
            let element = match self.below(11) {
                0..2 => format!("<speech {own}><text>Hello <sync id='stroke'/>there.</text></speech>"),
                2..4 => format!("<gesture {own} lexeme='{}' {}/>", self.pick(ENTRIES), self.pin("stroke", count)),
                4 => format!("<head {own} lexeme='NOD' repetition='2'/>"),
                5..7 => format!("<{} {own} target='{target}'/>", self.pick("gaze gazeShift pointing")),
                7 => format!("<{} {own} lexeme='{}'/>", self.pick("faceLexeme faceShift"), self.pick(FACES)),
                8 => {
                    let (tag, stance) = (self.pick("posture postureShift"), self.pick("SITTING STANDING LYING"));
                    format!("<{tag} {own}><stance type='{stance}'/></{tag}>")
                }
                9 => format!("<locomotion {own} target='{target}'/>"),
                _ => format!("<wait {own} duration='0.7'/>"),
            };
            content += &if self.chance(0.1) { format!("<required>{element}</required>") } else { element };
        }
        composed(id, self.pick("MERGE MERGE APPEND REPLACE"), &content)
    }

    fn pin(&mut self, point: &str, behaviours: u32) -> String {
        let other = format!("b{}:{}", self.below(behaviours), self.pick(POINTS));
        match self.below(14) {
            0 => format!("{point}='{}' ", self.between(0.0, 4.0)),
            1..3 => format!("{point}='{other}{:+}' ", self.between(-0.5, 1.0)),
            3 => format!("{point}='{}:{other}' ", self.recent()),
            _ => String::new(),
        }
    }

    fn primitive(&mut self, id: &str) -> Value {
        let role = self.pick("head.pitch neck.pitch head.yaw arm.*.elbow arm.*.shoulder_yaw base.yaw leg.*.knee");
        let keys = json!([{"at": self.between(0.01, 1.0), "pose": {role: self.between(-3.0, 3.0)}}]);
        let properties = match self.below(8) {
            0..3 => json!({"action": "move", "keys": keys, "hold": 1}),
            3 => json!({"action": "sound", "name": self.pick("ok hello gong")}),
            4 => json!({"action": "lights", "color": "red"}),
            5 => json!({"action": "screen", "text": "Hello"}),
            6 => json!({"action": "set_autonomy", "level": self.pick("full full stationary")}),
            _ => json!({"action": "query_capabilities"}),
        };
        primitive(id, properties)
    }

    fn control(&mut self) -> Value {
        control(self.pick("cancel cancel pause resume resume"), &self.recent())
    }

    fn context(&mut self) -> Value {
        let who = self.pick("ada bob");
        match self.below(12) {
            0..3 => {
                let sighting = json!({"valid_for": self.between(0.0, 3.0), "frame_id": "base"});
                person(who, self.between(-2.0, 2.0), self.between(-2.0, 2.0)).with(self.some(0.3, sighting))
            }
            3..5 => unavailable(&[self.pick("speaker head base arms screen lights jaw")]),
            5 => unavailable(&[]).with(json!({"battery": self.between(0.0, 1.0)})),
            6..9 => autonomy(self.pick("full full full stationary still silent")),
            9 => context("Affect", json!({"pleasure": self.between(-1.0, 1.0), "arousal": self.between(-1.0, 1.0)})),
            10 => context("Text", json!({"text": "Hi", "speaker": who})),
            _ => emergency_stop(),
        }
    }
}
