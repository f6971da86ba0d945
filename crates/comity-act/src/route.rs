//! Route: sends each discrete action to the robot's own context or to a driver, as the rules declare.

use std::collections::BTreeMap;

use comity_frame::{Name, Problem};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rules::Rules;

const CONTEXT: &str = "context";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ActionKind {
    Speech,
    Sound,
    Lights,
    Screen,
    Drive,
    SetAutonomy,
    QueryCapabilities,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// The engine's own model of the robot answers it.
    Context,
    Driver(Name),
}

impl Rules {
    pub fn route(&self, kind: ActionKind) -> Destination {
        match self.routes.get(&kind) {
            Some(name) if &**name != CONTEXT => Destination::Driver(name.clone()),
            _ => Destination::Context,
        }
    }

    /// For the kinds that only a driver can carry out.
    pub(crate) fn driver(&self, kind: ActionKind) -> Name {
        match self.route(kind) {
            Destination::Driver(name) => name,
            Destination::Context => "body".into(),
        }
    }
}

pub(crate) fn check(routes: &BTreeMap<ActionKind, Name>) -> Result<(), Problem> {
    for (&kind, destination) in routes {
        let cause = match (kind, &**destination == CONTEXT) {
            (ActionKind::SetAutonomy, _) | (ActionKind::QueryCapabilities, true) => continue,
            (ActionKind::QueryCapabilities, false) => "only the context can answer this",
            (_, true) => "the context cannot carry this out; name a driver, such as `body`",
            (_, false) => continue,
        };
        return Err(Problem::new(cause).inside(<&str>::from(kind)));
    }
    Ok(())
}
