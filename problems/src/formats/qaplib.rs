//! QAPLIB: the size, and then two square matrices, with line breaks anywhere.

use super::Document;
use crate::encodings::{Assignment, Names, Problem};
use crate::text::{Fault, Line, ended_early, lines};

/// The largest of the library.
const MAX_SIZE: usize = 256;
/// The most numbers in a header. Some copies follow the size with the optimum, or with two bounds on it.
const LONGEST_HEADER: usize = 3;

/// Whether a text has this shape, and not that of a graph or of the OR-Library.
pub(super) fn has_shape(text: &str) -> bool {
    let mut lines = lines(text).skip_while(Line::is_prose);
    let Some((header, second)) = lines.next().zip(lines.clone().next()) else { return false };
    let numbers: Vec<_> = header.fields().take(3).map(|field| header.whole(field, "").ok()).collect();
    let has_entries = |count: usize| lines.flat_map(|line| line.fields()).take(count + 1).count() == count;
    match (&numbers[..], second.fields().count()) {
        (&[Some(size @ 3..=MAX_SIZE)], 3..) => has_entries(2 * size * size),
        (&[Some(size @ 4..=MAX_SIZE), Some(_)], 4..) => has_entries(2 * size * size),
        _ => false,
    }
}

pub(super) fn parse(text: &str, penalty: Option<f64>) -> Result<Document, Fault> {
    let lines = lines(text).skip_while(Line::is_prose);
    let mut fields = lines.flat_map(|line| line.fields().map(move |field| (line, field)));
    let (header, size) = fields.next().ok_or_else(|| ended_early(text, "the number of facilities"))?;
    let size = header.count(size, "facilities", MAX_SIZE)?;
    if size == 0 {
        return Err(header.fault("the number of facilities must be at least 1"));
    }
    let wanted = 2 * size * size;
    let width = header.fields().count();
    let mut entries = Vec::new();
    for (line, field) in fields.skip(if width <= LONGEST_HEADER.min(size) { width - 1 } else { 0 }) {
        if entries.len() == wanted {
            return Err(line.fault(format!("more entries than two matrices of {size} by {size} have")));
        }
        entries.push(line.real(field, "entry")?);
    }
    if entries.len() < wanted {
        let missing = wanted - entries.len();
        return Err(ended_early(
            text,
            &format!("{missing} of the entries of two matrices of {size} by {size}"),
        ));
    }
    let distances = entries.split_off(size * size);
    let problem = Assignment::new(size, entries, distances, penalty).map_err(|cause| header.fault(cause))?;
    Ok(Document::new(Problem::Assignment(problem), Names::From(1)))
}
