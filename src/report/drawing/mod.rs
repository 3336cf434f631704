//! Pictures of assignments: whichever of a tour, a lattice, a graph or a mosaic suits the problem.

mod colours;
mod frame;
mod graph;
mod lattice;
mod layout;
mod tour;

pub use frame::Drawing;

use crate::problem::Problem;
use graph::Graph;
use lattice::Lattice;
use lehr_problems::encodings as model;
use tour::Tour;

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
