//! Gset and rudy graphs: `n m`, then `i j w` for each edge, with vertices numbered from 1.

use super::text::{Fault, ended_early, lines};
use crate::problem::{Edge, MAX_TERMS, MAX_VARIABLES, MaxCut, Problem};

pub(super) fn parse(text: &str, said_maxcut: bool) -> Result<Problem, Fault> {
    let mut lines = lines(text).skip_while(|line| line.is_prose());
    let header = lines.next().ok_or_else(|| ended_early(text, "a header `vertices edges`"))?;
    let [vertices, declared] = header.exactly("vertices edges")?;
    let vertices = header.count(vertices, "vertices", MAX_VARIABLES)?;
    let declared = header.count(declared, "edges", MAX_TERMS)?;
    if vertices == 0 {
        return Err(header.fault("a graph needs at least one vertex"));
    }
    let mut edges = Vec::new();
    for line in lines {
        let [i, j, weight] = line.exactly("vertex vertex weight")?;
        if edges.len() == declared {
            return Err(
                line.fault(format!("more edges than the {declared} that line {} declares", header.number))
            );
        }
        let ends = (line.index(i, "vertex", 1, vertices)?, line.index(j, "vertex", 1, vertices)?);
        if ends.0 == ends.1 && !said_maxcut {
            return Err(line.fault("a diagonal entry: is this a graph or a QUBO? Say which with --format"));
        }
        edges.push(Edge { ends, weight: line.real(weight, "weight")? });
    }
    if edges.len() < declared {
        let missing = declared - edges.len();
        return Err(ended_early(
            text,
            &format!("{missing} of the {declared} edges that line {} declares", header.number),
        ));
    }
    Ok(Problem::MaxCut(MaxCut::new(vertices, edges)))
}
