//! The deterministic step, the simulated body, and traces.
