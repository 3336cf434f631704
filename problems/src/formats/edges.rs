//! Edge lists that declare no counts, as NetworkX and most graph collections write them.

use super::pairs::{self, Layout, Pairs};
use super::{Document, WeightColumn};
use crate::encodings::{Edge, Label, MAX_VARIABLES, MaxCut, Names, Problem};
use crate::text::Fault;

const LAYOUT: Layout = Layout { end: "vertex", weight: "weight", needs_weight: false, numbers_below: None };

pub(super) fn parse(text: &str, weights: Option<&WeightColumn>) -> Result<Document, Fault> {
    let Pairs { mut edges, labels, mut notes, bare_pair } =
        pairs::read(&without_percent_comments(text), &LAYOUT, weights)?;
    let (vertices, names) = match labels {
        Some(labels) => (labels.len(), Names::Labels(labels)),
        None => {
            if let Some(line) = bare_pair.filter(|_| could_be_counts(&edges)) {
                let cause = "if this row counts the vertices and edges, put `# ` before it; \
                             if it is an edge, put the header `source target` above it";
                return Err(Fault { line: Some(line), cause: cause.into() });
            }
            renumber(&mut edges)?
        }
    };
    notes.extend(fold(&mut edges));
    Ok(Document { notes, ..Document::new(Problem::MaxCut(MaxCut::new(vertices, edges)), names) })
}

/// KONECT and the Network Repository begin a comment with `%`.
fn without_percent_comments(text: &str) -> std::borrow::Cow<'_, str> {
    match text.starts_with('%') {
        true => format!("# {}", text.replace("\n%", "\n# ").replace("\r%", "\r# ")).into(),
        false => text.into(),
    }
}

fn could_be_counts(edges: &[Edge]) -> bool {
    let [Edge { ends: (vertices, count), .. }, rest @ ..] = edges else { return false };
    *count as usize == rest.len() && !rest.is_empty() && rest.iter().all(|edge| edge.pair().1 <= *vertices)
}

/// The vertices are the numbers that occur, in rising order.
fn renumber(edges: &mut [Edge]) -> Result<(usize, Names), Fault> {
    let mut numbers: Vec<_> = edges.iter().flat_map(|edge| [edge.ends.0, edge.ends.1]).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let first = numbers[0];
    let count = numbers.len();
    if count > MAX_VARIABLES {
        return Err(Fault::whole(format!("{count} vertices are more than the limit of {MAX_VARIABLES}")));
    }
    let gapless = (numbers[count - 1] - first) as usize + 1 == count;
    let place =
        |end| if gapless { end - first } else { numbers.partition_point(|&other| other < end) as u32 };
    edges.iter_mut().for_each(|edge| edge.ends = (place(edge.ends.0), place(edge.ends.1)));
    let labels = || Names::Labels(numbers.iter().map(|number| Label::spelt(&number.to_string())).collect());
    Ok((count, if gapless { Names::From(first as usize) } else { labels() }))
}

/// An edge that is listed both ways with one weight is one edge. Other repeats add up. Returns a note of each.
pub(super) fn fold(edges: &mut Vec<Edge>) -> impl Iterator<Item = String> + use<> {
    edges.sort_by_key(Edge::pair);
    let mut kept = 0;
    let mut next = 0;
    let mut both_ways = 0;
    let mut repeated = 0;
    while let Some(same) = edges[next..].chunk_by(|one, other| one.pair() == other.pair()).next() {
        let mirrored = matches!(same, [one, other] if one.ends != other.ends && one.weight == other.weight);
        both_ways += usize::from(mirrored);
        repeated += usize::from(!mirrored && same.len() > 1);
        let weight = if mirrored { same[0].weight } else { same.iter().map(|edge| edge.weight).sum() };
        next += same.len();
        edges[kept] = Edge { ends: same[0].pair(), weight };
        kept += 1;
    }
    edges.truncate(kept);
    [
        (both_ways, "edges that are listed both ways count once"),
        (repeated, "edges that are repeated have their weights added up"),
    ]
    .into_iter()
    .filter(|&(count, _)| count > 0)
    .map(|(count, what)| format!("{what}: {count}"))
}
