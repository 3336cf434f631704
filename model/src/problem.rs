//! Problems in their users' own terms.

use crate::energy::Energy;

/// The most variables, or units, of a problem.
pub const MAX_VARIABLES: usize = 4_000_000;
/// The most terms of a problem.
pub const MAX_TERMS: usize = 50_000_000;

/// One edge of a graph, between vertices that are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub ends: (u32, u32),
    pub weight: f64,
}

/// Split the vertices in two so that the edges between the sides weigh the most.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub vertices: usize,
    pub edges: Vec<Edge>,
}

impl Problem {
    /// Minus the weight of the cut.
    pub fn energy(&self) -> Energy {
        let mut energy = Energy::new(self.vertices);
        for edge in &self.edges {
            energy.add_spin_pair(edge.ends.0, edge.ends.1, edge.weight / 2.0);
        }
        energy
    }

    /// The weight of the cut, from the problem's own numbers.
    pub fn objective(&self, sides: &[bool]) -> f64 {
        let cut = self.edges.iter().filter(|edge| sides[edge.ends.0 as usize] != sides[edge.ends.1 as usize]);
        cut.fold(0.0, |sum, edge| sum + edge.weight)
    }
}
