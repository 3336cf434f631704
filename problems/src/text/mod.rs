//! Lines and fields of a text file, as people and spreadsheets save them, and errors that point at a line.

mod fields;
mod number;

pub use fields::unquoted;
pub use number::{looks_numeric, number};

use crate::MAX_COEFFICIENT;
use std::path::{Path, PathBuf};

/// A file that could not be read as a problem.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", shown(path), line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct ReadError {
    /// The file.
    pub path: PathBuf,
    /// The line at fault, from 1, unless the whole file is.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

fn shown(path: &Path) -> String {
    if lehr_files::is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

/// What is wrong with some text, before it is known which file the text is from.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: Option<usize>,
    pub cause: String,
}

impl Fault {
    #[inline]
    pub fn whole(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    /// Why a text is not the JSON that was expected.
    pub fn of_json(text: &str, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
        // Python writes these, though JSON has no such numbers.
        let cause = match ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
            Some(word) => format!("`{word}` is not finite"),
            None => shortened(cause, 120),
        };
        Self { line: Some(error.line().max(1)), cause: format!("{cause}, at column {}", error.column()) }
    }

    pub fn in_file(self, path: &Path) -> ReadError {
        ReadError { path: path.into(), line: self.line, cause: self.cause }
    }
}

/// The text of a file or of standard input (`-`), unpacked and decoded.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    lehr_files::read_text(path).map_err(|error| Fault::whole(error).in_file(path))
}

/// A line, with its number from 1.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines of a text that have fields, without `#` comments and the fences of Markdown.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let uncommented = all_lines(text).map(|line| Line { text: uncommented(line.text), ..line });
    let begins_with_digit = |line: &Line| line.text.as_bytes().first().is_some_and(u8::is_ascii_digit);
    let has_fields = |line: &Line| line.fields().next().is_some_and(|first| !first.starts_with("```"));
    uncommented.filter(move |line| begins_with_digit(line) || has_fields(line))
}

fn uncommented(line: &str) -> &str {
    match line.bytes().position(|byte| byte == b'#') {
        Some(at) if !is_failed_formula(&line[at + 1..]) => &line[..at],
        _ => line,
    }
}

/// Whether the text after a `#` is a spreadsheet's error, which stands where a number should and must not hide its row.
pub(crate) fn is_failed_formula(after_hash: &str) -> bool {
    ["N/A", "REF!", "NUM!", "NULL!", "NAME?", "VALUE!", "DIV/0!"]
        .iter()
        .any(|word| after_hash.starts_with(word))
}

/// The note on lines that are skipped as titles, if there are any.
pub fn title_note<'a>(mut titles: impl Iterator<Item = Line<'a>>) -> Option<String> {
    let first = titles.next()?;
    let which = match titles.last() {
        Some(last) => format!("lines {} to {} are skipped as titles", first.number, last.number),
        None => format!("line {} is skipped as a title", first.number),
    };
    Some(format!("{which}: `{}`", excerpt(first.text)))
}

/// Every line of a text, as it stands.
pub fn all_lines(mut text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = std::iter::from_fn(move || {
        let end = text.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, rest) = text.split_at(end.or((!text.is_empty()).then_some(text.len()))?);
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line)
    });
    lines.zip(1..).map(|(text, number)| Line { number, text })
}

/// The fault of a text that ends before it has `wanted`.
pub fn ended_early(text: &str, wanted: &str) -> Fault {
    match lines(text).last() {
        Some(last) => last.fault(format!("the file ends here without {wanted}")),
        None => Fault { line: Some(1), cause: format!("the file is empty; expected {wanted}") },
    }
}

impl<'a> Line<'a> {
    /// The fields between spaces, tabs, commas, semicolons or bars, without quotes.
    ///
    /// Where semicolons or tabs separate the fields, a comma between digits is part of a number.
    pub fn fields(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        fields::Fields::new(self.text)
    }

    /// Whether the line is words for people, such as a title or a comment, rather than numbers.
    pub fn is_prose(&self) -> bool {
        // A mistyped number is no title: skipping it would put the blame on the next line.
        self.fields().next().is_some_and(|field| !looks_numeric(field))
    }

    /// Whether the first field is this word, in any letter case.
    pub fn begins(&self, word: &str) -> bool {
        self.fields().next().is_some_and(|field| field.eq_ignore_ascii_case(word))
    }

    pub fn fault(&self, cause: impl ToString) -> Fault {
        Fault { line: Some(self.number), cause: cause.to_string() }
    }

    /// The fields of a line that has to look like `shape`.
    pub fn exactly<const N: usize>(&self, shape: &str) -> Result<[&'a str; N], Fault> {
        let mut fields = self.fields();
        let found = std::array::from_fn(|_| fields.next().unwrap_or_default());
        let surplus = fields.next().is_some();
        if surplus || found.last() == Some(&"") { Err(self.unlike(shape, surplus)) } else { Ok(found) }
    }

    /// The fault of a line that does not look like `shape`, perhaps for a `surplus` of fields.
    pub fn unlike(&self, shape: &str, surplus: bool) -> Fault {
        // Among spaces, a comma between digits was probably meant as a decimal mark.
        let is_split = |word: &str| word.contains(',') && number(word, ',').is_some() && !word.ends_with(',');
        let spaced = self.text.split_whitespace().count() == shape.split(' ').count();
        let comma = surplus && spaced && self.text.split_whitespace().any(is_split);
        let hint = if comma { "; a comma separates fields, so write decimals with a point" } else { "" };
        self.fault(format!("expected `{shape}`, found `{}`{hint}", excerpt(self.text)))
    }

    /// A whole number that is not negative, however it is spelt: `7`, `+7`, `7.0` or `7e0`.
    pub fn whole(&self, field: &str, what: &str) -> Result<usize, Fault> {
        let spelt_as_real =
            || number::in_line(field, self.text).ok().filter(|value| value.fract() == 0.0 && *value >= 0.0);
        let whole = field.parse().ok().or_else(|| spelt_as_real().map(|value| value as usize));
        whole.ok_or_else(|| {
            self.fault(format!("{what} must be a whole number, 0 or more, not `{}`", excerpt(field)))
        })
    }

    /// How many `things` a header declares.
    pub fn count(&self, field: &str, things: &str, limit: usize) -> Result<usize, Fault> {
        match self.whole(field, &format!("the number of {things}"))? {
            count if count <= limit => Ok(count),
            _ => Err(self.fault(format!("{} {things} are more than the limit of {limit}", excerpt(field)))),
        }
    }

    /// The index from 0 of one of `count` things that the file numbers from `first`.
    pub fn index(&self, field: &str, thing: &str, first: usize, count: usize) -> Result<u32, Fault> {
        match self.whole(field, thing)?.checked_sub(first) {
            Some(index) if index < count => Ok(index as u32),
            _ => Err(self.out_of_range(field, thing, first, count)),
        }
    }

    pub(crate) fn out_of_range(&self, field: &str, thing: &str, first: usize, count: usize) -> Fault {
        let field = excerpt(field);
        let last = (first + count).saturating_sub(1);
        self.fault(format!("{thing} {field} is out of range; expected {first} to {last}"))
    }

    /// The finite number in a field. A fault calls it `what`.
    pub fn real(&self, field: &str, what: &str) -> Result<f64, Fault> {
        let cause = match number::in_line(field, self.text) {
            Ok(value) if value.abs() <= MAX_COEFFICIENT => return Ok(value),
            Ok(value) if value.is_finite() => "is beyond the limit of 1e150",
            Ok(_) => "is not finite",
            Err(_) if field.is_empty() => return Err(self.fault(format!("{what} is missing"))),
            Err(cause) => cause,
        };
        Err(self.fault(format!("{what} `{}` {cause}", excerpt(field))))
    }
}

/// The start of a text, safe to show in a terminal.
pub fn excerpt(text: &str) -> String {
    shortened(text, 40)
}

fn shortened(text: &str, longest: usize) -> String {
    let shown = text.trim().chars().take(longest).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(text.trim().chars().nth(longest).map(|_| '…')).collect()
}
