//! The vectors of this kernel.

use fearless_simd::{prelude::*, u64x4};

/// The runs of a batch. AVX-512 takes no more, so that 512 runs still fill two threads, and gains by its gates of
/// three inputs.
pub const RUNS: usize = 256;

/// One bit of every run.
pub type Plane<S> = u64x4<S>;

#[inline(always)]
pub fn all<S: Simd>(simd: S, bit: bool) -> Plane<S> {
    Plane::splat(simd, u64::from(bit).wrapping_neg())
}
