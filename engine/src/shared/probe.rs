//! One probe of all the runs of a plane: a count of neighbours, and its comparison with a threshold.
//!
//! The reach and a run's coin give the least count at which the unit turns on. So a group has two thresholds, and
//! each run takes one of them. Both functions return the runs in which the unit is then off. `tails` has the runs
//! whose coin is clear, and the probe's columns are taken off the front of `terms`.

use super::program::SerialProbe;
use crate::simd::{Counter, NARROW_RUNS, Plane};
use fearless_simd::prelude::*;

/// The counter starts at minus the threshold, so its sign is the answer. `starts` has a byte for heads and one for
/// tails, for each group.
#[inline(always)]
pub fn whole<V: Plane, const BITS: usize>(starts: u32, tails: V, terms: &mut &[u32], planes: &[V]) -> V {
    let simd = tails.token();
    // Each 16 bytes get a byte of ones or zeros for each bit of their group's two starts.
    let own_start = V::Octets::from_fn(simd, |byte| (byte * 8 / NARROW_RUNS * 2 + byte / 8 % 2) as u8);
    let own_bit = V::Octets::from_fn(simd, |byte| 1 << (byte % 8));
    let starts =
        V::Halves::splat(simd, starts).bitcast::<V::Octets>().swizzle_dyn_within_blocks(own_start.to_bytes());
    let masks = (starts & own_bit)
        .simd_eq(own_bit)
        .select(V::Octets::splat(simd, u8::MAX), V::Octets::splat(simd, 0));
    let mut sum = Counter([tails; BITS]);
    for (bit, start) in (0..).zip(&mut sum.0) {
        let for_heads: V = masks.swizzle_dyn_within_blocks(V::Octets::splat(simd, bit).to_bytes()).bitcast();
        let for_tails: V =
            masks.swizzle_dyn_within_blocks(V::Octets::splat(simd, bit + 8).to_bytes()).bitcast();
        *start = for_heads ^ tails & (for_heads ^ for_tails);
    }
    sum.add_column(terms, planes);
    sum.0[BITS - 1]
}

/// The threshold is subtracted as the bits of the count come, and the last borrow is the answer.
#[inline(always)]
pub fn serial<V: Plane, const BITS: usize>(
    probe: &SerialProbe,
    reaches: [i64; 2],
    tails: V,
    terms: &mut &[u32],
    planes: &[V],
) -> V {
    let simd = tails.token();
    let zero = V::all(simd, false);
    let within = |threshold: i64| threshold.max(0).min(probe.beyond) as u64;
    let for_heads = |group: usize| within((reaches[group] - probe.least + 2) >> 1);
    let for_tails = |group: usize| within((1 - reaches[group] - probe.least) >> 1);
    let mut heads = V::of_parts(simd, for_heads);
    let mut change = V::of_parts(simd, |group| for_heads(group) ^ for_tails(group));
    let mut count = Counter([zero; BITS]);
    let mut borrow = zero;
    for bit in 0..probe.bits {
        if bit < probe.columns {
            count.add_column(terms, planes);
        }
        let threshold = (zero - (heads & 1)) ^ tails & (zero - (change & 1));
        borrow = V::majority(borrow, !count.halve(zero), threshold);
        heads >>= 1;
        change >>= 1;
    }
    borrow
}
