//! Graphs whose vertices have names and whose edges have attributes: GML and GraphML.

pub(super) mod gml;
pub(super) mod graphml;

use super::weights::{VALUES, is_number, question};
use super::{Document, WeightColumn, edges};
use crate::encodings::{Edge, Label, MAX_TERMS, MAX_VARIABLES, MaxCut, Names, Problem};
use crate::text::{Fault, Line, all_lines, excerpt};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Attributes that tell edges apart, and so are no weights.
const IDENTIFIERS: [&str; 4] = ["id", "key", "label", "edge id"];

/// Each `at` is the offset in the text at which its vertex or edge begins.
struct Vertex<'a> {
    id: &'a str,
    label: Option<String>,
    at: usize,
}

struct Link<'a> {
    /// The ids of its vertices.
    ends: [&'a str; 2],
    /// Each name with its value.
    attributes: Vec<(&'a str, &'a str)>,
    at: usize,
}

#[derive(Default)]
struct Network<'a> {
    text: &'a str,
    vertices: Vec<Vertex<'a>>,
    links: Vec<Link<'a>>,
    is_directed: bool,
}

/// The fault of what stands at an offset in a text.
fn fault_at(text: &str, at: usize, cause: impl ToString) -> Fault {
    let through = (at + 1..text.len()).find(|&end| text.is_char_boundary(end)).unwrap_or(text.len());
    Fault { line: Some(all_lines(&text[..through]).count().max(1)), cause: cause.to_string() }
}

impl<'a> Network<'a> {
    fn into_document(self, weights: Option<&WeightColumn>) -> Result<Document, Fault> {
        let Self { text, vertices, links, .. } = &self;
        if vertices.is_empty() {
            return Err(fault_at(text, 0, "the graph has no vertices"));
        } else if let Some(vertex) = vertices.get(MAX_VARIABLES) {
            return Err(fault_at(
                text,
                vertex.at,
                format!("more vertices than the limit of {MAX_VARIABLES}"),
            ));
        } else if let Some(link) = links.get(MAX_TERMS) {
            return Err(fault_at(text, link.at, format!("more edges than the limit of {MAX_TERMS}")));
        }
        let mut numbers = HashMap::new();
        for (number, Vertex { id, at, .. }) in (0..).zip(vertices) {
            if numbers.insert(*id, number).is_some() {
                return Err(fault_at(text, *at, format!("two vertices have the id `{}`", excerpt(id))));
            }
        }
        let (key, mut notes) = self.weight_key(weights)?;
        let mut edges = Vec::new();
        let mut unweighted = 0;
        for Link { ends, attributes, at } in links {
            let unknown = |id| fault_at(text, *at, format!("no vertex has the id `{}`", excerpt(id)));
            let [source, target] = ends.map(|id| numbers.get(id).copied().ok_or_else(|| unknown(id)));
            let value = attributes.iter().find(|it| Some(it.0) == key).map(|it| it.1.trim());
            unweighted += usize::from(key.is_some() && value.is_none());
            let weight = Line { number: 0, text: "" }.real(value.unwrap_or("1"), "the weight");
            let weight = weight.map_err(|fault| fault_at(text, *at, fault.cause))?;
            edges.push(Edge { ends: (source?, target?), weight });
        }
        notes.extend((unweighted > 0).then(|| format!("edges that have no weight count as 1: {unweighted}")));
        if !self.is_directed {
            edges.iter_mut().for_each(|edge| edge.ends = edge.pair());
        }
        notes.extend(edges::fold(&mut edges));
        let graph = MaxCut::new(vertices.len(), edges);
        Ok(Document { notes, ..Document::new(Problem::MaxCut(graph), self.names()) })
    }

    /// The attribute that holds the weights, and a note on the other attributes that have numbers.
    fn weight_key(&self, said: Option<&WeightColumn>) -> Result<(Option<&'a str>, Vec<String>), Fault> {
        // Each attribute, with the first edge at which it is a number.
        let mut names = BTreeMap::new();
        for Link { attributes, at, .. } in &self.links {
            for &(name, value) in attributes {
                let first = names.entry(name).or_insert(None);
                *first = first.or(is_number(value.trim()).then_some(*at));
            }
        }
        let called = |wanted: &str| {
            let in_other_case = || names.keys().find(|name| name.to_lowercase() == wanted.to_lowercase());
            names.keys().find(|&&name| name == wanted).or_else(in_other_case).copied()
        };
        let is_identifier = |name: &str| IDENTIFIERS.iter().any(|it| it.eq_ignore_ascii_case(name));
        let numeric =
            names.iter().filter_map(|(&name, &at)| Some((name, at.filter(|_| !is_identifier(name))?)));
        let numeric: Vec<_> = numeric.collect();
        let key = match (said, called("weight"), &numeric[..]) {
            (Some(WeightColumn::Named(name)), ..) => Some(
                called(name)
                    .ok_or_else(|| Fault::whole(format!("no edge has an attribute `{}`", excerpt(name))))?,
            ),
            (Some(_), ..) | (_, None, []) => return Ok((None, Vec::new())),
            (_, Some(weight), _) => Some(weight),
            (_, _, &[(only, _)]) if VALUES.contains(&only.to_lowercase().as_str()) => Some(only),
            (_, _, [(_, at), ..]) => {
                return Err(fault_at(self.text, *at, question(numeric.iter().map(|it| it.0), false)));
            }
        };
        let other = numeric.iter().find(|it| Some(it.0) != key);
        Ok((
            key,
            Vec::from_iter(other.map(|it| format!("the edges' attribute `{}` is ignored", excerpt(it.0)))),
        ))
    }

    /// The labels if every vertex has one of its own, and otherwise the ids.
    fn names(&self) -> Names {
        let labels: Option<Vec<_>> = self.vertices.iter().map(|vertex| vertex.label.as_deref()).collect();
        let labels = labels.filter(|labels| labels.iter().collect::<HashSet<_>>().len() == labels.len());
        let names = labels.unwrap_or_else(|| self.vertices.iter().map(|vertex| vertex.id).collect());
        Names::Labels(names.into_iter().map(Label::spelt).collect())
    }
}
