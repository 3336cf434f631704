//! Problems, as users hold them.

use crate::error::{OrBlame, Result};
use serde::Serialize;
use std::path::Path;

/// The layout of a problem file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A weighted graph, as Gset and rudy write it.
    Maxcut,
}

/// Whether a lower or a higher objective is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    /// Lower is better.
    Min,
    /// Higher is better.
    Max,
}

/// A problem in its user's own terms.
#[derive(Clone, Debug)]
pub struct Problem(pub(crate) lehr_model::problem::Problem);

impl Problem {
    /// Reads a file. Without a format, one that could be of two is refused.
    pub fn read(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self> {
        lehr_model::formats::read(path.as_ref(), format.is_some()).map(Self).or_blame()
    }
}
