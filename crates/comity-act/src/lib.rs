//! The actuation layer: bind, schedule, realize, route, mix and guard.
