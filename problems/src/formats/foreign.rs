//! Formats that lehr does not read, so that a file of one is told so, and not met with the errors of another.

use super::algebraic::opb;
use super::format::has_extension;
use crate::text::{Fault, all_lines};
use std::path::Path;

const AS_MODEL: &str = "have its program write the model as MPS or CPLEX LP";
const AS_GRAPH: &str = "save the graph as GraphML, GML or a list of edges";
const AS_CLAUSES: &str = "write the problem as DIMACS CNF, WCNF, OPB, MPS or CPLEX LP";
/// Marks are looked for in so many lines from the start, and as many from the end.
const LINES: usize = 500;

struct Foreign {
    name: &'static str,
    extensions: &'static [&'static str],
    /// Whether a line, trimmed and in lower case, is of this format.
    has_mark: fn(&str) -> bool,
    advice: &'static str,
}

fn begins(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

fn is_statement(line: &str, starts: &[&str]) -> bool {
    begins(line, starts) && line.ends_with(';')
}

const LP_SOLVE: Foreign = Foreign {
    name: "lp_solve's LP format",
    extensions: &[],
    has_mark: |line| {
        let names_a_row =
            line.split_once(':').is_some_and(|(name, row)| !name.contains(' ') && row.contains('='));
        (is_statement(line, &["int ", "bin ", "sec ", "free "]) || names_a_row && line.ends_with(';'))
            || line.starts_with("/* objective function")
    },
    advice: "convert it with `lp_solve -S1 -parse FILE -wfmps OUT.mps`",
};

/// The first that suits a file names it.
const FORMATS: &[Foreign] = &[
    Foreign {
        name: "MiniZinc or FlatZinc",
        extensions: &["mzn", "fzn"],
        has_mark: |line| {
            is_statement(line, &["solve satisfy", "solve minimize", "solve maximize", "solve ::"])
        },
        advice: AS_CLAUSES,
    },
    Foreign {
        name: "GAMS",
        extensions: &["gms"],
        has_mark: |line| ["=l=", "=g=", "=e="].iter().any(|mark| line.contains(mark)),
        advice: AS_MODEL,
    },
    Foreign {
        name: "ZIMPL",
        extensions: &["zpl"],
        has_mark: |line| line.starts_with("subto "),
        advice: AS_MODEL,
    },
    Foreign {
        name: "AMPL or GNU MathProg",
        extensions: &["mod", "ampl", "gmpl"],
        has_mark: |line| is_statement(line, &["var ", "param "]),
        advice: AS_MODEL,
    },
    Foreign {
        name: "AMPL's NL format",
        extensions: &["nl"],
        has_mark: |line| line.starts_with("g3 "),
        advice: AS_MODEL,
    },
    Foreign {
        name: "LINGO",
        extensions: &["lng", "lg4"],
        has_mark: |line| is_statement(line, &["@bin(", "@gin(", "@for(", "max =", "min ="]),
        advice: AS_MODEL,
    },
    Foreign {
        name: "SCIP's CIP format",
        extensions: &["cip"],
        has_mark: |line| line.starts_with("[linear] <"),
        advice: AS_MODEL,
    },
    Foreign {
        name: "OSiL",
        extensions: &["osil"],
        has_mark: |line| line.contains("<osil"),
        advice: AS_MODEL,
    },
    Foreign {
        name: "QPLIB's own format",
        extensions: &["qplib"],
        has_mark: |_| false,
        advice: "QPLIB has each model as LP too",
    },
    Foreign {
        name: "SMT-LIB",
        extensions: &["smt2"],
        has_mark: |line| begins(line, &["(set-logic", "(declare-", "(assert "]),
        advice: AS_CLAUSES,
    },
    Foreign {
        name: "Graphviz's DOT",
        extensions: &["dot", "gv"],
        has_mark: |line| {
            begins(line, &["graph", "digraph", "strict "])
                && line.contains('{')
                && !line.contains("':")
                && !line.ends_with("{}")
        },
        advice: AS_GRAPH,
    },
    Foreign {
        name: "Pajek's format",
        extensions: &["paj"],
        has_mark: |line| line.starts_with("*vertices"),
        advice: AS_GRAPH,
    },
    Foreign {
        name: "GEXF",
        extensions: &["gexf"],
        has_mark: |line| line.contains("<gexf"),
        advice: AS_GRAPH,
    },
    Foreign {
        name: "graph6 or sparse6",
        extensions: &["g6", "s6"],
        has_mark: |line| begins(line, &[">>graph6<<", ">>sparse6<<"]),
        advice: AS_GRAPH,
    },
    Foreign {
        name: "NetworkX's JSON",
        extensions: &[],
        has_mark: |line| line.contains("\"multigraph\":"),
        advice: AS_GRAPH,
    },
    LP_SOLVE,
];

impl Foreign {
    fn refusal(&self) -> Fault {
        Fault::whole(format!("this looks like {}, which lehr does not read; {}", self.name, self.advice))
    }
}

/// Refuses a file that a reader would take, but for another problem than it holds.
pub(super) fn refuse_lookalike(text: &str, name: &Path) -> Result<(), Fault> {
    // As OPB, a model of lp_solve would have only binary variables.
    if has_extension(name, &["lp"]) && opb::has_signature(text) && !opb::has_header(text) {
        return Err(Fault::whole(format!("{}; if it is OPB, say ‹format=opb›", LP_SOLVE.refusal().cause)));
    }
    // The rows of these could pass for a list of edges under a title.
    let first =
        text.trim_start().chars().take(200).take_while(|&c| c != '\n').collect::<String>().to_lowercase();
    let lists_edges = |it: &&Foreign| it.advice == AS_GRAPH && (it.has_mark)(&first);
    FORMATS.iter().find(lists_edges).map_or(Ok(()), |it| Err(it.refusal()))
}

/// What to say of a file that could not be read, if it is of one of these formats.
pub(super) fn refusal(text: &str, name: &Path) -> Option<Fault> {
    let ends = all_lines(text).take(LINES).map(|line| line.text).chain(text.lines().rev().take(LINES));
    let lines: Vec<_> =
        ends.map(|line| line.trim().chars().take(200).collect::<String>().to_lowercase()).collect();
    let by_marks = || FORMATS.iter().find(|it| lines.iter().any(|line| (it.has_mark)(line)));
    FORMATS.iter().find(|it| has_extension(name, it.extensions)).or_else(by_marks).map(Foreign::refusal)
}
