//! Linear constraints on units, with whole coefficients.

use crate::bit::Bit;
use crate::permutation::Permutation;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The sizes of a row's coefficients add up to no more than this, so every sum of them is exact in an `f64`.
pub const MAX_ROW_SIZE: f64 = (1u64 << 53) as f64;

/// The share of its uphill moves that a steered run keeps, at its start and at its end.
const KEPT_SHARES: [f64; 2] = [0.15, 0.0002];

/// The share of uphill moves that a steered run keeps, as its `progress` goes from 0 to 1.
pub fn kept_share(progress: f64) -> f64 {
    KEPT_SHARES[0] * libm::pow(KEPT_SHARES[1] / KEPT_SHARES[0], progress)
}

/// All that constrains the units of a net.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub rows: Vec<Row>,
    pub integers: Vec<Integer>,
    pub products: Vec<Product>,
    /// With one, the units have its levels and its cost, and there is nothing else. No circuit has such a plan.
    #[serde(skip)]
    pub permutation: Option<Permutation>,
}

impl Rows {
    /// Just one unit is on in each run of `choices` units.
    pub fn one_of(choices: usize, count: usize) -> Self {
        let rows = (0..count).map(|index| Row::one_hot(index * choices..(index + 1) * choices));
        Self { rows: rows.collect(), ..Self::default() }
    }

    /// Just one unit is on in each row and in each column of a square.
    pub fn permutation(size: usize) -> Self {
        let mut square = Self::one_of(size, size);
        square.rows.extend((0..size).map(|column| Row::one_hot((column..size * size).step_by(size))));
        square
    }

    /// Whether the rows only say that each of so many units is one of a set of choices, as in a colouring.
    pub fn are_disjoint_choices(&self, units: usize) -> bool {
        let is_choice =
            |row: &Row| [row.least, row.most] == [1, 1] && row.terms.iter().all(|term| term.1 == 1);
        let members = self.rows.iter().flat_map(|row| &row.terms).map(|term| term.0);
        self.rows.iter().all(is_choice) && members.eq(0..units as u32)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
            && self.integers.is_empty()
            && self.products.is_empty()
            && self.permutation.is_none()
    }

    /// The terms of all rows, and the factors of all products.
    pub fn entries(&self) -> usize {
        let factors = self.products.iter().map(|product| product.factors.len());
        self.rows.iter().map(|row| row.terms.len()).chain(factors).sum()
    }
}

/// `least <= sum coefficient * unit <= most`, over units of 0 and 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Sorted by unit, with each unit once and no zeros.
    pub terms: Vec<(u32, i64)>,
    pub least: i64,
    pub most: i64,
}

impl Row {
    fn one_hot(units: impl Iterator<Item = usize>) -> Self {
        Self { terms: units.map(|unit| (unit as u32, 1)).collect(), least: 1, most: 1 }
    }

    /// At least one of the bits is 1. No unit may come twice.
    pub fn clause(bits: impl IntoIterator<Item = Bit>) -> Self {
        let mut terms: Vec<_> =
            bits.into_iter().map(|bit| (bit.unit, if bit.negated { -1 } else { 1 })).collect();
        terms.sort_unstable();
        let [lowest, most] = reach(&terms);
        Self { terms, least: lowest + 1, most }
    }

    /// Divides out a common factor, and draws the bounds in to at most one step beyond the sums that can be.
    pub fn reduced(mut terms: Vec<(u32, i64)>, [least, most]: [i64; 2]) -> Self {
        let [lowest, highest] = reach(&terms);
        let (least, most) = (least.clamp(lowest, highest + 1), most.clamp(lowest - 1, highest));
        let factor = terms.iter().fold(0, |factor, term| num_integer::gcd(factor, term.1)).max(1);
        terms.iter_mut().for_each(|term| term.1 /= factor);
        Self { terms, least: -(-least).div_euclid(factor), most: most.div_euclid(factor) }
    }

    /// The lowest and the highest sum.
    pub fn reach(&self) -> [i64; 2] {
        reach(&self.terms)
    }

    /// What the sum of a state has to gain to reach the nearer bound.
    pub fn shortfall(&self, on: &[bool]) -> i64 {
        let sum: i64 = self.terms.iter().filter(|term| on[term.0 as usize]).map(|term| term.1).sum();
        sum.max(self.least).min(self.most) - sum
    }

    /// False if no sum within its reach lies between its bounds.
    pub fn can_hold(&self) -> bool {
        let [lowest, highest] = self.reach();
        self.least.max(lowest) <= self.most.min(highest)
    }

    pub fn always_holds(&self) -> bool {
        let [lowest, highest] = self.reach();
        self.least <= lowest && highest <= self.most
    }
}

fn reach(terms: &[(u32, i64)]) -> [i64; 2] {
    [i64::min, i64::max].map(|part| terms.iter().map(|term| part(term.1, 0)).sum())
}

/// Consecutive units that spell a number from 0 to `span`.
///
/// Their place values are 1, 2, 4 and so on, but the last is only what is left, so every state is in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Integer {
    pub first: u32,
    pub span: u64,
}

impl Integer {
    pub fn units(self) -> Range<u32> {
        self.first..self.first + (u64::BITS - self.span.leading_zeros())
    }

    pub fn place_value(self, unit: u32) -> u64 {
        let power = 1 << (unit - self.first);
        if unit + 1 == self.units().end { self.span - (power - 1) } else { power }
    }

    pub fn value(self, on: &[bool]) -> u64 {
        self.units().filter(|&unit| on[unit as usize]).map(|unit| self.place_value(unit)).sum()
    }

    /// Each unit with its state. The last is on only if the others cannot make the value.
    pub fn digits(self, value: u64) -> impl Iterator<Item = (u32, bool)> {
        let last_power = 1 << self.units().len().saturating_sub(1);
        let bits =
            if value < last_power { value } else { (value - (self.span + 1 - last_power)) | last_power };
        self.units().map(move |unit| (unit, bits >> (unit - self.first) & 1 == 1))
    }
}

/// A unit that is on just when all of its factors are. No factor is itself a product.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Product {
    pub unit: u32,
    pub factors: Vec<Bit>,
}

impl Product {
    pub fn holds(&self, on: &[bool]) -> bool {
        self.factors.iter().all(|factor| on[factor.unit as usize] != factor.negated)
    }

    /// The clauses that say the same: the unit is no more than any factor, and on if all are.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let own = Bit::from(self.unit);
        let all_hold = Row::clause(self.factors.iter().map(|&factor| !factor).chain([own]));
        self.factors.iter().map(move |&factor| Row::clause([factor, !own])).chain([all_hold])
    }
}
