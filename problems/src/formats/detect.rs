//! Tells the format of a file from what it says of itself, then from its name, and then from its shape.

use super::algebraic::{lp, mps, opb};
use super::format::has_extension;
use super::networks::{gml, graphml};
use super::{Format, ReadOptions, coo, metis, mtx, shape, tsp, wcnf};
use crate::text::{Fault, Line, lines};
use std::path::Path;

/// The format, and whether it is certain or only the likeliest for this shape.
pub(super) fn detect(text: &str, name: &Path, options: &ReadOptions) -> Result<(Format, bool), Fault> {
    match signature(text).or_else(|| Format::of_path(name).filter(|&format| suits(format, name, text))) {
        Some(format) => Ok((format, true)),
        None if options.vartype.is_none() && metis::fits(text) => Ok((Format::Metis, true)),
        None => shape::guess(text, options).map(|format| (format, false)),
    }
}

/// A file named `.edges` or `.matrix` may well have Gset's header of counts, and one named `.graph` may be any list.
fn suits(named: Format, name: &Path, text: &str) -> bool {
    if has_extension(name, &["graph"]) {
        let mut widths = lines(text).skip_while(Line::is_prose).map(|line| line.fields().count()).skip(1);
        return widths.next().is_some_and(|first| widths.any(|width| width != first));
    }
    let rows = lines(text).skip_while(Line::is_prose).take(2);
    !matches!(named, Format::Edges | Format::Matrix) || !rows.map(|line| line.fields().count()).eq([2, 3])
}

fn signature(text: &str) -> Option<Format> {
    if text.trim_start().starts_with('{') {
        return Some(Format::Bqm);
    }
    if graphml::has_signature(text) {
        return Some(Format::Graphml);
    }
    if gml::has_signature(text) {
        return Some(Format::Gml);
    }
    if mps::has_signature(text) {
        return Some(Format::Mps);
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
