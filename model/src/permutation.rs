//! Problems whose states are permutations. A plan of one has a unit for each place, whose level is what stands there.

use crate::distances::Distances;
use std::sync::Arc;

/// So many cities show how near the cities of a tour are to each other.
const SAMPLED_CITIES: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Permutation {
    /// The levels are the city at each position.
    Tour(Arc<Distances>),
    /// The levels are the site of each facility.
    Assignment(Arc<Assignment>),
}

/// The cost of sites `p` is the sum of `flow(i, j) * distance(p[i], p[j])`.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub size: usize,
    /// Row after row, as are the distances.
    pub flows: Vec<f64>,
    pub distances: Vec<f64>,
}

impl Assignment {
    #[inline]
    pub fn flow(&self, from: usize, to: usize) -> f64 {
        self.flows[from * self.size + to]
    }

    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        self.distances[from * self.size + to]
    }
}

impl Permutation {
    pub fn size(&self) -> usize {
        match self {
            Self::Tour(distances) => distances.cities(),
            Self::Assignment(assignment) => assignment.size,
        }
    }

    /// The objective, where `level` gives that of each unit.
    pub fn cost(&self, level: impl Fn(usize) -> usize) -> f64 {
        let size = self.size();
        match self {
            Self::Tour(distances) => {
                (0..size).fold(0.0, |sum, at| sum + distances.between(level(at), level((at + 1) % size)))
            }
            Self::Assignment(it) => {
                let pairs = (0..size).flat_map(|i| (0..size).map(move |j| (i, j)));
                pairs.fold(0.0, |sum, (i, j)| sum + it.flow(i, j) * it.distance(level(i), level(j)))
            }
        }
    }

    /// A whole number above 0 that is higher for a lower cost, as the [score](crate::score) of a net is.
    pub fn score(&self, levels: &[u32]) -> u64 {
        let cost = self.cost(|unit| levels[unit] as usize);
        if cost < 0.0 { cost.to_bits() } else { (u64::MAX >> 1) - cost.to_bits() }
    }

    /// About what a small move changes the cost by. It is the step of a gap, in which temperatures are counted.
    pub fn typical_change(&self) -> f64 {
        let size = self.size();
        let change = match self {
            Self::Tour(distances) => {
                let ways = |city| (0..size).map(move |other| distances.between(city, other));
                let nearest = |city| ways(city).filter(|&way| way > 0.0).reduce(f64::min).unwrap_or(0.0);
                let sample = (0..size).step_by(size.div_ceil(SAMPLED_CITIES));
                sample.clone().map(nearest).sum::<f64>() / sample.len() as f64
            }
            Self::Assignment(it) => {
                let mean = |matrix: &[f64]| {
                    matrix.iter().map(|entry| entry.abs()).sum::<f64>() / matrix.len() as f64
                };
                mean(&it.flows) * mean(&it.distances) * (size as f64).sqrt()
            }
        };
        if change.is_normal() { change } else { 1.0 }
    }
}
