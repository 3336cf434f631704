//! A step of a random source in each 16-bit lane of a vector.

use fearless_simd::prelude::*;
use lehr_model::lfsr::Taps;

/// The recurrence of [`Taps`].
#[inline(always)]
pub(crate) fn fresh_word<S: Simd, V: SimdInt<S, Element = u16>>(
    taps: Taps,
    oldest: V,
    rotated: V,
    shifted: V,
) -> V {
    let Taps { word_bits, oldest_rotation, rotation, shift, .. } = taps;
    let fresh = (oldest << oldest_rotation | oldest >> (word_bits - oldest_rotation))
        ^ (rotated << rotation | rotated >> (word_bits - rotation))
        ^ shifted << shift;
    fresh & u16::MAX >> (16 - word_bits)
}
