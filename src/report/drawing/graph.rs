//! Dots and lines, with neighbours near each other.

use super::Drawing;
use super::colours::{Edge, colour_of, is_broken, key_to_edges, key_to_values};
use super::layout::{Dots, spread};
use crate::problem::Problem;
use crate::report::ink::{EMBER, MUTED, Px, segments};
use maud::{Markup, html};
use std::collections::VecDeque;

/// Beyond these a graph is a ball of wool, and laying it out takes long.
const MOST_VERTICES: usize = 500;
const MOST_EDGES: usize = 6000;
/// A layout comes out round, and a page is wide.
const STRETCH: f64 = 1.7;

pub struct Graph<'a> {
    problem: &'a Problem,
    edges: Vec<Edge>,
    dots: Dots,
}

impl<'a> Graph<'a> {
    pub fn suits(problem: &Problem, edges: &[Edge]) -> bool {
        problem.model().variables() <= MOST_VERTICES && (1..=MOST_EDGES).contains(&edges.len())
    }

    pub fn new(problem: &'a Problem, edges: Vec<Edge>) -> Self {
        let mut neighbours = vec![Vec::new(); problem.model().variables()];
        for &(i, j, _) in &edges {
            neighbours[i].push(j);
            neighbours[j].push(i);
        }
        let hops: Vec<_> = (0..neighbours.len()).map(|vertex| hops_from(vertex, &neighbours)).collect();
        let unconnected = hops.iter().flatten().flatten().max().map_or(2, |most| (most * 2 / 3).max(2));
        let places = spread(hops.len(), |i, j| hops[i][j].unwrap_or(unconnected).into());
        let places: Vec<_> = places.into_iter().map(|[x, y]| [STRETCH * x, y]).collect();
        Self { problem, edges, dots: Dots::new(&places, problem.variables()) }
    }
}

/// The fewest edges from one vertex to each that it can reach.
fn hops_from(start: usize, neighbours: &[Vec<usize>]) -> Vec<Option<u32>> {
    let mut hops = vec![None; neighbours.len()];
    let mut waiting = VecDeque::from([(start, 0)]);
    while let Some((vertex, count)) = waiting.pop_front() {
        if hops[vertex].is_none() {
            hops[vertex] = Some(count);
            waiting.extend(neighbours[vertex].iter().map(|&next| (next, count + 1)));
        }
    }
    hops
}

impl Drawing for Graph<'_> {
    fn size(&self) -> [f64; 2] {
        self.dots.size
    }

    fn mark_count(&self) -> usize {
        self.dots.places.len() + 4 * self.edges.len()
    }

    fn marks(&self, assignment: &[i32], large: bool) -> Markup {
        let lines = |broken: bool| {
            let edges = self.edges.iter().filter(|edge| is_broken(self.problem, edge, assignment) == broken);
            // The more there are, the finer they are drawn.
            let width = (12.0 / (edges.clone().count() as f64).sqrt()).min(if broken { 3.0 } else { 1.2 });
            let data = segments(edges.map(|&(i, j, _)| [self.dots.places[i], self.dots.places[j]]));
            (data, Px(if large { width } else { 1.6 * width }))
        };
        let [(kept, kept_width), (broken, broken_width)] = [false, true].map(lines);
        let radius =
            (60.0 / (assignment.len() as f64).sqrt()).clamp(4.0, 12.0) * if large { 1.0 } else { 1.3 };
        html! {
            path d=(kept) stroke=(MUTED) stroke-opacity="0.55" stroke-width=(kept_width) {}
            path.broken d=(broken) stroke=(EMBER) stroke-width=(broken_width) {}
            (self.dots.marks(radius, |vertex| colour_of(self.problem, assignment[vertex]), large))
        }
    }

    fn caption(&self) -> String {
        format!("{} {}", key_to_values(self.problem), key_to_edges(self.problem))
    }
}
