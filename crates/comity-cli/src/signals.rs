//! The ways in which a user, a service manager or a closing terminal ask a program to end.

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    CtrlC,
    Other,
}

/// On the runtime that has been entered.
pub fn listen() -> std::io::Result<UnboundedReceiver<Signal>> {
    let (sender, signals) = unbounded_channel();
    // Each of the system's signals has a type of its own on Windows.
    macro_rules! pass_on {
        ($source:expr, $signal:expr) => {{
            let (mut source, sender) = ($source?, sender.clone());
            tokio::spawn(async move { while source.recv().await.is_some() && sender.send($signal).is_ok() {} });
        }};
    }
    #[cfg(unix)]
    {
        use std::io::IsTerminal;
        use tokio::signal::unix::{SignalKind, signal};
        pass_on!(signal(SignalKind::interrupt()), Signal::CtrlC);
        pass_on!(signal(SignalKind::terminate()), Signal::Other);
        // `nohup` leaves neither a terminal, and its user wants a hang-up ignored.
        if std::io::stdin().is_terminal() || std::io::stdout().is_terminal() {
            pass_on!(signal(SignalKind::hangup()), Signal::Other);
        }
    }
    #[cfg(windows)]
    {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        pass_on!(ctrl_c(), Signal::CtrlC);
        pass_on!(ctrl_break(), Signal::Other);
        pass_on!(ctrl_close(), Signal::Other);
    }
    Ok(signals)
}
