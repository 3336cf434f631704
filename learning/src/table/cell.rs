//! What a cell means, however it is spelt.

use super::rows::Separator;
use lehr_problems::text::unquoted;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

const MISSING: [&str; 7] = ["", "?", "na", "n/a", "#n/a", "nan", "null"];

#[derive(Clone, Debug)]
pub enum Cell {
    Missing,
    /// A finite number.
    Number(f64),
    /// Text in lower case and Unicode's compatibility form, with single spaces and no full stop.
    Text(Arc<str>),
}

impl Cell {
    /// `mark` is the decimal mark: a point or a comma.
    pub fn read(text: &str, mark: char) -> Self {
        let text = unquoted(text);
        let text: Cow<str> = if text.is_ascii() { text.into() } else { text.nfkc().collect() };
        if let Some(number) = number(&text, mark) {
            return Self::Number(number);
        }
        let words =
            text.strip_suffix('.').filter(|words| !words.is_empty()).unwrap_or(&text).split_whitespace();
        let text = words.collect::<Vec<_>>().join(" ").to_lowercase();
        if MISSING.contains(&text.as_str()) { Self::Missing } else { Self::Text(text.into()) }
    }

    /// A cell out of its column, such as one that lehr printed.
    pub fn alone(text: &str) -> Self {
        Self::read(text, if number(text, '.').is_some() { '.' } else { ',' })
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// Whether the cell is text that a column of numbers cannot have. A dash or a dot stands for a missing number.
    pub fn is_no_number(&self) -> bool {
        matches!(self, Self::Text(text) if !matches!(&**text, "-" | "–" | "—" | "."))
    }
}

impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.total_cmp(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            _ => {
                let rank = |cell: &Self| (!cell.is_missing(), cell.number().is_none());
                rank(self).cmp(&rank(other))
            }
        }
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cell {}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => write!(out, "{text}"),
        }
    }
}

/// A number, perhaps with a sign of currency or per cent, and with its thousands set apart.
fn number(text: &str, mark: char) -> Option<f64> {
    let bare = text.trim_matches(|c: char| c.is_whitespace() || "$€£¥%".contains(c));
    let plain = if mark == '.' { bare.parse().ok() } else { None };
    // Adding zero turns -0 into 0.
    plain
        .or_else(|| lehr_problems::text::number(bare, mark))
        .filter(|number| number.is_finite())
        .map(|number| number + 0.0)
}

/// The mark under which more cells of a column are numbers, or the row of a cell that leaves it open.
pub(super) fn decimal_mark<'a>(
    texts: impl Iterator<Item = &'a str> + Clone,
    separator: Separator,
) -> Result<char, usize> {
    let Some(row) = texts.clone().position(|text| text.contains(',') && Cell::alone(text).number().is_some())
    else {
        return Ok('.');
    };
    let numbers = |mark| texts.clone().filter(|text| number(text, mark).is_some()).count();
    match (numbers('.').cmp(&numbers(',')), separator) {
        (Ordering::Greater, _) | (Ordering::Equal, Separator::Comma) => Ok('.'),
        (Ordering::Less, _) | (Ordering::Equal, Separator::Semicolon) => Ok(','),
        (Ordering::Equal, _) => Err(row),
    }
}
