//! The sources of coins, one in each 16-bit lane of a vector.

use crate::simd::fresh_word;
use fearless_simd::prelude::*;
use lehr_model::lfsr::{Lfsr, RUN_STEPS, STIR_STEPS};
use lehr_model::shared::{COIN_SLOT, TAPS};

/// The words of each source, the newest first.
#[derive(Clone, Copy)]
pub struct Coins<W>([W; TAPS.words as usize]);

impl<W> Coins<W> {
    /// The sources with the numbers from `first` on.
    #[inline(always)]
    pub fn seeded<S: Simd>(simd: S, seed: u64, first: u32) -> Self
    where
        W: SimdInt<S, Element = u16>,
    {
        let lfsr = Lfsr::half_seeded(TAPS, seed, COIN_SLOT);
        let mut sources = Self([W::splat(simd, 0); TAPS.words as usize]);
        for (age, word) in (0..).zip(&mut sources.0) {
            *word = W::splat(simd, lfsr.word(age) as u16);
        }
        for step in 0..RUN_STEPS + STIR_STEPS {
            let mut change = sources.0[0] & sources.0[1] & 1;
            if step < RUN_STEPS {
                change ^= W::from_fn(simd, |lane| ((first + lane as u32) >> step & 1) as u16);
            }
            sources.draw();
            sources.0[0] ^= change;
        }
        sources.draw();
        sources.0[0] |= 1;
        sources
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&mut self) -> W
    where
        W: SimdInt<S, Element = u16>,
    {
        let words @ [drawn, second, third, oldest] = self.0;
        let rotated = words[TAPS.rotated_tap as usize];
        let shifted = words[TAPS.shifted_tap as usize];
        self.0 = [fresh_word(TAPS, oldest, rotated, shifted), drawn, second, third];
        drawn
    }
}
