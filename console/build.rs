//! Builds the console with npm. It works on a copy, so that a build writes nothing among the sources.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const SOURCES: [&str; 4] = ["src", "package.json", "package-lock.json", "tsconfig.json"];
/// Names a folder that holds a console which is already built, for a machine that has no Node.
const PREBUILT: &str = "COMITY_CONSOLE_FILES";

fn main() -> ExitCode {
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    match env::var_os(PREBUILT).map_or_else(build, |folder| Ok(folder.into())) {
        Ok(folder) => println!("cargo::rustc-env=CONSOLE_FILES={}", folder.display()),
        Err(cause) => {
            eprintln!("The console could not be built: {cause}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn build() -> Result<PathBuf, Box<dyn Error>> {
    let copy = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    for stale in ["src", "dist"].map(|name| copy.join(name)).iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale)?;
    }
    for name in SOURCES {
        println!("cargo::rerun-if-changed={name}");
        copy_all(Path::new(name), &copy.join(name))?;
    }
    let (lock, installed) = (fs::read("package-lock.json")?, copy.join("node_modules/.installed-lock.json"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(&["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], &copy)?;
        fs::write(installed, lock)?;
    }
    npm(&["run", "build"], &copy)?;
    Ok(copy.join("dist"))
}

fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    from.read_dir()?.try_for_each(|entry| entry.and_then(|entry| copy_all(&entry.path(), &to.join(entry.file_name()))))
}

fn npm(arguments: &[&str], folder: &Path) -> Result<(), String> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    match Command::new(program).args(arguments).current_dir(folder).stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(format!("`npm {}` failed, as it says above", arguments.join(" "))),
        Err(error) => Err(format!("npm did not start ({error}). Install Node.js 18 or later, from https://nodejs.org")),
    }
}
