//! Matrix Market files in coordinate form, read as graphs to cut.

use super::Document;
use super::declared::{Declared, variables};
use crate::encodings::{Edge, MaxCut, Names, Problem};
use crate::text::{Fault, Line, ended_early, excerpt, lines};

pub(super) const BANNER: &str = "%%MatrixMarket";

pub(super) fn parse(text: &str) -> Result<Document, Fault> {
    const SHAPE: &str = "%%MatrixMarket matrix coordinate FIELD SYMMETRY";
    let mut lines = lines(text).skip_while(|line| line.is_prose() && !line.begins(BANNER));
    let banner = lines.next().ok_or_else(|| ended_early(text, &format!("a banner `{SHAPE}`")))?;
    let [_, _, layout, field, symmetry] = banner.exactly(SHAPE)?;
    let choice = |word: &str, choices: &[&str]| {
        let unknown =
            || banner.fault(format!("expected {}, found `{}`", choices.join(" or "), excerpt(word)));
        choices.iter().position(|choice| choice.eq_ignore_ascii_case(word)).ok_or_else(unknown)
    };
    choice(layout, &["coordinate"])?;
    let weighted = choice(field, &["pattern", "integer", "real"])? > 0;
    let general = choice(symmetry, &["symmetric", "general"])? > 0;

    let mut lines = lines.filter(|line| !line.fields().next().is_some_and(|field| field.starts_with('%')));
    let header = lines.next().ok_or_else(|| ended_early(text, "a header `rows columns entries`"))?;
    let [rows, columns, declared] = header.exactly("rows columns entries")?;
    let vertices = variables(&header, rows, "rows")?;
    if variables(&header, columns, "columns")? != vertices {
        return Err(header.fault("the matrix of a graph is square"));
    }
    let mut declared = Declared::new(&header, declared, "entries")?;
    let entry = |line: Line| {
        declared.add(&line)?;
        let [i, j, weight] = match weighted {
            true => line.exactly("row column value")?,
            false => line.exactly("row column").map(|[i, j]| [i, j, "1"])?,
        };
        let ends = (line.index(i, "row", 1, vertices)?, line.index(j, "column", 1, vertices)?);
        Ok((Edge { ends, weight: line.real(weight, "value")? }, line.number))
    };
    let entries: Vec<_> = lines.map(entry).collect::<Result<_, Fault>>()?;
    declared.finish(text)?;
    let edges = if general { fold(entries)? } else { entries.into_iter().map(|(edge, _)| edge).collect() };
    Ok(Document::new(Problem::MaxCut(MaxCut::new(vertices, edges)), Names::From(1)))
}

/// An entry and its mirror image are one edge. Each comes with the number of its line.
fn fold(mut entries: Vec<(Edge, usize)>) -> Result<Vec<Edge>, Fault> {
    entries.sort_by_key(|(edge, _)| edge.pair());
    let one_edge = |same: &[(Edge, usize)]| {
        let first = same[0].0;
        let line = same[same.len() - 1].1;
        let [forth, back] = [true, false].map(|forth| {
            let way = same.iter().filter(|(edge, _)| (edge.ends == first.ends) == forth);
            way.map(|(edge, _)| edge.weight).reduce(|sum, weight| sum + weight)
        });
        let weight = forth.unwrap_or_default();
        match back {
            Some(back) if back != weight => Err(Fault {
                line: Some(line),
                cause: format!(
                    "this edge weighs {weight} one way and {back} the other; a graph's matrix is symmetric"
                ),
            }),
            _ => Ok(Edge { weight, ..first }),
        }
    };
    entries.chunk_by(|one, next| one.0.pair() == next.0.pair()).map(one_edge).collect()
}
