//! Why something cannot be done.

use comity_frame::output::BmlWarning;
use comity_frame::{Channel, Reason};

#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub reason: Reason,
    /// A clause for people, such as "the speaker is unavailable".
    pub detail: String,
    /// The body could do it at another time. Going round such an obstacle is reported as a fallback.
    pub is_passing: bool,
}

impl Obstacle {
    pub fn lasting(reason: Reason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into(), is_passing: false }
    }

    pub fn passing(reason: Reason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into(), is_passing: true }
    }

    pub(crate) fn held(channel: Channel) -> Self {
        Self::passing(Reason::HeldByOperator, format!("the operator holds the {}", channel.name()))
    }

    /// Someone has told the robot not to, which is no fault.
    pub(crate) fn is_order(&self) -> bool {
        matches!(self.reason, Reason::EmergencyStop | Reason::AutonomyReduced | Reason::HeldByOperator)
    }

    /// Whether the fault is the request's own, which no other body or moment would mend.
    pub(crate) fn is_mistake(&self) -> bool {
        use Reason::{
            ImpossibleToSchedule, UnknownAction, UnknownFrame, UnknownGesture, UnknownSyncPoint, UnknownTarget,
        };
        matches!(
            self.reason,
            UnknownGesture | UnknownAction | UnknownTarget | UnknownFrame | UnknownSyncPoint | ImpossibleToSchedule
        )
    }

    pub(crate) fn is_about_capability(&self) -> bool {
        !self.is_mistake()
            && !matches!(self.reason, Reason::PreconditionFailed | Reason::TargetLost | Reason::PathBlocked)
    }

    pub(crate) fn bml_warning(&self) -> BmlWarning {
        match self.reason {
            Reason::UnknownTarget | Reason::TargetLost => BmlWarning::NoSuchTarget,
            Reason::UnknownSyncPoint | Reason::ImpossibleToSchedule => BmlWarning::ImpossibleToSchedule,
            _ => BmlWarning::CannotCreateBehavior,
        }
    }
}
