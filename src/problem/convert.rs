//! Writes a problem in another format.

use crate::error::{Error, Result};
use crate::output::RESULT_VERSION;
use crate::problem::{Format, Problem};
use serde::Serialize;

/// What to convert to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The layout to write.
    pub format: Format,
    /// Leave out a constant that the format cannot hold, or holds only as a comment.
    pub drop_offset: bool,
}

impl ConvertOptions {
    /// Options that convert to `format`, and leave nothing out.
    pub fn new(format: Format) -> Self {
        Self { format, drop_offset: false }
    }
}

/// The outcome of [`Problem::convert`]. It serialises as `lehr convert --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Converted {
    format_version: u32,
    /// The layout of the text.
    pub format: Format,
    /// The file.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// How what it holds differs from the original, such as by the sign of the objective.
    pub notes: Vec<String>,
}

impl Problem {
    /// The same problem, with its variables in the same order, in a format that can hold it.
    pub fn convert(&self, options: &ConvertOptions) -> Result<Converted> {
        let ConvertOptions { format, drop_offset } = *options;
        let written = lehr_problems::formats::convert(&self.0, format, drop_offset).map_err(Error::input)?;
        Ok(Converted { format_version: RESULT_VERSION, format, text: written.text, notes: written.notes })
    }
}
