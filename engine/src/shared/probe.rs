//! One probe of all the runs of a plane: a count of neighbours, and its comparison with a threshold.
//!
//! The reach and a run's coin give the least count at which the unit turns on. So a group has two thresholds, and
//! each run takes one of them.

use super::program::{Probe, Shape};
use crate::simd::{Counter, Plane};

/// Each bit of a byte, as a word of 64 such bits. To load one is quicker than to make it.
static MASKS: [[u64; 8]; 256] = {
    let mut masks = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        masks[index / 8][index % 8] = ((index / 8) as u64 >> (index % 8) & 1).wrapping_neg();
        index += 1;
    }
    masks
};

/// Returns the runs in which the unit is then off. `tails` has the runs whose coin is clear, and `reaches` has one
/// for each group. The probe's columns are taken off the front of `terms`.
#[inline(always)]
pub fn off<V: Plane>(probe: &Probe, tails: V, reaches: [i64; 2], terms: &mut &[u32], planes: &[V]) -> V {
    let within = |threshold: i64| threshold.max(0).min(probe.beyond);
    let thresholds = Thresholds {
        tails,
        for_heads: reaches.map(|reach| within((reach - probe.least + 2) >> 1)),
        for_tails: reaches.map(|reach| within((1 - reach - probe.least) >> 1)),
    };
    match probe.shape {
        Shape::Whole3 => thresholds.whole::<3>(terms, planes),
        Shape::Whole4 => thresholds.whole::<4>(terms, planes),
        Shape::Whole5 => thresholds.whole::<5>(terms, planes),
        Shape::Whole6 => thresholds.whole::<6>(terms, planes),
        Shape::Whole7 => thresholds.whole::<7>(terms, planes),
        Shape::Whole8 => thresholds.whole::<8>(terms, planes),
        Shape::Serial4 => thresholds.serial::<4>(probe, terms, planes),
        Shape::Serial8 => thresholds.serial::<8>(probe, terms, planes),
        Shape::Serial24 => thresholds.serial::<24>(probe, terms, planes),
    }
}

/// The thresholds of each group.
struct Thresholds<V> {
    tails: V,
    for_heads: [i64; 2],
    for_tails: [i64; 2],
}

impl<V: Plane> Thresholds<V> {
    /// The counter starts at minus the threshold, so its sign is the answer.
    #[inline(always)]
    fn whole<const BITS: usize>(&self, terms: &mut &[u32], planes: &[V]) -> V {
        let simd = self.tails.token();
        let heads = |group: usize| -self.for_heads[group] as u8;
        let change = |group: usize| heads(group) ^ -self.for_tails[group] as u8;
        let mut sum = Counter([self.tails; BITS]);
        for (bit, start) in sum.0.iter_mut().enumerate() {
            let for_heads = V::of_parts(simd, |group| MASKS[usize::from(heads(group))][bit]);
            *start =
                for_heads ^ self.tails & V::of_parts(simd, |group| MASKS[usize::from(change(group))][bit]);
        }
        sum.add_column(terms, planes);
        sum.0[BITS - 1]
    }

    /// The threshold is subtracted as the bits of the count come, and the last borrow is the answer.
    #[inline(always)]
    fn serial<const BITS: usize>(&self, probe: &Probe, terms: &mut &[u32], planes: &[V]) -> V {
        let simd = self.tails.token();
        let zero = V::all(simd, false);
        let mut heads = V::of_parts(simd, |group| self.for_heads[group] as u64);
        let mut change = V::of_parts(simd, |group| (self.for_heads[group] ^ self.for_tails[group]) as u64);
        let mut count = Counter([zero; BITS]);
        let mut borrow = zero;
        for bit in 0..probe.bits {
            if bit < probe.columns {
                count.add_column(terms, planes);
            }
            let threshold = (zero - (heads & 1)) ^ self.tails & (zero - (change & 1));
            borrow = V::majority(borrow, !count.halve(zero), threshold);
            heads >>= 1;
            change >>= 1;
        }
        borrow
    }
}
