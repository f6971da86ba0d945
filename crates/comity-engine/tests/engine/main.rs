//! Stories played on the simulated body, a module a topic.

mod harness;

mod binding;
mod bml;
mod codebook;
mod guard;
mod idle;
mod interruption;
mod live_inputs;
mod operator;
mod properties;
mod random_script;
mod reactive;
mod scheduling;
mod space;
mod speech;
mod trace;
mod world;
