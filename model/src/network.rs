//! Integer weights and fields, stored a row a unit.

use crate::term::Term;
use serde::{Deserialize, Serialize};

/// A symmetric net with integer weights. The gap of a unit is `field + sum weight * spin`, plus the pull of
/// its native terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Network {
    /// The links of unit `u` are those from `row_starts[u]` up to `row_starts[u + 1]`.
    row_starts: Vec<u32>,
    neighbours: Vec<u32>,
    weights: Vec<i32>,
    fields: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    terms: Vec<Term>,
    /// The places in `terms` of those of each unit. Empty if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    terms_of: Vec<Vec<u32>>,
}

impl Network {
    /// Builds the rows from one entry a pair. [`Self::weight`] needs the entries sorted, each with its lower end first.
    pub fn new(links: &[(u32, u32, i32)], fields: Vec<i64>) -> Self {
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
        Self { row_starts, neighbours, weights, fields, terms: Vec::new(), terms_of: Vec::new() }
    }

    pub(crate) fn with_terms(self, terms: Vec<Term>) -> Self {
        let mut terms_of = vec![Vec::new(); if terms.is_empty() { 0 } else { self.units() }];
        for (place, term) in (0..).zip(&terms) {
            term.bits.iter().for_each(|bit| terms_of[bit.unit as usize].push(place));
        }
        Self { terms, terms_of, ..self }
    }

    /// The same units, with a link of weight 1 between any two that a link or a term joins.
    pub(crate) fn conflicts(&self) -> Self {
        let mut links = Vec::new();
        let mut joined_to = vec![usize::MAX; self.units()];
        for unit in 0..self.units() {
            let in_terms = self.terms_of(unit).flat_map(|term| &term.bits).map(|bit| bit.unit as usize);
            for other in self.links(unit).map(|link| link.0).chain(in_terms) {
                if other > unit && std::mem::replace(&mut joined_to[other], unit) != unit {
                    links.push((unit as u32, other as u32, 1));
                }
            }
        }
        Self::new(&links, vec![0; self.units()])
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The native terms that a unit is in.
    #[inline]
    pub fn terms_of(&self, unit: usize) -> impl ExactSizeIterator<Item = &Term> + Clone {
        self.terms_of
            .get(unit)
            .map_or(&[][..], Vec::as_slice)
            .iter()
            .map(|&place| &self.terms[place as usize])
    }

    /// The links and the terms of a unit, each of which adds to its gap.
    pub fn fan_in(&self, unit: usize) -> usize {
        self.degree(unit) + self.terms_of(unit).len()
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
        let weights = self.links(unit).map(|link| link.1).chain(self.terms_of(unit).map(|term| term.cost));
        weights.map(|weight| i64::from(weight).abs()).sum()
    }

    /// No gap of two-state units, and no partial sum of one, is larger in magnitude.
    pub fn largest_gap(&self) -> u64 {
        (0..self.units()).map(|unit| self.swing(unit) + self.field(unit).abs()).max().unwrap_or(0) as u64
    }

    /// The magnitude of every link's weight, twice, and of every term's cost.
    pub fn weight_magnitudes(&self) -> impl Iterator<Item = u32> {
        self.weights
            .iter()
            .chain(self.terms.iter().map(|term| &term.cost))
            .map(|weight| weight.unsigned_abs())
    }
}
