//! Tells a header and a title from data.

use super::cell::Cell;
use super::rows::Row;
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

/// Whether a row starts with words that have no place in the table below.
pub fn is_prose(row: &Row, below: &[Row]) -> bool {
    let column = (0..row.cells.len()).find(|&column| !row.cell(column).is_empty()).unwrap_or(0);
    Cell::alone(row.cell(column)).is_no_number() && vote(row, below, column) >= 0
}
