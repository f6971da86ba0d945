//! Takes a frame from a client, within the limits, and at most once.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use comity_frame::primitive::Primitive;
use comity_frame::request::{Ask, PrimitiveAction};
use comity_frame::suggest::same_name;
use comity_frame::{Frame, Message, Name};
use governor::{DefaultDirectRateLimiter, Quota};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Api;
use super::refusal::{Code, Refusal, read_json};
use crate::hub::Hub;

const FRAMES_A_SECOND: NonZeroU32 = NonZeroU32::new(200).expect("not zero");
const BURST: NonZeroU32 = NonZeroU32::new(1000).expect("not zero");
/// A large frame counts as one more for each so many bytes.
const BYTES_A_FRAME: usize = 10_000;
const MOST_OPEN: usize = 2000;
const MOST_WARNINGS: usize = 5;

pub(super) struct Rate(DefaultDirectRateLimiter);

#[derive(Serialize, JsonSchema)]
pub(super) struct Receipt {
    /// The frame's own, or the one that it was given.
    id: Name,
    /// The frame is a request, and so has an ending to wait for.
    is_request: bool,
    /// This id had been seen, so nothing was done.
    repeated: bool,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Expiry {
    expires_at: Option<f64>,
}

impl Rate {
    pub(super) fn new() -> Self {
        Self(DefaultDirectRateLimiter::direct(Quota::per_second(FRAMES_A_SECOND).allow_burst(BURST)))
    }

    pub(super) fn charge(&self, bytes: usize) -> Result<(), Refusal> {
        match self.0.check_n(NonZeroU32::MIN.saturating_add((bytes / BYTES_A_FRAME) as u32)) {
            Ok(Ok(())) => Ok(()),
            _ => Err(Code::TooMany.because(format!("this is over {FRAMES_A_SECOND} frames a second"))),
        }
    }
}

pub(super) async fn post(
    State(api): State<Arc<Api>>,
    expiry: Result<Query<Expiry>, QueryRejection>,
    body: Body,
) -> Result<Json<Receipt>, Refusal> {
    let frame = read_json(body).await?;
    let expires_at = expiry.map_err(|error| Code::BadRequest.because(error.body_text()))?.expires_at;
    submit(&api.hub, &api.rate, frame, expires_at).map(Json)
}

pub(super) async fn stop(State(api): State<Arc<Api>>) -> Result<Json<Receipt>, Refusal> {
    emergency_stop(&api).map(Json)
}

pub(super) fn emergency_stop(api: &Api) -> Result<Receipt, Refusal> {
    submit(&api.hub, &api.rate, json!({"type": "EmergencyStopHIF"}), None)
}

pub(super) fn submit(hub: &Hub, rate: &Rate, mut written: Value, expires_at: Option<f64>) -> Result<Receipt, Refusal> {
    match &mut written {
        // Other systems stamp frames by clocks of their own.
        Value::Object(fields) => fields.retain(|key, _| !same_name(key, "timestamp")),
        Value::Array(_) => {
            return Err(Code::Unusable.because("expected one frame, found a list; send them one at a time"));
        }
        _ => {}
    }
    let (mut frame, warnings) = Frame::from_value(&written).map_err(|problem| Code::Unusable.because(problem))?;
    check_weight(&frame)?;
    let mut books = hub.books();
    if let Some((id, warnings)) =
        frame.id.clone().and_then(|id| books.ledger.answer(&id, &frame).map(|first| (id, first)))
    {
        return Ok(Receipt { id, is_request: frame.is_request(), repeated: true, warnings });
    }
    if !frame.is_emergency_stop() {
        if hub.is_stopping.load(Ordering::Relaxed) {
            return Err(Code::Stopping.because("the robot is shutting down"));
        }
        if let Some(late) = expires_at.map(|time| hub.uptime() - time).filter(|&late| late > 0.0) {
            return Err(Code::Expired.because(format!("it came {late:.1} s too late, and was not run")));
        }
        rate.charge(frame.json.len())?;
        if joins_the_queue(&frame) && books.ledger.open_count() >= MOST_OPEN {
            return Err(Code::TooMany.because(format!("{MOST_OPEN} requests are open already")));
        }
    }
    let works_once = (frame.is_emergency_stop() && frame.id.is_some())
        .then(|| "this id will not stop the robot a second time, so send an emergency stop with none".into());
    // A sense's stream of nameless frames cannot be repeated, so it is not remembered.
    let is_remembered = frame.id.is_some() || frame.is_request();
    let id = frame.id.clone().unwrap_or_else(|| books.ledger.unused_id(frame.is_request()));
    frame.id = Some(id.clone());
    if !hub.inbox.post(frame.clone()) {
        return Err(Code::TooMany.because("too many frames are waiting for the engine"));
    }
    let warnings: Vec<_> = warnings.iter().take(MOST_WARNINGS).map(ToString::to_string).chain(works_once).collect();
    if is_remembered {
        books.ledger.enter(&id, &frame, &warnings);
    }
    Ok(Receipt { id, is_request: frame.is_request(), repeated: false, warnings })
}

/// A frame is planned within one tick, so what would take many is refused. `comity perform` has higher limits.
fn check_weight(frame: &Frame) -> Result<(), Refusal> {
    let counts = match &frame.message {
        Message::SceneState(scene) => vec![("objects", scene.objects.len(), 1000)],
        Message::Request(request) if let Ask::Bml(block) = &request.ask => {
            vec![("behaviours", block.behaviours.len(), 100), ("constraints", block.constraints.len(), 1000)]
        }
        Message::Request(request)
            if let Ask::Primitive(PrimitiveAction::Known { primitive: Primitive::Move(motion), .. }) = &request.ask =>
        {
            vec![("keys", motion.keys.len(), 1000)]
        }
        _ => Vec::new(),
    };
    match counts.into_iter().find(|(_, count, most)| count > most) {
        Some((what, count, most)) => Err(Code::TooLarge
            .because(format!("a live frame has at most {most} {what}, and this has {count}; split it up"))),
        None => Ok(()),
    }
}

/// A full queue must not keep out a warning, or the `stop` that would empty it.
fn joins_the_queue(frame: &Frame) -> bool {
    let Message::Request(request) = &frame.message else { return false };
    match &request.ask {
        Ask::Emergency(_) => false,
        Ask::Reactive(reflex) => !same_name(&reflex.action, "stop"),
        _ => true,
    }
}
