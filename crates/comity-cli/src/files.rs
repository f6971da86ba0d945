//! Reads users' files within the stated limits.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use comity_frame::file::{Format, FrameList};
use comity_frame::{Frame, Problem, document, limits};
use serde_json::Value;

use crate::terminal::{Unusable, tell};

/// A parsed app, body or codebook, with its text for finding the line of a fault.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    pub value: Value,
}

pub fn read_bytes(path: &Path, most: u64) -> Result<Vec<u8>, Unusable> {
    let too_large = || Unusable::file(path, format!("the file is over {} MB", most / 1_000_000));
    let file = File::open(path).map_err(|error| Unusable::file(path, error))?;
    if file.metadata().is_ok_and(|about| about.len() > most) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(most.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| Unusable::file(path, error))?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}

pub fn read_text(path: &Path) -> Result<String, Unusable> {
    let bytes = read_bytes(path, limits::FILE_BYTES)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(['\u{fffd}', '\0']).filter(|&at| is_malformed || text[at..].starts_with('\0')) {
        Some(at) => {
            let line = text[..at].matches('\n').count() + 1;
            Err(Unusable(format!("{}:{line}: this is not UTF-8 text; save the file as UTF-8", path.display())))
        }
        None => Ok(text.into_owned()),
    }
}

/// The frames of all the files, in order of time. Warnings go to standard error.
pub fn read_frames(paths: &[PathBuf]) -> Result<Vec<Frame>, Unusable> {
    let mut list = FrameList::default();
    for path in paths {
        let format = path.extension().and_then(|extension| Format::from_extension(extension.to_str()?));
        let format =
            format.ok_or_else(|| Unusable::file(path, format!("expected a file ending in {}", Format::EXTENSIONS)))?;
        let warnings =
            list.read(&read_text(path)?, format).map_err(|problem| Unusable(problem.in_file(path.display())))?;
        warnings.iter().for_each(|warning| tell(format_args!("warning: {}", warning.in_file(path.display()))));
    }
    list.dangling_ids().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    Ok(list.into_frames())
}

/// The files of a folder that have one of these endings, by name. A folder that is not there has none.
pub fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Unusable> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = folder
        .read_dir()
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .map_err(|error| Unusable::file(folder, error))?;
    // Hidden files are editors' locks and macOS's resource forks.
    let visible = entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let has_ending = |path: &PathBuf| {
        path.extension().is_some_and(|own| extensions.iter().any(|each| own.eq_ignore_ascii_case(each)))
    };
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).filter(has_ending).collect();
    paths.sort();
    Ok(paths)
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Unusable> {
        Self::parse(path, read_text(path)?)
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, Unusable> {
        let value = document::parse(&text).map_err(|problem| Unusable(problem.in_file(path.display())))?;
        Ok(Self { path: path.to_owned(), text, value })
    }

    pub fn fault(&self, problem: Problem) -> Unusable {
        Unusable(document::locate(&self.text, problem).in_file(self.path.display()))
    }
}

/// A slip on the command line must not cost the user an input, or one output its place.
pub fn refuse_to_overwrite<'a>(
    outputs: impl Iterator<Item = &'a Path>,
    inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Unusable> {
    let mut used: Vec<PathBuf> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
    for output in outputs.filter(|path| path.is_file() || !path.exists()) {
        let whole = output
            .canonicalize()
            .or_else(|_| std::path::absolute(output))
            .map_err(|error| Unusable::file(output, error))?;
        if used.contains(&whole) {
            return Err(Unusable::file(output, "this is also an input, or another output; give it a name of its own"));
        }
        used.push(whole);
    }
    Ok(())
}
