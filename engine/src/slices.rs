//! The states of many runs, a bit a run, and the sums that rate them all at once.

use crate::software::Instructions;
use fearless_simd::{dispatch, f64x8, mask64x8, prelude::*, u64x8};
use lehr_model::network::Network;
use lehr_model::term::{self, TermKind};

/// The most runs in a [`Slice`].
pub const SLICE_RUNS: u32 = 512;

/// The runs in which one unit is on: run `k` is bit `k % 64` of word `k / 64`.
pub type Slice = [u64; SLICE_RUNS as usize / 64];

/// The [score](lehr_model::score) of each of the first so many runs.
pub(crate) fn scores(instructions: Instructions, network: &Network, on: &[Slice], runs: u32) -> Vec<u64> {
    let bits: Vec<Slice> = dispatch!(instructions.level(), simd => {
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
        sum.finish()
    });
    numbers(instructions, &bits, runs)
}

/// The number of units that are on in each of the first so many runs.
pub(crate) fn counts(instructions: Instructions, on: &[Slice], runs: u32) -> Vec<u64> {
    let bits: Vec<Slice> = dispatch!(instructions.level(), simd => {
        let mut sum = Accumulator::new(simd);
        for unit in on {
            sum.add(0, u64x8::from_slice(simd, unit));
        }
        sum.finish()
    });
    numbers(instructions, &bits, runs)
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

/// The number of each of the first so many runs, from a slice for each of its bits, lowest first.
fn numbers(instructions: Instructions, bits: &[Slice], runs: u32) -> Vec<u64> {
    let mut all = Vec::with_capacity(runs.next_multiple_of(8) as usize);
    dispatch!(instructions.level(), simd => {
        for byte in 0..runs.div_ceil(8) as usize {
            let mut numbers = u64x8::splat(simd, 0);
            for bit in bits.iter().rev() {
                let doubled = numbers + numbers;
                numbers = mask64x8::from_bitmask(simd, bit[byte / 8] >> (byte % 8 * 8)).select(doubled + 1, doubled);
            }
            all.extend_from_slice(numbers.as_slice());
        }
    });
    all.truncate(runs as usize);
    all
}

/// A sum of each run, as planes. A plane waits in its column for a second, so that each costs one full adder.
struct Accumulator<S: Simd> {
    bits: [u64x8<S>; 64],
    waiting: [u64x8<S>; 64],
    /// The columns in which a plane waits.
    half_full: u64,
}

impl<S: Simd> Accumulator<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zeros = [u64x8::splat(simd, 0); 64];
        Self { bits: zeros, waiting: zeros, half_full: 0 }
    }

    /// Adds the size of a weight in the runs that agree with its sign.
    #[inline(always)]
    fn add_satisfied(&mut self, positive: u64x8<S>, weight: i64) {
        let (satisfied, mut size) = (positive ^ (weight >> 63) as u64, weight.unsigned_abs());
        while size != 0 {
            self.add(size.trailing_zeros() as usize, satisfied);
            size &= size - 1;
        }
    }

    #[inline(always)]
    fn add(&mut self, mut column: usize, mut plane: u64x8<S>) {
        let before = self.half_full;
        self.half_full += 1 << column;
        while before >> column & 1 == 1 {
            let (held, waiting) = (self.bits[column], self.waiting[column]);
            self.bits[column] = held ^ waiting ^ plane;
            plane = held & waiting | plane & (held ^ waiting);
            column += 1;
        }
        self.waiting[column] = plane;
    }

    /// The bits of the sum, lowest first.
    #[inline(always)]
    fn finish(&mut self) -> Vec<Slice> {
        let (mut bits, zero) = (Vec::new(), u64x8::splat(self.bits[0].simd, 0));
        // `half_full` has grown by every size, so no sum is wider than it.
        let mut carry = zero;
        for column in 0..(u64::BITS - self.half_full.leading_zeros()) as usize {
            let waiting = if self.half_full >> column & 1 == 1 { self.waiting[column] } else { zero };
            let held = self.bits[column];
            bits.push((held ^ waiting ^ carry).into());
            carry = held & waiting | carry & (held ^ waiting);
        }
        bits
    }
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
                let (first, second) = (on[i as usize], on[j as usize]);
                let holds = if gate == Gate::And { first & second } else { first ^ second };
                let (if_false, if_true) = (f64x8::splat(simd, if_false), f64x8::splat(simd, if_true));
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
