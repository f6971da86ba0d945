//! Draws a body's poses.
