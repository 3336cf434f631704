//! GraphML, as NetworkX, igraph, Gephi and yEd write it.

use super::{Link, Network, Vertex, fault_at};
use crate::formats::{Document, WeightColumn};
use crate::text::{Fault, excerpt};
use roxmltree::{Node, ParsingOptions};
use std::collections::HashMap;

/// The root is looked for in so many bytes.
const HEAD_BYTES: usize = 4096;
/// The parser recurses into each element, so deeper ones are refused before it sees them.
const DEEPEST: usize = 200;

pub fn has_signature(text: &str) -> bool {
    let head = &text.as_bytes()[..text.len().min(HEAD_BYTES)];
    head.windows(8).any(|bytes| bytes == b"<graphml")
}

pub fn parse(text: &str, weights: Option<&WeightColumn>) -> Result<Document, Fault> {
    // XML allows nothing before its declaration, not even an empty line.
    let start = text.len() - text.trim_start().len();
    let fault = |node: Node, cause: String| fault_at(text, start + node.range().start, cause);
    check_depth(text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = roxmltree::Document::parse_with_options(text[start..].trim_end_matches('\u{1a}'), options)
        .map_err(|error| {
            let line = fault_at(text, start, "").line.map(|first| first + error.pos().row as usize - 1);
            let message = error.to_string();
            let cause = message.rsplit_once(" at ").map_or(&*message, |it| it.0);
            Fault { line, cause: format!("this is not well-formed XML: {}", excerpt(cause)) }
        })?;
    let root = xml.root_element();
    let mut graphs = root.descendants().filter(|node| node.has_tag_name("graph"));
    let graph = graphs.next().ok_or_else(|| fault(root, "expected a `graph` within `graphml`".into()))?;
    if let Some(other) = graphs.next() {
        return Err(fault(other, "several graphs, or graphs within a node, are not supported".into()));
    }
    let mut names = HashMap::new();
    let mut defaults = Vec::new();
    for key in root.children().filter(|node| node.has_tag_name("key")) {
        let Some(id) = key.attribute("id") else { continue };
        let name = key.attribute("attr.name").unwrap_or(id);
        names.insert(id, name);
        let default = key.children().find(|node| node.has_tag_name("default")).and_then(|node| node.text());
        let is_for_edges = matches!(key.attribute("for"), None | Some("edge" | "all"));
        defaults.extend(default.filter(|_| is_for_edges).map(|value| (name, value)));
    }
    let mut network = Network { text, ..Network::default() };
    network.is_directed = graph.attribute("edgedefault") == Some("directed");
    for node in graph.children() {
        let at = start + node.range().start;
        let kind = node.tag_name().name();
        let needed =
            |name| node.attribute(name).ok_or_else(|| fault(node, format!("this {kind} has no `{name}`")));
        match kind {
            "node" => network.vertices.push(Vertex { id: needed("id")?, label: None, at }),
            "edge" => {
                let data = node.children().filter(|child| child.has_tag_name("data")).filter_map(|data| {
                    let key = data.attribute("key")?;
                    Some((names.get(key).copied().unwrap_or(key), data.text().unwrap_or("")))
                });
                let attributes = data.chain(defaults.iter().copied()).collect();
                network.links.push(Link { ends: [needed("source")?, needed("target")?], attributes, at });
                network.is_directed |= node.attribute("directed") == Some("true");
            }
            "hyperedge" => return Err(fault(node, "hyperedges are not supported".into())),
            _ => {}
        }
    }
    network.into_document(weights)
}

fn check_depth(text: &str) -> Result<(), Fault> {
    let mut depth: usize = 0;
    for (at, pair) in text.as_bytes().windows(2).enumerate() {
        match pair {
            b"</" | b"/>" => depth = depth.saturating_sub(1),
            [b'<', next] if !b"!?".contains(next) => depth += 1,
            _ => {}
        }
        if depth > DEEPEST {
            return Err(fault_at(text, at, format!("elements lie deeper than the limit of {DEEPEST}")));
        }
    }
    Ok(())
}
