//! The console's files, as `build.rs` made them.

use include_dir::{Dir, include_dir};

pub static FILES: Dir<'static> = include_dir!("$CONSOLE_FILES");
