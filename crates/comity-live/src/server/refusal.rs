//! Why the API says no, and the reading of a request's body within its limit.

use std::fmt::Display;

use axum::Json;
use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use comity_frame::{Frame, document, limits};
use futures_util::StreamExt;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// So much more is read and thrown away, because most clients cannot hear a refusal until they have finished sending.
const DISCARDED_BYTES: usize = 64_000_000;

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Refusal {
    code: Code,
    message: String,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Code {
    BadRequest = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    Conflict = 409,
    Expired = 410,
    TooLarge = 413,
    Unusable = 422,
    TooMany = 429,
    Internal = 500,
    Stopping = 503,
}

impl Code {
    pub(super) fn because(self, message: impl Display) -> Refusal {
        Refusal { code: self, message: message.to_string() }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.code as u16).expect("each code is a status");
        let advice = match self.code {
            Code::Unauthorized => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            Code::TooMany => Some([(header::RETRY_AFTER, "1")]),
            _ => None,
        };
        (status, advice, Json(json!({"error": self}))).into_response()
    }
}

/// Puts the framework's own refusals, such as of a wrong method, into the same form as ours.
pub(super) async fn as_refusal(response: Response) -> Response {
    let is_ours = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if is_ours || !response.status().is_client_error() {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let told = axum::body::to_bytes(body, 4096).await.unwrap_or_default();
    let cause = if told.is_empty() { head.status.to_string() } else { String::from_utf8_lossy(&told).into_owned() };
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    (head, Code::BadRequest.because(cause)).into_response()
}

pub(super) fn too_large(most: usize) -> Refusal {
    Code::TooLarge.because(format!("this is over {} MB", most / 1_000_000))
}

pub(super) async fn read_bytes(body: Body, most: usize) -> Result<Vec<u8>, Refusal> {
    let (mut chunks, mut bytes, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while length <= most + DISCARDED_BYTES
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|error| Code::BadRequest.because(error))?;
        length += chunk.len();
        bytes.extend_from_slice(if length <= most { &chunk } else { &[] });
    }
    if length > most { Err(too_large(most)) } else { Ok(bytes) }
}

/// Whatever its `Content-Type`, since `curl -d` gives the wrong one.
pub(super) async fn read_json(body: Body) -> Result<Value, Refusal> {
    let text = comity_files::decode(&read_bytes(body, limits::FRAME_BYTES).await?);
    parse(&text.map_err(|_| Code::BadRequest.because("this is not UTF-8 text"))?)
}

pub(super) async fn read<T: DeserializeOwned>(body: Body) -> Result<T, Refusal> {
    document::read(&read_json(body).await?).map_err(|problem| Code::Unusable.because(problem))
}

pub(super) fn parse(json: &str) -> Result<Value, Refusal> {
    Frame::parse(json).map_err(|problem| Code::BadRequest.because(problem.in_file("JSON")))
}
