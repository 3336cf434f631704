//! Pictures of assignments: whichever of a tour, a lattice, a graph or a mosaic suits the problem.

mod graph;
mod lattice;
mod layout;
mod tour;

use super::ink::{BLUE, PALE, Px, WIDTH, figure};
use crate::problem::{Kind, Problem, Vartype};
use graph::Graph;
use lattice::Lattice;
use lehr_problems::encodings as model;
use maud::{Markup, html};
use tour::Tour;

/// A fixed place for each variable, in which any assignment can be shown.
pub trait Drawing {
    /// Its width and height, in its own units.
    fn size(&self) -> [f64; 2];

    /// About how many shapes it has.
    fn mark_count(&self) -> usize;

    /// Names are drawn in a `large` one alone.
    fn marks(&self, assignment: &[i32], large: bool) -> Markup;

    /// How to read it.
    fn caption(&self) -> String;

    fn height_within(&self, [width, height]: [f64; 2]) -> f64 {
        height.min(width * self.size()[1] / self.size()[0])
    }

    /// Fitted into a rectangle of a figure.
    fn placed(&self, [x, y]: [f64; 2], [width, height]: [f64; 2], assignment: &[i32], large: bool) -> Markup {
        let [own_width, own_height] = self.size().map(Px);
        html! {
            svg x=(Px(x)) y=(Px(y)) width=(Px(width)) height=(Px(height))
                viewBox={ "0 0 " (own_width) " " (own_height) } overflow="visible" {
                (self.marks(assignment, large))
            }
        }
    }

    fn figure(&self, assignment: &[i32]) -> Markup {
        const MARGIN: f64 = 12.0;
        let width = WIDTH - 2.0 * MARGIN;
        let height = self.height_within([width, if self.mark_count() < 30 { 320.0 } else { 480.0 }]);
        figure(
            &self.caption(),
            height + 2.0 * MARGIN,
            self.placed([MARGIN; 2], [width, height], assignment, true),
        )
    }
}

pub fn of(problem: &Problem) -> Box<dyn Drawing + '_> {
    if let model::Problem::Tour(tour) = problem.model() {
        return Box::new(Tour::new(tour, problem.variables()));
    }
    let edges = problem.edges();
    if let Some(lattice) = Lattice::found_in(problem, &edges) {
        Box::new(lattice)
    } else if Graph::suits(problem, &edges) {
        Box::new(Graph::new(problem, edges))
    } else {
        Box::new(Lattice::mosaic(problem))
    }
}

type Edge = (usize, usize, f64);

/// Whether an edge works against the objective in this assignment.
fn is_broken(problem: &Problem, &(i, j, weight): &Edge, assignment: &[i32]) -> bool {
    let (same, cost) = (assignment[i] == assignment[j], weight * problem.sense().sign());
    match problem.vartype() {
        Some(Vartype::Binary) => cost > 0.0 && same && assignment[i] == 1,
        Some(Vartype::Spin) => cost != 0.0 && same == (cost > 0.0),
        // Marks the edges of a clique, and any that spoil an independent set.
        None if matches!(problem.kind(), Kind::Clique | Kind::IndependentSet) => same && assignment[i] == 1,
        None => weight != 0.0 && same == (weight > 0.0),
    }
}

/// What the colours of variables say.
fn key_to_values(problem: &Problem) -> &'static str {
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
fn key_to_edges(problem: &Problem) -> &'static str {
    match (problem.kind(), problem.vartype()) {
        (Kind::Colouring, _) => "Orange edges join equal colours.",
        (Kind::MaxCut, _) => "Orange marks each edge that is positive and uncut, or negative and cut.",
        (Kind::Clique | Kind::IndependentSet, _) => "Orange edges join two of them.",
        _ => "Orange marks each coupling that works against the objective.",
    }
}

fn colour_of(problem: &Problem, value: i32) -> String {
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
