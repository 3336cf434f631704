//! Tells the format of a file that does not name it from the shape of its rows, or asks which of several it is.

use super::list::{COORDINATES, DEGREES, ENDS, List};
use super::matrix::Grid;
use super::table::Table;
use super::{Format, ReadOptions, qaplib, triples};
use crate::text::{Fault, Line, looks_numeric};

const MATRIX: &str = "‹format=matrix› for the matrix of a QUBO";
const CITIES: &str = "‹format=tsp› for cities";
const EDGES: &str = "‹format=edges› for a graph to cut";
const TERMS: &str = "‹format=coo› with ‹vartype=spin› or binary for a dimod list";

pub(super) fn guess(text: &str, options: &ReadOptions) -> Result<Format, Fault> {
    let first: Vec<_> = Table::new(text).lines().skip_while(Line::is_prose).take(3).collect();
    let widths: Vec<_> = first.iter().map(|line| line.fields().count()).collect();
    // pandas leaves the first cell of its header empty.
    let is_indented = |line: &Line| line.text.starts_with([',', ';', '\t']);
    let has_corner = matches!(&first[..], [header, row, ..] if is_indented(header) && !is_indented(row));
    let lacks_weight =
        || first[0].text.trim_end().ends_with([',', ';']) && List::new(text).columns(ENDS).is_some();
    match widths[..] {
        _ if first.iter().any(|line| line.text.trim_end().ends_with('}')) => Ok(Format::Edges),
        _ if qaplib::has_shape(text) => Ok(Format::Qaplib),
        [1, 2] | [1, 2, 3] => Ok(Format::Orlib),
        [2, 3..=usize::MAX, ..] if !has_corner && !lacks_weight() => Ok(Format::Maxcut),
        [3, 3, ..] if options.vartype.is_none() && triples::has_long_header(text) => Ok(Format::Maxcut),
        _ => without_counts(text, options),
    }
}

fn without_counts(text: &str, options: &ReadOptions) -> Result<Format, Fault> {
    let list = List::new(text);
    let rows = list.sample.len();
    let width = list.width;
    let Some(line) = list.lines().nth(usize::from(width == 2 && rows > 1)) else {
        let headed = [(COORDINATES, Format::Tsp), (ENDS, Format::Edges)];
        let named = headed.into_iter().find(|(names, _)| list.columns(*names).is_some());
        return Ok(named.map_or(Format::Maxcut, |(_, format)| format));
    };
    let grid = Grid::new(text).ok().filter(Grid::is_plausible);
    let is_index = |column: usize| {
        let cells = list.sample.iter().filter_map(|row| row.get(column));
        cells.filter(|cell| looks_numeric(cell)).all(|cell| line.whole(cell, "").is_ok())
    };
    let could_be_ends = is_index(0) && is_index(1);
    let even = list.sample.iter().all(|row| row.len() == width);
    let numeric = [0, 1, 2].map(|column| list.is_numeric(column));
    let candidates = match (width, numeric) {
        _ if grid.as_ref().is_some_and(Grid::is_labelled_both_ways) => return Ok(Format::Matrix),
        (3, _) if options.vartype.is_some() => return Ok(Format::Coo),
        _ if list.columns(COORDINATES).is_some() => return Ok(Format::Tsp),
        _ if list.columns(ENDS).is_some() && options.vartype.is_some() => return Ok(Format::Coo),
        _ if list.column(&["bias"]).is_some() => vec![EDGES, TERMS],
        _ if list.columns(ENDS).is_some() => return Ok(Format::Edges),
        _ if DEGREES.iter().any(|names| list.column(names).is_some()) => return Ok(Format::Tsp),
        _ if list.sample.iter().flatten().any(|cell| cell.starts_with('{')) => return Ok(Format::Edges),
        (2, [true, true, _]) if rows == 1 => return Ok(Format::Maxcut),
        (2, [true, true, _]) if could_be_ends => vec![CITIES, EDGES],
        (2, [true, true, _]) => vec![CITIES],
        (2, _) if even && rows > 1 => vec![EDGES],
        (3, [true, true, true]) if list.named_columns().start == 1 => vec![CITIES, EDGES],
        (3, [true, true, true]) if could_be_ends => vec![EDGES, TERMS, CITIES],
        (3, [true, true, true]) if super::cities::first_column_counts(&list) => vec![CITIES],
        (3, [true, true, true]) | (4.., [_, true, true]) => return Ok(Format::Matrix),
        (3, [false, true, true]) | (3, [true, true, false]) if could_be_ends => vec![CITIES, EDGES],
        (3, [false, true, true]) | (3, [true, true, false]) => vec![CITIES],
        (3, [_, false, true]) if even => vec![EDGES, TERMS],
        (4.., _) if grid.is_some() => return Ok(Format::Matrix),
        _ => return Ok(Format::Maxcut),
    };
    match candidates.into_iter().chain(grid.map(|_| MATRIX)).collect::<Vec<_>>()[..] {
        [CITIES] => Ok(Format::Tsp),
        [EDGES] => Ok(Format::Edges),
        ref several => {
            Err(line.fault(format!("these rows could be several things; say {}", several.join(", or "))))
        }
    }
}
