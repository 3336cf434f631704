//! The colours of variables and edges, and the sentences that explain them.

use crate::problem::{Kind, Problem, Vartype};
use crate::report::ink::{BLUE, PALE};

pub type Edge = (usize, usize, f64);

/// Whether an edge works against the objective in this assignment.
pub fn is_broken(problem: &Problem, &(i, j, weight): &Edge, assignment: &[i32]) -> bool {
    let same = assignment[i] == assignment[j];
    let cost = weight * problem.sense().sign();
    match problem.vartype() {
        Some(Vartype::Binary) => cost > 0.0 && same && assignment[i] == 1,
        Some(Vartype::Spin) => cost != 0.0 && same == (cost > 0.0),
        // Marks the edges of a clique, and any that spoil an independent set.
        None if matches!(problem.kind(), Kind::Clique | Kind::IndependentSet) => same && assignment[i] == 1,
        None => weight != 0.0 && same == (weight > 0.0),
    }
}

/// What the colours of variables say.
pub fn key_to_values(problem: &Problem) -> &'static str {
    match (problem.kind(), problem.vartype()) {
        (Kind::Colouring, _) => "Each vertex has its colour.",
        (Kind::MaxCut, _) => "Dark and pale are the two sides of the cut.",
        (Kind::Assignment, _) => "Each facility has the colour of its site.",
        (Kind::Constrained, _) => "Dark is above 0, and pale is 0 or below.",
        (Kind::Clique | Kind::IndependentSet, _) => "Dark vertices are chosen.",
        (_, Some(Vartype::Spin)) => "Dark is +1 and pale is -1.",
        _ => "Dark is 1 and pale is 0.",
    }
}

/// What the colour of broken edges says.
pub fn key_to_edges(problem: &Problem) -> &'static str {
    match (problem.kind(), problem.vartype()) {
        (Kind::Colouring, _) => "Orange edges join equal colours.",
        (Kind::MaxCut, _) => "Orange marks each edge that is positive and uncut, or negative and cut.",
        (Kind::Clique | Kind::IndependentSet, _) => "Orange edges join two of them.",
        _ => "Orange marks each coupling that works against the objective.",
    }
}

pub fn colour_of(problem: &Problem, value: i32) -> String {
    /// Told apart by most eyes, and from the orange of broken edges.
    const FIRST: [&str; 12] = [
        BLUE, "#f2c94c", "#3aa981", "#c96aa8", "#7cc4ee", "#39414e", "#b5d46a", "#8a6b4d", "#ffffff",
        "#6b3fc0", "#8f1d2c", "#f6c6d0",
    ];
    const GOLDEN_ANGLE: f64 = 137.508;
    match (problem.kind(), FIRST.get(value as usize)) {
        (Kind::Colouring | Kind::Assignment, Some(&colour)) => colour.into(),
        (Kind::Colouring | Kind::Assignment, None) if value >= 0 => {
            format!("hsl({:.0},55%,{}%)", f64::from(value) * GOLDEN_ANGLE % 360.0, 40 + value % 3 * 16)
        }
        _ => if value > 0 { BLUE } else { PALE }.into(),
    }
}
