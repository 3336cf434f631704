//! Native terms: clauses, parities and products of three units or more.

use crate::bit::Bit;
use serde::{Deserialize, Serialize};

/// When a term is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TermKind {
    /// While all of its bits are 1. A clause is the product of the opposites of its literals.
    Product,
    /// While an odd number of its bits are 1.
    Parity,
}

/// Adds its cost to the energy while it is active. In a plan, the cost is in steps of a gap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term<Cost = i32> {
    pub kind: TermKind,
    pub bits: Vec<Bit>,
    pub cost: Cost,
}

impl<Cost> Term<Cost> {
    pub fn is_active(&self, on: impl Fn(usize) -> bool) -> bool {
        let mut values = self.bits.iter().map(|bit| on(bit.unit as usize) != bit.negated);
        match self.kind {
            TermKind::Product => values.all(|value| value),
            TermKind::Parity => values.fold(false, |odd, value| odd != value),
        }
    }
}

impl Term<f64> {
    /// The same but for a constant, with its units in order and each once. A parity then has no negated bit,
    /// and a term that is constant has no bits.
    pub fn simplified(mut self) -> Self {
        self.bits.sort_unstable();
        let same_unit = |one: &Bit, next: &Bit| one.unit == next.unit;
        if self.kind == TermKind::Parity {
            if self.bits.iter().filter(|bit| bit.negated).count() % 2 == 1 {
                self.cost = -self.cost;
            }
            let unpaired = self.bits.chunk_by(same_unit).filter(|repeats| repeats.len() % 2 == 1);
            self.bits = unpaired.map(|repeats| repeats[0].unit.into()).collect();
        } else {
            self.bits.dedup();
            if self.bits.windows(2).any(|pair| same_unit(&pair[0], &pair[1])) {
                self.bits.clear();
            }
        }
        self
    }

    /// Sorts simplified terms, adds up repeats and drops zeros.
    pub(crate) fn merge(terms: &mut Vec<Self>) {
        terms.sort_by(|one, other| (one.kind, &one.bits).cmp(&(other.kind, &other.bits)));
        terms.dedup_by(|repeat, kept| {
            let same = repeat.kind == kept.kind && repeat.bits == kept.bits;
            if same {
                kept.cost += repeat.cost;
            }
            same
        });
        terms.retain(|term| term.cost != 0.0);
    }
}

/// What a term adds to the gap of one of its units, as a function of the others alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pull {
    /// While the other bits are not all 1, or for a parity while an even number of them are.
    pub base: i64,
    /// How much more it adds otherwise.
    pub step: i64,
}

impl Term {
    pub fn others(&self, unit: usize) -> impl Iterator<Item = Bit> + Clone {
        self.bits.iter().copied().filter(move |bit| bit.unit as usize != unit)
    }

    pub fn pull(&self, own: Bit) -> Pull {
        let cost = i64::from(self.cost);
        match self.kind {
            TermKind::Product => Pull { base: 0, step: if own.negated { cost } else { -cost } },
            TermKind::Parity => Pull { base: -cost, step: 2 * cost },
        }
    }

    /// The bit of one of its units.
    pub fn bit_of(&self, unit: usize) -> Bit {
        self.bits[self.bits.partition_point(|bit| (bit.unit as usize) < unit)]
    }
}
