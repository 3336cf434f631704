//! Tells a header, a title and a comment from data.

use super::cell::Cell;
use super::rows::{Row, Separator};
use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;

/// The rows that the first is compared with.
const SAMPLE: usize = 2000;

/// Names are the same whatever their letter case, and whatever stands between their words.
pub fn same_name(left: &str, right: &str) -> bool {
    let letters = |name: &str| {
        name.nfkc()
            .collect::<String>()
            .to_lowercase()
            .replace(|c: char| c.is_whitespace() || "_-.#'".contains(c), "")
    };
    letters(left) == letters(right) && !letters(left).is_empty()
}

/// A cell's vote on its row, given the rows below: positive for a header, and negative for data.
fn vote(row: &Row, below: &[Row], column: usize) -> i32 {
    let cells = below.iter().take(SAMPLE).map(|row| Cell::alone(row.cell(column)));
    let others: Vec<_> = cells.filter(|cell| !cell.is_missing()).collect();
    let kinds: BTreeSet<_> = others.iter().collect();
    let numeric = 2 * others.iter().filter_map(Cell::number).count() > others.len();
    match Cell::alone(row.cell(column)) {
        Cell::Missing => 0,
        cell if kinds.contains(&cell) => -2,
        cell if numeric && cell.is_no_number() => 3,
        Cell::Number(_) if kinds.len() > 2 || 2 * kinds.len() > others.len() => -1,
        _ => i32::from(!others.is_empty() && 2 * kinds.len() <= others.len()),
    }
}

pub fn is_likely(rows: &[Row], width: usize) -> bool {
    let Some((first, below)) = rows.split_first() else { return false };
    let votes: Vec<_> = (0..width).map(|column| vote(first, below, column)).collect();
    // Programs number the columns that have no names.
    let counts_from = |start: usize| {
        width > 2 && (0..width - 1).all(|column| first.cell(column) == (start + column).to_string())
    };
    let numbered = (counts_from(0) || counts_from(1)) && votes[width - 1] > 0;
    numbered || (votes.iter().any(|&vote| vote > 0) && votes.iter().sum::<i32>() >= 0)
}

/// Whether the first row is likely a header, and none of its cells looks like data.
pub fn is_certain(rows: &[Row], width: usize) -> bool {
    is_likely(rows, width) && (0..width).all(|column| vote(&rows[0], &rows[1..], column) >= 0)
}

/// The lines that are comments. A `#` is text in a row that `fits` the table. So it is at the start of a value such
/// as `#1` in a bad row, which is then refused like any other.
pub fn comments(rows: &[Row], separator: Separator, fits: impl Fn(&Row) -> bool) -> BTreeSet<usize> {
    let data: Vec<_> =
        rows.iter().filter(|row| fits(row) && !row.has_comment_mark()).take(SAMPLE).cloned().collect();
    let start = data.first().map_or(0, |row| row.line);
    let is_comment = |row: &&Row| match (row.has_comment_mark(), fits(row)) {
        // Any few words fit a table whose cells are set apart by spaces.
        (true, true) if separator == Separator::Spaces => {
            (1..row.used()).any(|column| vote(row, &data, column) >= 0)
        }
        (true, true) => row.filled() == 1,
        (true, false) => true,
        (false, true) => false,
        (false, false) => {
            row.cell(0).starts_with('#')
                && (row.line < start || row.filled() == 1 && row.cell(0).contains(' '))
        }
    };
    rows.iter().filter(is_comment).map(|row| row.line).collect()
}

/// Whether a row starts with words that have no place in the table below.
pub fn is_prose(row: &Row, below: &[Row]) -> bool {
    let column = (0..row.cells.len()).find(|&column| !row.cell(column).is_empty()).unwrap_or(0);
    Cell::alone(row.cell(column)).is_no_number() && vote(row, below, column) >= 0
}
