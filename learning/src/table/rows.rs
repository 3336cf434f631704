//! From text to rows of cells.

use csv::{ReaderBuilder, StringRecord};
use lehr_problems::text::{Fault, excerpt};
use std::cmp::Reverse;
use std::collections::HashMap;

/// The most rows of a table, not counting titles and the header.
pub const MOST_ROWS: usize = 1_000_000;
const MOST_COLUMNS: usize = 16_384;
const MOST_CELLS: usize = 64_000_000;
/// The rows from which the separator is chosen.
const SAMPLE: usize = 200;

/// What separates cells, in order of preference: a table with semicolons may well have commas in its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Tab,
    Semicolon,
    Comma,
    Bar,
    /// Any run of spaces and tabs.
    Spaces,
    /// The table has one column.
    Absent,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

impl Row {
    /// The cell in a column, which is empty past the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The number of cells up to the last that has anything in it.
    pub fn used(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |column| column + 1)
    }

    /// Whether the row starts with a `#` that stands alone, unlike that of a value such as `#1`.
    pub fn has_comment_mark(&self) -> bool {
        let first = self.cell(0);
        first.starts_with('#') && first.trim_start_matches('#').chars().next().is_none_or(char::is_whitespace)
    }

    /// The start of the row, for a message.
    pub fn excerpt(&self) -> String {
        excerpt(&self.cells.iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" "))
    }

    pub fn fault(&self, cause: impl ToString) -> Fault {
        Fault { line: Some(self.line), cause: cause.to_string() }
    }
}

/// The rows that have anything in them.
pub fn split(text: &str) -> Result<(Vec<Row>, Separator), Fault> {
    let mut text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n");
    // Excel's hint, of which only the line is kept so that the others keep their numbers.
    if text.starts_with("sep=") {
        text.drain(..text.find('\n').unwrap_or(text.len()));
    }
    let quote = quote(&text);
    let separator = separator(&text, quote);
    // Lines are far quicker to count than to split, so a table that is much too large is refused at once.
    let (width, _) = commonest(
        rows(&text, separator, quote).take(SAMPLE).map(|row| row.used()).collect::<Vec<_>>().into_iter(),
    );
    let lines = text.lines().filter(|line| line.len() >= width && !line.starts_with("# ")).count();
    if lines.saturating_sub(1) * width > MOST_CELLS {
        return Err(Fault::whole(limits()));
    }
    let mut found = Vec::new();
    for row in rows(&text, separator, quote) {
        if found.len() == MOST_ROWS + SAMPLE || row.cells.len() > MOST_COLUMNS {
            return Err(row.fault(limits()));
        }
        found.push(row);
    }
    // An open quote swallows the rest of the file.
    let spans_lines = |row: &&Row| row.cells.iter().next_back().is_some_and(|cell| cell.contains('\n'));
    match found.last().filter(spans_lines) {
        Some(row) if !text.trim_end().ends_with(char::from(quote)) => {
            Err(row.fault("a quote opens here and never closes"))
        }
        _ => Ok((found, separator)),
    }
}

pub fn limits() -> String {
    format!("a table has up to {MOST_ROWS} rows, {MOST_COLUMNS} columns and {MOST_CELLS} cells")
}

/// Weka and R put single quotes around cells. An apostrophe opens none, and leaves an odd number on its line.
fn quote(text: &str) -> u8 {
    let closes = |line: &str| {
        let after = line.rsplit_once('\'').map_or("", |(_, after)| after);
        line.matches('\'').count().is_multiple_of(2) && !after.starts_with(char::is_alphanumeric)
    };
    if text.contains('\'') && !text.contains('"') && text.lines().all(closes) { b'\'' } else { b'"' }
}

fn rows(text: &str, separator: Separator, quote: u8) -> impl Iterator<Item = Row> {
    let delimiter = match separator {
        Separator::Tab | Separator::Absent => b'\t',
        Separator::Semicolon => b';',
        Separator::Comma => b',',
        Separator::Bar => b'|',
        Separator::Spaces => b' ',
    };
    let spaces = separator == Separator::Spaces;
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .quote(quote)
        .from_reader(text.as_bytes());
    let row = move |record: csv::Result<StringRecord>| {
        let record = record.expect("text in memory, in rows of any length, always reads");
        let start = record.position().expect("a record that was read has a position");
        let skipped = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count();
        let cells = record.iter().flat_map(|cell| cell.split(move |c| spaces && c == '\t')).map(unquoted);
        // A record that grew by doubling would waste much of a large table's memory.
        let mut exact = StringRecord::with_capacity(record.as_slice().len(), record.len());
        exact.extend(cells.filter(|cell| !(spaces && cell.is_empty())));
        Row { line: start.line() as usize + skipped, cells: exact }
    };
    let is_fence = |row: &Row| row.cells.len() == 1 && row.cell(0).starts_with("```");
    reader.into_records().map(row).filter(move |row| row.filled() > 0 && !is_fence(row))
}

/// The reader leaves the quotes on a cell that starts with a space, and those of the other kind on any.
fn unquoted(cell: &str) -> &str {
    if cell.starts_with([' ', '\'']) {
        lehr_problems::text::unquoted(cell.trim()).trim()
    } else {
        cell.trim()
    }
}

/// Of the separators that split most rows, the one that splits them most evenly.
fn separator(text: &str, quote: u8) -> Separator {
    let evenness = |separator| {
        let data = rows(text, separator, quote).filter(|row| !row.has_comment_mark());
        let lengths: Vec<_> = data.take(SAMPLE).map(|row| row.cells.len()).collect();
        let split = lengths.iter().copied().filter(|&length| length > 1);
        (2 * split.clone().count() > lengths.len()).then(|| (commonest(split).1, separator))
    };
    let most_even = |separators: &[Separator]| {
        separators
            .iter()
            .copied()
            .filter_map(evenness)
            .min_by_key(|&(rows, _)| Reverse(rows))
            .map(|(_, separator)| separator)
    };
    // Spaces occur in any text, so they stand in only for tabs that align columns.
    match most_even(&[Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Bar]) {
        Some(Separator::Tab) | None => {
            most_even(&[Separator::Tab, Separator::Spaces]).unwrap_or(Separator::Absent)
        }
        Some(separator) => separator,
    }
}

/// The commonest length, the earliest of equals, and how often it occurs.
fn commonest(lengths: impl Iterator<Item = usize> + Clone) -> (usize, usize) {
    let mut counts = HashMap::new();
    lengths.clone().for_each(|length| *counts.entry(length).or_insert(0) += 1);
    lengths
        .map(|length| (length, counts[&length]))
        .min_by_key(|&(_, count)| Reverse(count))
        .unwrap_or_default()
}

/// The width of a typical row, without and with its empty cells at the end.
pub fn usual_width(rows: &[Row]) -> (usize, usize) {
    let data = rows.iter().filter(|row| !row.has_comment_mark());
    let (cells, _) = commonest(data.clone().map(|row| row.cells.len()));
    (data.filter(|row| row.cells.len() == cells).map(Row::used).max().unwrap_or(0), cells)
}
