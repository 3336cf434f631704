//! Integer weights and fields, stored a row a unit.

use serde::{Deserialize, Serialize};

/// A symmetric net with integer weights. The gap of a unit is `field + sum weight * spin`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Network {
    /// The links of unit `u` are those from `row_starts[u]` up to `row_starts[u + 1]`.
    row_starts: Vec<u32>,
    neighbours: Vec<u32>,
    weights: Vec<i32>,
    fields: Vec<i64>,
}

impl Network {
    /// Builds the rows from one entry a pair.
    pub(crate) fn new(links: &[(u32, u32, i32)], fields: Vec<i64>) -> Self {
        let mut row_starts = vec![0u32; fields.len() + 1];
        for &(i, j, _) in links {
            row_starts[i as usize + 1] += 1;
            row_starts[j as usize + 1] += 1;
        }
        for unit in 0..fields.len() {
            row_starts[unit + 1] += row_starts[unit];
        }
        let mut free = row_starts.clone();
        let mut neighbours = vec![0; 2 * links.len()];
        let mut weights = vec![0; 2 * links.len()];
        for &(i, j, weight) in links {
            for (unit, neighbour) in [(i, j), (j, i)] {
                let place = &mut free[unit as usize];
                neighbours[*place as usize] = neighbour;
                weights[*place as usize] = weight;
                *place += 1;
            }
        }
        Self { row_starts, neighbours, weights, fields }
    }

    pub fn units(&self) -> usize {
        self.fields.len()
    }

    /// The number of linked pairs.
    pub fn link_count(&self) -> usize {
        self.weights.len() / 2
    }

    /// The neighbours of a unit, each with the weight of the link.
    #[inline]
    pub fn links(&self, unit: usize) -> impl ExactSizeIterator<Item = (usize, i32)> + Clone {
        let row = self.row_starts[unit] as usize..self.row_starts[unit + 1] as usize;
        self.neighbours[row.clone()]
            .iter()
            .zip(&self.weights[row])
            .map(|(&unit, &weight)| (unit as usize, weight))
    }

    /// The weight between two units, which is 0 if they have no link. Neighbours are kept in order.
    #[inline]
    pub fn weight(&self, unit: usize, other: u32) -> i32 {
        let start = self.row_starts[unit] as usize;
        let neighbours = &self.neighbours[start..self.row_starts[unit + 1] as usize];
        neighbours.binary_search(&other).map_or(0, |place| self.weights[start + place])
    }

    pub fn degree(&self, unit: usize) -> usize {
        self.links(unit).len()
    }

    #[inline]
    pub fn field(&self, unit: usize) -> i64 {
        self.fields[unit]
    }

    /// How far the neighbours of a unit can move its gap from its field, either way.
    pub fn swing(&self, unit: usize) -> i64 {
        self.links(unit).map(|(_, weight)| i64::from(weight).abs()).sum()
    }

    /// The magnitude of every weight, twice.
    pub fn weight_magnitudes(&self) -> impl Iterator<Item = u32> {
        self.weights.iter().map(|weight| weight.unsigned_abs())
    }
}
