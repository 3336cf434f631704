//! Random words in the 16-bit lanes of a vector, and what each kind of unit makes of them.

use fearless_simd::prelude::*;
use lehr_model::plan::{Plan, UnitKind};

/// Expands `$body` for each width of a random word, with `$name` as a constant, so that its loops unroll.
macro_rules! for_word_bits {
    ($bits:expr, $name:ident => $body:expr) => {
        for_word_bits!($bits, $name => $body, 6 7 8 9 10 11 12 13 14 15 16)
    };
    ($bits:expr, $name:ident => $body:expr, $($width:literal)*) => {
        match $bits {
            $($width => {
                const $name: usize = $width;
                $body
            })*
            bits => unreachable!("no plan has words of {bits} bits"),
        }
    };
}
pub(super) use for_word_bits;

/// The random words that one probe draws.
#[derive(Clone, Copy)]
pub(super) struct Draws {
    draws: u32,
    /// Half the range of a word, for units whose only use for chance is a dither.
    dither_below: Option<u16>,
}

impl Draws {
    #[inline]
    pub fn of(plan: &Plan) -> Self {
        let dithered = plan.options.unit == UnitKind::HopfieldTank;
        Self {
            draws: plan.draws_per_probe(),
            dither_below: dithered.then_some(1 << (plan.options.prob_bits - 1)),
        }
    }

    /// How much of each unit goes against the sign of its gap.
    #[inline(always)]
    pub fn against<S: Simd, V: SimdInt<S, Element = u16>>(
        self,
        thresholds: V,
        mut draw: impl FnMut() -> V,
    ) -> V {
        let simd = thresholds.token();
        let limits = if let Some(half) = self.dither_below { V::splat(simd, half) } else { thresholds };
        let mut count = V::splat(simd, 0);
        for _ in 0..self.draws {
            count = draw().simd_lt(limits).select(count + 1, count);
        }
        if self.dither_below.is_some() { thresholds ^ count } else { count }
    }
}
