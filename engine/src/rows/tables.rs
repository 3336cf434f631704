//! What the runs of a job share: the part that each unit plays, and the rows that it is in.

use super::one_hot::{OneHots, Permutation};
use super::presolve::presolve;
use super::weights::Weights;
use lehr_model::network::Network;
use lehr_model::rows::{Integer, Product, Row, Rows};
use std::ops::Range;

/// How a unit can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Fixed(bool),
    /// It flips alone.
    Free,
    /// It takes over from the unit of this choice that is on.
    Choice {
        choice: u32,
        place: u32,
    },
    /// It swaps two rows of a permutation.
    Cell {
        permutation: u32,
        row: u32,
        column: u32,
    },
    /// It steps this integer by its place value.
    Digit(u32),
    /// It follows the factors of this product.
    Product(u32),
}

/// One coefficient of one row.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub unit: u32,
    pub row: u32,
    pub coefficient: f64,
}

#[derive(Debug)]
pub struct Tables {
    pub weights: Weights,
    pub integers: Vec<Integer>,
    pub products: Vec<Product>,
    pub has_objective: bool,
    pub roles: Vec<Role>,
    pub choices: Vec<Vec<u32>>,
    pub permutations: Vec<Permutation>,
    /// The rows that moves may break, at a price.
    pub rows: Vec<Row>,
    /// Sorted by unit.
    pub entries: Vec<Entry>,
    entry_starts: Vec<u32>,
    /// The products that each unit is a factor of, and whether it is negated there. Empty if there are none.
    products_of: Vec<Vec<(u32, bool)>>,
    /// Whether any two units of one choice, or of one line of a permutation, are linked.
    pub rivals_linked: bool,
}

impl Tables {
    pub fn new(network: &Network, model: &Rows, clamps: &[(usize, u32)]) -> Self {
        let units = network.units();
        let (mut rows, fixed) = presolve(model, units, clamps);
        let mut roles = vec![Role::Free; units];
        for (index, integer) in (0..).zip(&model.integers) {
            integer.units().for_each(|unit| roles[unit as usize] = Role::Digit(index));
        }
        let mut products_of = vec![Vec::new(); if model.products.is_empty() { 0 } else { units }];
        for (index, product) in (0..).zip(&model.products) {
            roles[product.unit as usize] = Role::Product(index);
            product
                .factors
                .iter()
                .for_each(|factor| products_of[factor.unit as usize].push((index, factor.negated)));
        }
        roles.iter_mut().zip(fixed).for_each(|(role, fixed)| *role = fixed.map_or(*role, Role::Fixed));
        let free: Vec<_> = roles.iter().map(|&role| role == Role::Free).collect();
        let OneHots { choices, permutations } = OneHots::extract(&mut rows, &free);
        for (choice, members) in (0..).zip(&choices) {
            (0..)
                .zip(members)
                .for_each(|(place, &unit)| roles[unit as usize] = Role::Choice { choice, place });
        }
        for (permutation, Permutation { size, cells }) in (0..).zip(&permutations) {
            for (place, &unit) in (0..).zip(cells) {
                let row = place / *size as u32;
                let column = place % *size as u32;
                roles[unit as usize] = Role::Cell { permutation, row, column };
            }
        }
        let mut entries = Vec::new();
        for (row, Row { terms, .. }) in (0..).zip(&rows) {
            entries.extend(terms.iter().map(|&(unit, whole)| Entry { unit, row, coefficient: whole as f64 }));
        }
        entries.sort_by_key(|entry| entry.unit);
        let start = |unit| entries.partition_point(|entry| entry.unit < unit) as u32;
        let entry_starts = (0..=units as u32).map(start).collect();
        let has_linked_rival = |unit| network.links(unit).any(|link| are_rivals(roles[unit], roles[link.0]));
        let rivals_linked = (0..units).any(has_linked_rival);
        let weights = Weights::new(network);
        let integers = model.integers.clone();
        let products = model.products.clone();
        Self {
            weights,
            integers,
            products,
            has_objective: network.largest_gap() > 0,
            roles,
            choices,
            permutations,
            rows,
            entries,
            entry_starts,
            products_of,
            rivals_linked,
        }
    }

    #[inline]
    pub fn entry_range(&self, unit: u32) -> Range<usize> {
        self.entry_starts[unit as usize] as usize..self.entry_starts[unit as usize + 1] as usize
    }

    #[inline]
    pub fn entries_of(&self, unit: u32) -> &[Entry] {
        &self.entries[self.entry_range(unit)]
    }

    #[inline]
    pub fn products_of(&self, unit: u32) -> &[(u32, bool)] {
        self.products_of.get(unit as usize).map_or(&[], Vec::as_slice)
    }
}

fn are_rivals(one: Role, other: Role) -> bool {
    match (one, other) {
        (Role::Choice { choice, .. }, Role::Choice { choice: other, .. }) => choice == other,
        (Role::Cell { permutation, row, column }, Role::Cell { permutation: p, row: r, column: c }) => {
            permutation == p && (row == r || column == c)
        }
        _ => false,
    }
}
