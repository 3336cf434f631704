//! Tells the format of a file from what it says of itself, then from its name, and then from its shape.

use super::algebraic::{lp, opb};
use super::{Format, ReadOptions, coo, mtx, qaplib, tsp, wcnf};
use crate::text::{Fault, Line, lines};
use std::path::Path;

/// The format, and whether it is certain or only the likeliest for this shape.
pub(super) fn detect(text: &str, name: &Path, options: &ReadOptions) -> Result<(Format, bool), Fault> {
    match signature(text).or_else(|| Format::of_path(name)) {
        Some(format) => Ok((format, true)),
        None => shape(text, options).map(|format| (format, false)),
    }
}

fn signature(text: &str) -> Option<Format> {
    if text.trim_start().starts_with('{') {
        return Some(Format::Bqm);
    }
    if opb::has_signature(text) {
        return Some(Format::Opb);
    }
    if lp::has_signature(text) {
        return Some(Format::Lp);
    }
    let header = |line: Line| match line.fields().nth(1)?.to_ascii_lowercase().as_str() {
        _ if line.begins(mtx::BANNER) => Some(Format::Mtx),
        _ if wcnf::is_signature(line) => Some(Format::Wcnf),
        _ if !line.begins("p") => None,
        "qubo" => Some(Format::Qubo),
        "edge" | "edges" | "col" => Some(Format::Col),
        // Other kinds of formula are refused by the nearest reader, which says what it expects.
        kind => kind.ends_with("cnf").then_some(Format::Cnf),
    };
    (lines(text).take_while(Line::is_prose).find_map(header))
        .or_else(|| tsp::is_tsplib(text).then_some(Format::Tsp))
        .or_else(|| coo::vartype_comment(text).map(|_| Format::Coo))
}

fn shape(text: &str, options: &ReadOptions) -> Result<Format, Fault> {
    let first: Vec<_> = lines(text).skip_while(Line::is_prose).take(3).collect();
    let widths: Vec<_> = first.iter().map(|line| line.fields().count()).collect();
    let has_fraction = |line: &Line| line.fields().any(|field| line.whole(field, "").is_err());
    match widths[..] {
        _ if qaplib::has_shape(text) => Ok(Format::Qaplib),
        [1, 2] | [1, 2, 3] => Ok(Format::Orlib),
        [2, 2] | [2, 2, 2] if first.iter().any(has_fraction) => Ok(Format::Tsp),
        [2, 2] | [2, 2, 2] => Err(first[1].fault(
            "two whole numbers a line: for cities say --format tsp; a graph to cut needs `vertex vertex weight`",
        )),
        [3, ..] if options.vartype.is_some() => Ok(Format::Coo),
        [3, ..] => Err(first[0].fault(
            "triples with no header: a graph to cut needs `vertices edges` first; \
             for a dimod list say --format coo with --vartype spin or --vartype binary",
        )),
        _ => Ok(Format::Maxcut),
    }
}
