//! The built-in voice, earcons and WAV decoding.
