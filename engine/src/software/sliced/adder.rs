//! The sign and the size of a gap, from its terms.

use super::plane::{Plane, all};
use super::sums::Probe;
use crate::simd::Counter;
use fearless_simd::Simd;

/// A table of thresholds has an entry for each size of gap of so many bits. For larger ones the threshold is zero.
pub const SIZE_BITS: usize = 6;

pub struct Gap<S: Simd> {
    pub negative: Plane<S>,
    /// The low bits of half its magnitude, rounded down.
    pub size: [Plane<S>; SIZE_BITS],
    /// The size has higher bits too.
    pub huge: Plane<S>,
}

impl<S: Simd> Gap<S> {
    /// Takes the probe's terms off the front of `terms`.
    #[inline(always)]
    pub fn of<const BITS: usize>(simd: S, probe: &Probe, terms: &mut &[u32], planes: &[Plane<S>]) -> Self {
        let zero = all(simd, false);
        let first = planes[probe.constant as usize..].first_chunk().expect("constants have every width");
        let mut sum = Counter::<_, BITS>(*first);
        for higher in (0..probe.columns).rev() {
            sum.add_column(terms, planes);
            if higher > 0 {
                sum.double(zero);
            }
        }
        let negative = sum.0[BITS - 1];
        let mut gap = Self { negative, size: [zero; SIZE_BITS], huge: zero };
        // Halving rounded an odd negative gap away from zero, so inverting it needs no carry.
        let mut carry = if probe.odd { zero } else { negative };
        for bit in 0..BITS - 1 {
            let inverted = sum.0[bit] ^ negative;
            match gap.size.get_mut(bit) {
                Some(size) => *size = inverted ^ carry,
                None => gap.huge |= inverted ^ carry,
            }
            carry &= inverted;
        }
        gap
    }
}
