//! Problem files, and the encodings that turn what they hold into energies.
//!
//! This crate is internal to `lehr`, which is the stable interface.

pub mod encodings;
pub mod formats;
pub mod text;
pub mod words;

/// The largest coefficient. Beyond it, sums of squares could overflow.
pub const MAX_COEFFICIENT: f64 = 1e150;
