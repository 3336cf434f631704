//! The states of many runs, a bit a run, and the sums that rate them all at once.

use crate::simd::{Accumulator, Instructions, numbers};
use fearless_simd::{dispatch, f64x8, mask64x8, prelude::*, u64x8};
use lehr_model::network::Network;
use lehr_model::term::{self, TermKind};

/// The most runs in a [`Slice`].
pub const SLICE_RUNS: u32 = 512;

/// The runs in which one unit is on: run `k` is bit `k % 64` of word `k / 64`.
pub type Slice = [u64; SLICE_RUNS as usize / 64];

/// The [score](lehr_model::score) of each of the first so many runs.
pub(crate) fn scores(instructions: Instructions, network: &Network, on: &[Slice], runs: u32) -> Vec<u64> {
    dispatch!(instructions.level(), simd => {
        let mut sum = Accumulator::new(simd);
        for (unit, own) in on.iter().enumerate() {
            let own = u64x8::from_slice(simd, own);
            sum.add_satisfied(own, network.field(unit));
            for (other, weight) in network.links(unit).filter(|link| link.0 > unit) {
                sum.add_satisfied(!(own ^ u64x8::from_slice(simd, &on[other])), weight.into());
            }
        }
        for term in network.terms() {
            sum.add_satisfied(!u64x8::from_slice(simd, &active(term, on)), term.cost.into());
        }
        numbers(simd, &sum.finish(), runs as usize)
    })
}

/// The number of units that are on in each of the first so many runs.
pub(crate) fn counts(instructions: Instructions, on: &[Slice], runs: u32) -> Vec<u64> {
    dispatch!(instructions.level(), simd => {
        let mut sum = Accumulator::new(simd);
        for unit in on {
            sum.add(0, u64x8::from_slice(simd, unit));
        }
        numbers(simd, &sum.finish(), runs as usize)
    })
}

/// The runs in which a native term is active.
#[inline(always)]
pub(crate) fn active<Cost>(term: &term::Term<Cost>, on: &[Slice]) -> Slice {
    let is_product = term.kind == TermKind::Product;
    let mut active = [u64::from(is_product).wrapping_neg(); _];
    for bit in &term.bits {
        for (active, &on) in active.iter_mut().zip(&on[bit.unit as usize]) {
            let value = on ^ u64::from(bit.negated).wrapping_neg();
            *active = if is_product { *active & value } else { *active ^ value };
        }
    }
    active
}

/// What a term of an objective looks at in its two units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// Both are on.
    And,
    /// They differ.
    Xor,
}

/// A term of an objective in real numbers.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub units: (u32, u32),
    pub gate: Gate,
    /// What it adds where the gate is false, and where it is true.
    pub values: [f64; 2],
}

/// The sum of the terms in each of the first so many runs. They are added from zero and in order, so each sum
/// is rounded just as a loop over one run would round it.
pub fn sums(instructions: Instructions, terms: &[Term], on: &[Slice], runs: u32) -> Vec<f64> {
    sums_of(instructions, terms.iter().copied(), on, runs)
}

/// [`sums`] of terms that are made as they are needed.
pub(crate) fn sums_of(
    instructions: Instructions,
    terms: impl Iterator<Item = Term> + Clone,
    on: &[Slice],
    runs: u32,
) -> Vec<f64> {
    let mut all = Vec::new();
    for word in 0..runs.div_ceil(64) as usize {
        let on: Vec<_> = on.iter().map(|slice| slice[word]).collect();
        dispatch!(instructions.level(), simd => {
            let mut sums = [f64x8::splat(simd, 0.0); 8];
            for Term { units: (i, j), gate, values: [if_false, if_true] } in terms.clone() {
                let first = on[i as usize];
                let second = on[j as usize];
                let holds = if gate == Gate::And { first & second } else { first ^ second };
                let if_false = f64x8::splat(simd, if_false);
                let if_true = f64x8::splat(simd, if_true);
                for (byte, sum) in sums.iter_mut().enumerate() {
                    *sum += mask64x8::from_bitmask(simd, holds >> (8 * byte)).select(if_true, if_false);
                }
            }
            all.extend(sums.iter().flat_map(|sum| sum.as_slice()));
        });
    }
    all.truncate(runs as usize);
    all
}
