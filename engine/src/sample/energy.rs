//! An energy in the problem's own numbers, before any rounding.

use crate::slices::{self, Gate, Slice};
use crate::software::Instructions;
use lehr_model::energy::{Edge, Energy};
use lehr_model::term::Term;

/// The activities of so many native terms stay in the cache.
const TERMS_AT_ONCE: usize = 256;

pub struct RealEnergy {
    couplings: Vec<Edge>,
    fields: Vec<f64>,
    terms: Vec<Term<f64>>,
}

impl RealEnergy {
    pub fn new(mut energy: Energy) -> Self {
        let terms = energy.take_native_terms();
        let (couplings, fields) = energy.into_terms();
        Self { couplings, fields, terms }
    }

    /// Of each of the first so many runs, but for a constant.
    pub(super) fn of_runs(&self, instructions: Instructions, on: &[Slice], runs: u32) -> Vec<f64> {
        let while_on =
            |unit, cost| slices::Term { units: (unit, unit), gate: Gate::And, values: [0.0, cost] };
        let while_unlike = |edge: &Edge| slices::Term {
            units: edge.ends,
            gate: Gate::Xor,
            values: [0.0, 2.0 * edge.weight],
        };
        let mut energies = slices::sums_of(instructions, self.couplings.iter().map(while_unlike), on, runs);
        let mut add = |terms: Vec<_>, on: &[Slice]| {
            let sums = slices::sums(instructions, &terms, on, runs);
            energies.iter_mut().zip(sums).for_each(|(energy, sum)| *energy += sum);
        };
        let fields = (0..).zip(&self.fields).filter(|(_, field)| **field != 0.0);
        add(fields.map(|(unit, field)| while_on(unit, -2.0 * field)).collect(), on);
        // Each term is summed as a unit that is on while the term is active.
        for terms in self.terms.chunks(TERMS_AT_ONCE) {
            let active: Vec<_> = terms.iter().map(|term| slices::active(term, on)).collect();
            add((0..).zip(terms).map(|(unit, term)| while_on(unit, term.cost)).collect(), &active);
        }
        energies
    }

    /// How much lower the energy is with each unit on than off.
    pub(super) fn gaps(&self, on: &[bool]) -> Vec<f64> {
        let mut gaps: Vec<_> = self.fields.iter().map(|field| 2.0 * field).collect();
        for &Edge { ends: (i, j), weight } in &self.couplings {
            for (unit, other) in [(i, j), (j, i)] {
                gaps[unit as usize] += if on[other as usize] { 2.0 * weight } else { -2.0 * weight };
            }
        }
        for term in &self.terms {
            for unit in term.bits.iter().map(|bit| bit.unit as usize) {
                gaps[unit] += term.cost * f64::from(relief(term, on, unit));
            }
        }
        gaps
    }
}

/// 1 if a term is active only while a unit is off, -1 if only while it is on, and otherwise 0.
pub(super) fn relief<Cost>(term: &Term<Cost>, on: &[bool], unit: usize) -> i8 {
    let is_active = |own| i8::from(term.is_active(|other| if other == unit { own } else { on[other] }));
    is_active(false) - is_active(true)
}
