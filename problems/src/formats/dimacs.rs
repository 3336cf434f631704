//! Files of `c` comments, a `p` header and entries: qbsolv's QUBOs, and DIMACS graphs and formulas.

use super::Document;
use super::declared::{Declared, variables};
use super::wcnf::literal;
use super::xor::Parities;
use crate::encodings::{Edge, Formula, MAX_TERMS, MaxCut, Names, Problem, Quadratic, Vartype};
use crate::text::{Fault, Line, ended_early, excerpt, lines};

/// The fields of the header, which looks like `shape` with one of `kinds` second, and the lines after it.
fn split<'a, const N: usize>(
    text: &'a str,
    shape: &str,
    kinds: &[&str],
) -> Result<(Line<'a>, [&'a str; N], impl Iterator<Item = Line<'a>> + use<'a, N>), Fault> {
    let is_title = |line: &Line| line.is_prose() && !line.begins("p") && !line.begins("e");
    let is_comment = |line: &Line| line.fields().next().is_some_and(|field| field.starts_with(['c', 'C']));
    let mut lines = lines(text).skip_while(is_title).filter(move |line| !is_comment(line));
    let header = lines.next().ok_or_else(|| ended_early(text, &format!("a header `{shape}`")))?;
    let fields: [&str; N] = header.exactly(shape)?;
    if !(header.begins("p") && kinds.iter().any(|kind| kind.eq_ignore_ascii_case(fields[1]))) {
        return Err(header.fault(format!("expected `{shape}`, found `{}`", excerpt(header.text))));
    }
    Ok((header, fields, lines))
}

pub(super) fn qubo(text: &str) -> Result<Document, Fault> {
    let (header, [_, _, topology, count, nodes, couplers], lines) =
        split(text, "p qubo 0 variables nodes couplers", &["qubo"])?;
    let count = variables(&header, count, "variables")?;
    let mut nodes = Declared::new(&header, nodes, "diagonal entries")?;
    let mut couplers = Declared::new(&header, couplers, "couplers")?;
    let mut terms = Vec::new();
    for line in lines {
        let [i, j, weight] = line.exactly("variable variable weight")?;
        let [i, j] = [i, j].map(|field| line.index(field, "variable", 0, count));
        let term = Edge { ends: (i?, j?), weight: line.real(weight, "weight")? };
        if term.ends.0 == term.ends.1 { &mut nodes } else { &mut couplers }.add(&line)?;
        terms.push(term);
    }
    nodes.finish(text).and(couplers.finish(text))?;
    let free = header.whole(topology, "") == Ok(0) || topology.eq_ignore_ascii_case("unconstrained");
    let note =
        (!free).then(|| format!("the topology `{}` on line {} is ignored", excerpt(topology), header.number));
    let model = Problem::Quadratic(Quadratic::new(count, Vartype::Binary, terms));
    Ok(Document { notes: note.into_iter().collect(), ..Document::new(model, Names::From(0)) })
}

pub(super) fn col(text: &str) -> Result<Document, Fault> {
    let (header, [_, _, count, declared], lines) =
        split(text, "p edge vertices edges", &["edge", "edges", "col"])?;
    let count = variables(&header, count, "vertices")?;
    let declared = header.count(declared, "edges", MAX_TERMS)?;
    let mut edges = Vec::new();
    let mut weighted = None;
    for line in lines {
        if line.begins("n") {
            weighted = weighted.or(Some(line.number));
            continue;
        }
        let [_, i, j] = line.exactly("e vertex vertex")?;
        if !line.begins("e") {
            return Err(line.fault(format!("expected `e vertex vertex`, found `{}`", excerpt(line.text))));
        }
        let i = line.index(i, "vertex", 1, count)?;
        let j = line.index(j, "vertex", 1, count)?;
        edges.push((i.min(j), i.max(j)));
    }
    let listed = edges.len();
    edges.sort_unstable();
    edges.dedup();
    // The public files count lines, edges or both directions of each edge.
    if ![listed, edges.len(), 2 * edges.len()].contains(&declared) {
        return Err(
            header.fault(format!("the header declares {declared} edges, and the file lists {listed}"))
        );
    }
    let notes = [
        weighted.map(|line| format!("the weights of vertices, as on line {line}, are ignored")),
        (declared != listed)
            .then(|| format!("the header declares {declared} edges, and {listed} lines list them")),
    ];
    let edges = edges.into_iter().map(|ends| Edge { ends, weight: 1.0 }).collect();
    let graph = Problem::MaxCut(MaxCut::new(count, edges));
    Ok(Document { notes: notes.into_iter().flatten().collect(), ..Document::new(graph, Names::From(1)) })
}

pub(super) fn cnf(text: &str) -> Result<Document, Fault> {
    let (header, [_, _, count, clauses], lines) = split(text, "p cnf variables clauses", &["cnf"])?;
    let count = variables(&header, count, "variables")?;
    let mut clauses = Declared::new(&header, clauses, "clauses")?;
    let mut literals = Vec::new();
    let mut parities = Parities::default();
    // SATLIB ends its files with `%`, and then a 0 that is no clause.
    for line in lines.take_while(|line| !line.begins("%")) {
        if parities.take(line, count)? {
            continue;
        }
        for field in line.fields() {
            if literals.last().is_none_or(|&last| last == 0) {
                clauses.add(&line)?;
            }
            literals.push(literal(&line, field, count)?);
        }
    }
    parities.count_among(&mut clauses)?;
    clauses.finish(text)?;
    // The last clause may go without its 0.
    literals.extend(literals.last().is_some_and(|&last| last != 0).then_some(0));
    let formula =
        Formula::with_parities(count, literals, parities.literals).map_err(|cause| header.fault(cause))?;
    Ok(Document::new(Problem::Formula(formula), Names::From(1)))
}
