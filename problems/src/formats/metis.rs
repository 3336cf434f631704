//! METIS's graphs: `vertices edges [flags [constraints]]`, and then a line with the neighbours of each vertex.

use super::declared::variables;
use super::{Document, GraphProblem};
use crate::encodings::{Edge, MAX_TERMS, MaxCut, Names, Problem};
use crate::text::{Fault, Line, all_lines, ended_early, excerpt, title_note};

struct Header {
    vertices: usize,
    edges: usize,
    /// The numbers before the neighbours of a vertex, which are its size and its weights.
    leading: usize,
    has_vertex_weights: bool,
    has_edge_weights: bool,
}

impl Header {
    fn read(line: &Line) -> Result<Self, Fault> {
        let fields: Vec<_> = line.fields().take(5).collect();
        if !(2..=4).contains(&fields.len()) {
            return Err(line.unlike("vertices edges flags", fields.len() > 4));
        }
        let flags = fields.get(2).map_or(Ok(0), |flags| line.whole(flags, "the flags"))?;
        let [sizes, vertex_weights, edge_weights] = [flags / 100, flags / 10 % 10, flags % 10];
        if sizes.max(vertex_weights).max(edge_weights) > 1 {
            return Err(line
                .fault(format!("the flags are up to three digits of 0 or 1, not `{}`", excerpt(fields[2]))));
        }
        let each =
            fields.get(3).map_or(Ok(1), |count| line.count(count, "weights of a vertex", MAX_TERMS))?;
        Ok(Self {
            vertices: variables(line, fields[0], "vertices")?,
            edges: line.count(fields[1], "edges", MAX_TERMS)?,
            leading: sizes + vertex_weights * each.max(1),
            has_vertex_weights: vertex_weights == 1,
            has_edge_weights: edge_weights == 1,
        })
    }
}

/// Whether the text is such a graph with some edge. No other text lists every edge from both its ends.
pub(super) fn fits(text: &str) -> bool {
    matches!(parse(text, None), Ok(Document { problem: Problem::MaxCut(graph), .. }) if !graph.edges.is_empty())
}

pub(super) fn parse(text: &str, posed: Option<GraphProblem>) -> Result<Document, Fault> {
    let is_empty = |line: &Line| line.fields().next().is_none();
    let is_comment =
        |line: &Line| line.text.trim_start_matches([' ', '\t', '"']).starts_with(['%', '#', '`']);
    let all = all_lines(text).filter(|line| !is_comment(line));
    let is_title = |line: &Line| is_empty(line) || line.is_prose();
    let mut lines = all.clone().skip_while(is_title);
    let top = lines.next().ok_or_else(|| ended_early(text, "a header `vertices edges`"))?;
    let header = Header::read(&top)?;
    let mut notes = Vec::from_iter(title_note(all.take_while(is_title).filter(|line| !is_empty(line))));
    if header.has_vertex_weights {
        if matches!(posed, Some(GraphProblem::Clique | GraphProblem::IndependentSet)) {
            return Err(
                top.fault("lehr finds the largest set, not the heaviest; remove the weights of the vertices")
            );
        }
        notes.push("the weights of the vertices are ignored".into());
    }
    // An empty line is a vertex with no neighbours, unless the others are enough.
    let skips_empty = lines.clone().filter(|line| !is_empty(line)).nth(header.vertices - 1).is_some();
    let mut lines = lines.filter(|line| !(skips_empty && is_empty(line)));
    let mut halves = Vec::new();
    for (vertex, line) in (0..).zip(lines.by_ref().take(header.vertices)) {
        let mut fields = line.fields();
        fields
            .by_ref()
            .take(header.leading)
            .try_for_each(|field| line.real(field, "the vertex's weight").map(drop))?;
        while let Some(field) = fields.next() {
            let other = line.index(field, "vertex", 1, header.vertices)?;
            let weight = if header.has_edge_weights { fields.next().unwrap_or("") } else { "1" };
            if other == vertex {
                return Err(line.fault(format!("vertex {} is its own neighbour", vertex + 1)));
            } else if halves.len() == 2 * header.edges {
                return Err(line.fault(format!(
                    "more edges than the {} that line {} declares",
                    header.edges, top.number
                )));
            }
            halves.push((
                Edge { ends: (vertex, other), weight: line.real(weight, "the edge's weight")? },
                line.number,
            ));
        }
    }
    if let Some(line) = lines.find(|line| !is_empty(line)) {
        return Err(line
            .fault(format!("more vertices than the {} that line {} declares", header.vertices, top.number)));
    }
    let edges = paired(halves)?;
    if edges.len() < header.edges {
        let missing = header.edges - edges.len();
        return Err(ended_early(
            text,
            &format!("{missing} of the {} edges that line {} declares", header.edges, top.number),
        ));
    }
    Ok(Document {
        notes,
        ..Document::new(Problem::MaxCut(MaxCut::new(header.vertices, edges)), Names::From(1))
    })
}

/// One edge for each that is listed from both its ends. Each listing comes with its line.
fn paired(mut halves: Vec<(Edge, usize)>) -> Result<Vec<Edge>, Fault> {
    halves.sort_by_key(|half| half.0.pair());
    let edge = |same: &[(Edge, usize)]| {
        let (Edge { ends: (from, to), .. }, line) = same[same.len() - 1];
        let [from, to] = [from + 1, to + 1];
        let cause = match same {
            [(one, _), (other, _)] if one.ends != other.ends && one.weight == other.weight => {
                return Ok(*one);
            }
            [(one, _), (other, _)] if one.ends != other.ends => {
                format!(
                    "the edge from {from} to {to} weighs {:e} here, and {:e} the other way",
                    other.weight, one.weight
                )
            }
            [_] => format!(
                "vertex {from} lists {to}, which does not list it; an empty line is a vertex with no edges"
            ),
            _ => format!("the edge between {from} and {to} is listed twice from one end"),
        };
        Err(Fault { line: Some(line), cause })
    };
    halves.chunk_by(|one, next| one.0.pair() == next.0.pair()).map(edge).collect()
}
