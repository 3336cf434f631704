//! Samples the valid assignments of a problem directly, in software and in floating point.
//!
//! Units would give another distribution wherever their encoding has penalties, helpers or several codes for a value.
//! A problem with few valid assignments has them all listed, and any other is walked by Markov chains.

mod draw;
mod factors;
mod listing;
mod pilot;
mod start;
mod state;
mod walker;

pub(super) use draw::draw;
pub(super) use factors::Factors;
pub(super) use state::State;
pub(super) use walker::Walker;
