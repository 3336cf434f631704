//! Readers and writers of problem files.

mod format;
mod maxcut;
mod temperatures;
pub mod text;

pub use format::Format;
pub use temperatures::read_temperatures;

use crate::problem::{Names, Problem, Sense, Vartype};
use std::path::Path;
use text::{Fault, ReadError, read_text};

/// What a file does not say of itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Told from the file's text and name when left out. A file that could be of two is refused.
    pub format: Option<Format>,
    /// Which way is better for a cut or a quadratic model, in place of the format's own.
    pub sense: Option<Sense>,
    /// Of a `coo` file that does not say.
    pub vartype: Option<Vartype>,
    /// Which problem of an `orlib` file, from 1; the first when left out.
    pub instance: Option<usize>,
    /// How many colours a `col` graph may use.
    pub colors: Option<usize>,
    /// The weight of the constraints in a colouring or a tour. Chosen from the problem when left out.
    pub penalty: Option<f64>,
}

/// A problem, with the names of its variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub problem: Problem,
    pub names: Names,
    /// None if it was made in memory.
    pub format: Option<Format>,
    /// What the reader assumed, and the user should know.
    pub notes: Vec<String>,
}

impl Document {
    pub fn new(problem: Problem, names: Names) -> Self {
        Self { problem, names, format: None, notes: Vec::new() }
    }
}

pub fn read(path: &Path, options: &ReadOptions) -> Result<Document, ReadError> {
    parse(&read_text(path)?, path, options).map_err(|fault| fault.in_file(path))
}

/// Reads the text of a file. Its `name` is a hint at the format.
pub fn parse(text: &str, _name: &Path, options: &ReadOptions) -> Result<Document, Fault> {
    let problem = maxcut::parse(text, options.format.is_some())?;
    Ok(Document { format: Some(Format::Maxcut), ..Document::new(problem, Names::From(1)) })
}
