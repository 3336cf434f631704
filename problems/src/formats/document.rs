//! What a reader returns.

use super::format::Format;
use crate::encodings::{Names, Problem};

/// A problem, with the names of its variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub problem: Problem,
    pub names: Names,
    /// The format of the file, or None for a problem that was made in memory.
    pub format: Option<Format>,
    /// What the reader assumed, and the user should know.
    pub notes: Vec<String>,
}

impl Document {
    pub fn new(problem: Problem, names: Names) -> Self {
        Self { problem, names, format: None, notes: Vec::new() }
    }
}
