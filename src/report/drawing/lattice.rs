//! A cell for each variable, row by row.

use super::Drawing;
use super::colours::{Edge, colour_of, is_broken, key_to_edges, key_to_values};
use crate::problem::Problem;
use crate::report::ink::{EMBER, segments};
use maud::{Markup, html};
use std::collections::BTreeMap;

/// A page with more would be slow to open.
const MOST_CELLS: usize = 250_000;
/// In fewer rows or columns, a ring or a ladder is clearer as a graph.
const LEAST_SIDE: usize = 3;

pub struct Lattice<'a> {
    problem: &'a Problem,
    cells: usize,
    columns: usize,
    /// Whether rows are drawn upright, which lays a tall lattice on its side.
    turned: bool,
    /// The edges to draw. A mosaic has none, since its neighbours in the picture are not neighbours in the problem.
    edges: Vec<Edge>,
}

impl<'a> Lattice<'a> {
    /// The grid or torus, numbered row by row, that holds all of the edges, if they are most of its own.
    pub fn found_in(problem: &'a Problem, edges: &[Edge]) -> Option<Self> {
        let cells = problem.model().variables();
        if cells > MOST_CELLS || edges.len() <= cells {
            return None;
        }
        let holds_all = |&columns: &usize| {
            let beside = |one: usize, other: usize, side: usize| [1, side - 1].contains(&one.abs_diff(other));
            edges.iter().all(|&(i, j, _)| {
                let [x, y] = [i % columns, i / columns];
                let [to_x, to_y] = [j % columns, j / columns];
                (y == to_y && beside(x, to_x, columns)) || (x == to_x && beside(y, to_y, cells / columns))
            })
        };
        let columns =
            (LEAST_SIDE..=cells / LEAST_SIDE).filter(|&side| cells.is_multiple_of(side)).find(holds_all)?;
        Some(Self { problem, cells, columns, turned: cells / columns > columns, edges: edges.to_vec() })
    }

    /// The variables in their order, for a problem of no shape that can be drawn.
    pub fn mosaic(problem: &'a Problem) -> Self {
        let cells = problem.model().variables().min(MOST_CELLS);
        let columns = (4 * cells).isqrt().max(1).next_multiple_of(10).max(30);
        Self { problem, cells, columns, turned: false, edges: Vec::new() }
    }

    fn oriented<T>(&self, along: T, across: T) -> [T; 2] {
        if self.turned { [across, along] } else { [along, across] }
    }

    /// The data of a path for each value, with equal neighbours in a row joined.
    fn areas(&self, assignment: &[i32]) -> BTreeMap<i32, String> {
        let mut areas = BTreeMap::<i32, String>::new();
        for (row, values) in assignment[..self.cells].chunks(self.columns).enumerate() {
            let mut column = 0;
            for equal in values.chunk_by(i32::eq) {
                let [x, y] = self.oriented(column, row);
                let [width, height] = self.oriented(equal.len(), 1);
                *areas.entry(equal[0]).or_default() += &format!("M{x} {y}h{width}v{height}h-{width}z");
                column += equal.len();
            }
        }
        areas
    }

    /// The side that the cells of an edge share. For an edge that wraps around, it is on the far border.
    fn border(&self, &(i, j, _): &Edge) -> [[f64; 2]; 2] {
        let [first, last] = [i.min(j), i.max(j)].map(|cell| [cell % self.columns, cell / self.columns]);
        let axis = usize::from(first[0] == last[0]);
        let mut from = last;
        from[axis] += usize::from(last[axis] - first[axis] > 1);
        let mut to = from;
        to[1 - axis] += 1;
        [from, to].map(|[column, row]| self.oriented(column as f64, row as f64))
    }
}

impl Drawing for Lattice<'_> {
    fn size(&self) -> [f64; 2] {
        self.oriented(self.columns as f64, self.cells.div_ceil(self.columns).max(1) as f64)
    }

    fn mark_count(&self) -> usize {
        self.cells
    }

    fn marks(&self, assignment: &[i32], _: bool) -> Markup {
        let broken = self.edges.iter().filter(|edge| is_broken(self.problem, edge, assignment));
        html! {
            @for (value, area) in self.areas(assignment) {
                path.cells data-value=(value) d=(area) fill=(colour_of(self.problem, value)) shape-rendering="crispEdges" {}
            }
            path.broken d=(segments(broken.map(|edge| self.border(edge)))) stroke=(EMBER)
                stroke-width=(if self.cells < 400 { 0.12 } else { 0.24 }) stroke-linecap="round" {}
        }
    }

    fn caption(&self) -> String {
        let [width, height] = self.size();
        let values = key_to_values(self.problem);
        match self.edges.len() {
            0 if self.cells < self.problem.model().variables() => {
                format!("The first {MOST_CELLS} variables, {width} to a row. {values}")
            }
            0 => format!("The variables in order, {width} to a row. {values}"),
            _ => format!("A lattice of {width} by {height}. {values} {}", key_to_edges(self.problem)),
        }
    }
}
