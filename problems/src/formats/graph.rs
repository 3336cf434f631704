//! The problems that can be posed on a graph, whatever file it came from.

use super::format::has_extension;
use super::{Document, Format, GraphProblem, ReadOptions};
use crate::encodings::{Colouring, IndependentSet, Problem};
use crate::text::{Fault, Line, lines};
use std::path::Path;

impl GraphProblem {
    /// What was asked for, or else the custom of the format. None unless the format holds a graph.
    pub(super) fn of(format: Format, name: &Path, options: &ReadOptions) -> Option<Self> {
        let custom = match format {
            Format::Col if options.colors.is_none() && has_extension(name, &["clq"]) => Self::Clique,
            Format::Col => Self::Colouring,
            Format::Maxcut | Format::Mtx | Format::Edges | Format::Metis | Format::Gml | Format::Graphml => {
                Self::MaxCut
            }
            _ => return None,
        };
        Some(options.problem.unwrap_or(custom))
    }

    /// Poses this problem on a graph that was read as one to cut.
    pub(super) fn pose(
        self,
        text: &str,
        document: &mut Document,
        options: &ReadOptions,
    ) -> Result<(), Fault> {
        let (Problem::MaxCut(graph), false) = (&document.problem, self == Self::MaxCut) else {
            return Ok(());
        };
        let edges: Vec<_> =
            graph.edges.iter().filter(|edge| edge.weight != 0.0).map(|edge| edge.ends).collect();
        if graph.edges.iter().any(|edge| edge.weight != 1.0) {
            document.notes.push("every weight but 0 counts as a plain edge".into());
        }
        let colouring = self == Self::Colouring;
        let is_vertex_weight = |line: &Line| line.begins("n") && line.fields().nth(2) != Some("1");
        if !colouring
            && document.format == Some(Format::Col)
            && let Some(line) = lines(text).skip_while(|line| !line.begins("p")).find(is_vertex_weight)
        {
            return Err(line
                .fault("lehr finds the largest set, not the heaviest; remove the weights of the vertices"));
        }
        if let Some(&(i, _)) = edges.iter().find(|(i, j)| i == j) {
            let effect = if colouring { "is always a conflict" } else { "plays no part" };
            let vertex = document.names.label(i as usize);
            document.notes.push(format!("vertex {vertex} has an edge to itself, which {effect}"));
        }
        let problem = match options.colors {
            Some(colours) => {
                Colouring::new(graph.vertices, edges, colours, options.penalty).map(Problem::Colouring)
            }
            None if colouring => {
                return Err(Fault::whole(
                    "say how many colours to use, with ‹colors=K›, or choose another ‹problem›",
                ));
            }
            None => IndependentSet::new(graph.vertices, &edges, self == Self::Clique, options.penalty)
                .map(Problem::IndependentSet),
        };
        let header = || lines(text).find(|line| line.begins("p") || !line.is_prose());
        document.problem =
            problem.map_err(|cause| Fault { line: header().map(|line| line.number), cause })?;
        Ok(())
    }
}
