//! Everything that can go wrong.

/// Why a verb or a wait did not succeed. A `reason` or `code` is the robot's own, and later robots may add more.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The robot did not start. The text holds what it printed.
    #[error("the robot did not start: {0}")]
    Start(String),
    /// No robot could be reached, or several run and none was named.
    #[error("{0}")]
    Connect(String),
    /// The robot went away, or the [`Robot`](crate::Robot) was dropped.
    #[error("{0}")]
    ConnectionLost(String),
    /// The robot did not take a frame or a token.
    #[error("{message}")]
    #[non_exhaustive]
    Refused {
        /// Such as `unusable`, `unauthorized` or `too_many`.
        code: String,
        /// What was wrong.
        message: String,
    },
    /// The robot could not do it.
    #[error("{request} failed ({reason}): {detail}")]
    #[non_exhaustive]
    Failed {
        /// The action's id.
        request: String,
        /// Such as `unknown_gesture`.
        reason: String,
        /// The same in a sentence.
        detail: String,
    },
    /// A stronger request or a stop ended it.
    #[error("{request} was interrupted ({reason})")]
    #[non_exhaustive]
    Interrupted {
        /// The action's id.
        request: String,
        /// Such as `preempted` or `emergency_stop`.
        reason: String,
        /// The request that took its place.
        by: Option<String>,
    },
    /// Someone cancelled it.
    #[error("{request} was cancelled")]
    #[non_exhaustive]
    Cancelled {
        /// The action's id.
        request: String,
    },
    /// The request's own timeout ran out, and the robot ended it.
    #[error("{request} timed out")]
    #[non_exhaustive]
    TimedOut {
        /// The action's id.
        request: String,
    },
    /// A wait ran out of time. The action, or the stream of events, goes on.
    #[error("the wait ran out of time")]
    WaitTimedOut,
    /// This many of the oldest events were dropped, because they were not read in time. The rest follow.
    #[error("{0} events were dropped, because they were not read in time")]
    EventsLost(u64),
}

impl Error {
    /// Reads `{"error": {"code", "message"}}`.
    pub(crate) fn refusal(answer: &serde_json::Value) -> Option<Self> {
        let text = |key| answer["error"][key].as_str().map(str::to_owned);
        Some(Self::Refused { code: text("code")?, message: text("message")? })
    }
}
