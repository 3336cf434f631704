//! The objectives of many runs at once, from the file's own numbers, where scores cannot give them exactly.

use lehr_engine::slices::{Gate, Slice, Term, sums};
use lehr_engine::software::Instructions;
use lehr_problems::encodings::{Edge, Problem, Vartype};

/// The terms of a cut or of a quadratic model, in the file's order.
pub(super) struct RealTerms {
    instructions: Instructions,
    terms: Vec<Term>,
    offset: f64,
}

impl RealTerms {
    /// None for other kinds of problem.
    pub fn of(problem: &Problem, instructions: Instructions) -> Option<Self> {
        let (edges, vartype, offset) = match problem {
            Problem::MaxCut(graph) => (&graph.edges, None, 0.0),
            Problem::Quadratic(model) => (&model.terms, Some(model.vartype), model.offset),
            _ => return None,
        };
        let term = |&Edge { ends: units, weight }| {
            let (gate, values) = match vartype {
                None => (Gate::Xor, [0.0, weight]),
                Some(Vartype::Binary) => (Gate::And, [0.0, weight]),
                Some(Vartype::Spin) if units.0 == units.1 => (Gate::And, [-weight, weight]),
                Some(Vartype::Spin) => (Gate::Xor, [weight, -weight]),
            };
            Term { units, gate, values }
        };
        Some(Self { instructions, terms: edges.iter().map(term).collect(), offset })
    }

    /// Of each of the first so many runs, to the last bit as if each were decoded and scored.
    pub fn objectives(&self, on: &[Slice], runs: u32) -> Vec<f64> {
        sums(self.instructions, &self.terms, on, runs).into_iter().map(|sum| sum + self.offset).collect()
    }
}
