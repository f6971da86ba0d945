//! Serves the console's files. They hold no secret, so they need no token.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{Uri, header};
use axum::response::IntoResponse;

use super::Api;
use super::refusal::{Code, Refusal};

/// Nothing loads from anywhere else, and no other page may frame the console to steal a click.
const POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; media-src 'self' data: blob:; \
    object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub enum Console {
    BuiltIn(&'static include_dir::Dir<'static>),
    /// For work on the console itself.
    Folder(PathBuf),
}

pub(super) async fn file(State(api): State<Arc<Api>>, uri: Uri) -> Result<impl IntoResponse, Refusal> {
    let missing = || Code::NotFound.because("there is no such route; /api/openapi.json lists them");
    let name = match uri.path().trim_start_matches('/') {
        nested if nested.contains(['/', '\\', ':']) => return Err(missing()),
        page if !page.contains('.') => "index.html",
        name => name,
    };
    let bytes = match &api.console {
        Console::BuiltIn(files) => files.get_file(name).map(|file| Cow::Borrowed(file.contents())),
        Console::Folder(folder) => std::fs::read(folder.join(name)).ok().map(Cow::Owned),
    };
    let kind = mime_guess::from_path(name).first_or_octet_stream().to_string();
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, POLICY.into())], bytes.ok_or_else(missing)?))
}
