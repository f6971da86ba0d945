//! Runs the binary as a child that never outlives this process.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::Error;
use crate::discovery::Announcement;
use crate::transport::{Endpoint, Origin};

const START_TIMEOUT: Duration = Duration::from_secs(60);
const SETTLE_TIMEOUT: Duration = Duration::from_secs(15);
const CONSOLE_TIMEOUT: Duration = Duration::from_secs(8);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How [`Robot::start`](crate::Robot::start) runs a robot. By default it is the built-in app, with its console open.
#[derive(Clone, Debug, Default)]
#[must_use = "a launch does nothing until it is given to `Robot::start`"]
pub struct Launch {
    program: Option<PathBuf>,
    app: Option<PathBuf>,
    body: Option<OsString>,
    is_headless: bool,
    arguments: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
}

impl Launch {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The `comity` binary. By default it is `$COMITY`, or else the one on the path.
    pub fn program(self, path: impl Into<PathBuf>) -> Self {
        Self { program: Some(path.into()), ..self }
    }

    /// An app's folder.
    pub fn app(self, folder: impl Into<PathBuf>) -> Self {
        Self { app: Some(folder.into()), ..self }
    }

    /// A built-in body's name, or a body file's path.
    pub fn body(self, body: impl AsRef<OsStr>) -> Self {
        Self { body: Some(body.as_ref().into()), ..self }
    }

    /// Whether to open the console in a browser.
    pub fn browser(self, opens: bool) -> Self {
        Self { is_headless: !opens, ..self }
    }

    /// Further flags for `comity run`, such as `["--sound", "off"]`.
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        self
    }

    /// Sets a variable, such as `COMITY_HOME`, for the robot alone.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.environment.push((name.as_ref().into(), value.as_ref().into()));
        self
    }

    pub(crate) fn run(&self) -> Result<(Process, Endpoint), Error> {
        let mut command = self.command();
        let spawned = command.spawn().map_err(|error| {
            let program = command.get_program().display();
            Error::Start(format!("cannot run `{program}`: {error}. Install Comity, or set COMITY to its path"))
        });
        let mut process = Process(spawned?);
        let output = lines(process.0.stdout.take().expect("it was piped"));
        let complaints = lines(process.0.stderr.take().expect("it was piped"));
        let first = output.recv_timeout(START_TIMEOUT).unwrap_or_default();
        let Ok(Announcement { url, token, .. }) = serde_json::from_str(&first) else {
            drop(process);
            let said: Vec<_> = std::iter::from_fn(|| complaints.recv_timeout(Duration::from_secs(2)).ok()).collect();
            return Err(Error::Start(if said.is_empty() { "it printed nothing".into() } else { said.join("\n") }));
        };
        thread::spawn(move || complaints.iter().try_for_each(|line| writeln!(io::stderr(), "{line}")));
        let endpoint = Endpoint::new(Origin::parse(&url)?, &token, None)?;
        // Without this, a short program is over before the browser has opened.
        let since = Instant::now();
        while !self.is_headless
            && since.elapsed() < CONSOLE_TIMEOUT
            && endpoint.call("GET", "/api/state")?["viewers"] == 0
        {
            thread::sleep(5 * POLL_INTERVAL);
        }
        Ok((process, endpoint))
    }

    fn command(&self) -> Command {
        let named = || env::var_os("COMITY").filter(|path| !path.is_empty()).unwrap_or("comity".into()).into();
        let mut command = Command::new(self.program.clone().unwrap_or_else(named));
        command.args(["run", "--json", "--until-stdin-closes"]).args(&self.arguments);
        if !self.arguments.iter().any(|argument| argument.to_string_lossy().split('=').next() == Some("--port")) {
            command.args(["--port", "0"]);
        }
        if let Some(body) = &self.body {
            command.arg("--body").arg(body);
        }
        command.args(self.is_headless.then_some("--no-browser"));
        if let Some(app) = &self.app {
            command.arg("--").arg(app);
        }
        command.envs(self.environment.clone()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// Reads to the end even when nobody listens, so that the robot never meets a full or broken pipe.
fn lines(pipe: impl io::Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in BufReader::new(pipe).split(b'\n').map_while(Result::ok) {
            sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).ok();
        }
    });
    receiver
}

/// Dropping it closes the robot's standard input, on which the robot settles and exits.
pub(crate) struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        let since = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) {
            if since.elapsed() > SETTLE_TIMEOUT && self.0.kill().is_err() {
                return;
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}
