//! Long sums of planes with any place values.

use super::plane::Plane;
use fearless_simd::{mask64x8, prelude::*, u64x8};

/// A sum of each run, as planes. A plane waits in its column for a second, so that each costs one full adder.
pub(crate) struct Accumulator<V> {
    bits: [V; 64],
    waiting: [V; 64],
    /// A bit for each column in which a plane waits.
    half_full: u64,
}

impl<V: Plane> Accumulator<V> {
    #[inline(always)]
    pub fn new(simd: V::Simd) -> Self {
        let zeros = [V::all(simd, false); 64];
        Self { bits: zeros, waiting: zeros, half_full: 0 }
    }

    /// Adds the size of a weight in the runs that agree with its sign. `positive` has those that a positive one suits.
    #[inline(always)]
    pub fn add_satisfied(&mut self, positive: V, weight: i64) {
        let satisfied = positive ^ (weight >> 63) as u64;
        let mut size = weight.unsigned_abs();
        while size != 0 {
            self.add(size.trailing_zeros() as usize, satisfied);
            size &= size - 1;
        }
    }

    /// Adds 2 to the power of `column` in the runs of a plane.
    #[inline(always)]
    pub fn add(&mut self, mut column: usize, mut plane: V) {
        let before = self.half_full;
        self.half_full += 1 << column;
        while before >> column & 1 == 1 {
            (self.bits[column % 64], plane) =
                V::full_add(self.bits[column % 64], self.waiting[column % 64], plane);
            column += 1;
        }
        self.waiting[column % 64] = plane;
    }

    /// The bits of the sum, lowest first.
    #[inline(always)]
    pub fn finish(&self) -> Vec<V> {
        let zero = V::all(self.bits[0].token(), false);
        let mut bits = Vec::new();
        let mut carry = zero;
        // `half_full` has grown by every size, so no sum is wider than it.
        for column in 0..(u64::BITS - self.half_full.leading_zeros()) as usize {
            let waiting = if self.half_full >> column & 1 == 1 { self.waiting[column] } else { zero };
            let (sum, next) = V::full_add(self.bits[column], waiting, carry);
            bits.push(sum);
            carry = next;
        }
        bits
    }
}

/// The number of each of the first so many runs, from a plane for each of its bits, lowest first.
#[inline(always)]
pub(crate) fn numbers<V: Plane>(simd: V::Simd, bits: &[V], runs: usize) -> Vec<u64> {
    let mut all = Vec::with_capacity(runs.next_multiple_of(8));
    for byte in 0..runs.div_ceil(8) {
        let mut numbers = u64x8::splat(simd, 0);
        for bit in bits.iter().rev() {
            let doubled = numbers + numbers;
            numbers =
                mask64x8::from_bitmask(simd, bit[byte / 8] >> (byte % 8 * 8)).select(doubled + 1, doubled);
        }
        all.extend_from_slice(numbers.as_slice());
    }
    all.truncate(runs);
    all
}
