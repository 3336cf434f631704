//! Max-Cut.

use super::{Edge, Formulation, Score, Sense};
use lehr_model::energy::Energy;

/// Split the vertices in two so that the edges between the sides weigh the most.
#[derive(Clone, Debug, PartialEq)]
pub struct MaxCut {
    pub vertices: usize,
    pub edges: Vec<Edge>,
    pub sense: Sense,
}

impl MaxCut {
    pub fn new(vertices: usize, edges: Vec<Edge>) -> Self {
        Self { vertices, edges, sense: Sense::Max }
    }
}

impl Formulation for MaxCut {
    fn variables(&self) -> usize {
        self.vertices
    }

    fn sense(&self) -> Sense {
        self.sense
    }

    fn energy(&self) -> Energy {
        let mut energy = Energy::new(self.vertices);
        for &Edge { ends: (i, j), weight } in &self.edges {
            energy.add_spin_pair(i, j, -self.sense.sign() * weight / 2.0);
        }
        energy
    }

    fn score(&self, sides: &[i32]) -> Score {
        // A product, since no processor can predict which edges are cut.
        let cut = |&Edge { ends: (i, j), weight }| weight * f64::from(sides[i as usize] ^ sides[j as usize]);
        Score::of(self.edges.iter().map(cut).fold(0.0, |sum, weight| sum + weight))
    }
}
