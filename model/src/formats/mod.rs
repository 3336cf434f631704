//! Readers of problem files.

mod maxcut;
pub mod text;

use crate::problem::Problem;
use std::path::Path;
use text::{ReadError, read_text};

/// Reads a Max-Cut file. Unless the user `said_maxcut`, a file that may be a QUBO is refused.
pub fn read(path: &Path, said_maxcut: bool) -> Result<Problem, ReadError> {
    maxcut::parse(&read_text(path)?, said_maxcut).map_err(|fault| fault.in_file(path))
}
