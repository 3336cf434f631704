//! Writes a problem in another format.

use crate::error::{Error, Result};
use crate::output::RESULT_VERSION;
use crate::problem::{Format, Label, Problem};
use lehr_model::plan::Encoding;
use lehr_problems::formats::{convert, convert_in_pairs};
use serde::Serialize;

/// What to convert to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The layout to write.
    pub format: Format,
    /// Leave out a constant that the format cannot hold, or holds only as a comment.
    pub drop_offset: bool,
    /// With the pairwise one, any problem is written as a QUBO, whose penalties stand for its constraints.
    pub encoding: Encoding,
}

impl ConvertOptions {
    /// Options that convert to `format`, and leave nothing out.
    pub fn new(format: Format) -> Self {
        Self { format, drop_offset: false, encoding: Encoding::Native }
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
    /// What each variable of a pairwise form stands for. Empty if the variables are the problem's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Label>,
}

impl Problem {
    /// The same problem, with its variables in the same order, in a format that can hold it.
    pub fn convert(&self, options: &ConvertOptions) -> Result<Converted> {
        let ConvertOptions { format, drop_offset, encoding } = *options;
        let write = if encoding == Encoding::Pairwise { convert_in_pairs } else { convert };
        let written = write(&self.0, format, drop_offset).map_err(Error::input)?;
        let mut notes = written.notes;
        if let Some(penalty) = self.penalty().filter(|_| !written.units.is_empty()) {
            notes.push(format!(
                "the penalty is {penalty}; if the best answers are not valid, give a higher ‹penalty›"
            ));
        }
        Ok(Converted {
            format_version: RESULT_VERSION,
            format,
            text: written.text,
            notes,
            variables: written.units,
        })
    }
}
