//! Reads users' files, and loads an app and a body.

mod read;
mod robot;

pub use read::{Source, Unusable, decode, list, read_bytes, read_text};
pub use robot::{Robot, SETTINGS_ENDINGS, app_file};
