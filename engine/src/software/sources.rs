//! The random sources of many runs, a vector a word.

use crate::simd::fresh_word;
use fearless_simd::{prelude::*, u16x32};
use lehr_model::lfsr::{Lfsr, RUN_STEPS, STIR_STEPS, Taps};

/// Each slot's words sit in a ring, so that a draw overwrites the oldest instead of moving them all.
pub struct Sources<S: Simd> {
    taps: Taps,
    rings: Vec<u16x32<S>>,
    /// Where in its ring each slot has its newest word; older words follow it.
    newest: Vec<u8>,
}

impl<S: Simd> Sources<S> {
    /// The sources of the runs from `first_run` on, for these slots. A source is then known by its place among them.
    #[inline(always)]
    pub fn seed(
        simd: S,
        taps: Taps,
        slots: impl ExactSizeIterator<Item = u32>,
        seed: u64,
        first_run: u32,
    ) -> Self {
        let mut sources = Self {
            taps,
            rings: Vec::with_capacity(slots.len() * taps.words as usize),
            newest: vec![0; slots.len()],
        };
        let mut keys = [u16x32::splat(simd, 0); (RUN_STEPS + STIR_STEPS) as usize];
        for (bit, key) in (0..RUN_STEPS).zip(&mut keys) {
            for (lane, key) in (0..).zip(key.as_mut_slice()) {
                *key = (first_run.wrapping_add(lane) >> bit & 1) as u16;
            }
        }
        for (slot, number) in slots.enumerate() {
            let lfsr = Lfsr::half_seeded(taps, seed, number as usize);
            for age in 0..taps.words {
                sources.rings.push(u16x32::splat(simd, lfsr.word(age) as u16));
            }
            for &key in &keys {
                let stir = *sources.word(slot, 0) & *sources.word(slot, 1) & 1;
                sources.draw(slot);
                *sources.word(slot, 0) ^= stir ^ key;
            }
            sources.draw(slot);
            *sources.word(slot, 0) |= 1;
        }
        sources
    }

    #[inline(always)]
    pub fn draw(&mut self, slot: usize) -> u16x32<S> {
        let taps @ Taps { words, rotated_tap, shifted_tap, .. } = self.taps;
        let ring = &mut self.rings[slot * words as usize..][..words as usize];
        let newest = &mut self.newest[slot];
        let [rotated, shifted, oldest] =
            [rotated_tap, shifted_tap, words - 1].map(|age| place(*newest, age, words));
        let drawn = ring[usize::from(*newest)];
        ring[oldest] = fresh_word(taps, ring[oldest], ring[rotated], ring[shifted]);
        *newest = oldest as u8;
        drawn
    }

    #[inline(always)]
    fn word(&mut self, slot: usize, age: u32) -> &mut u16x32<S> {
        let words = self.taps.words;
        &mut self.rings[slot * words as usize + place(self.newest[slot], age, words)]
    }
}

/// Where a word of this age is in a ring.
#[inline(always)]
fn place(newest: u8, age: u32, words: u32) -> usize {
    let place = u32::from(newest).wrapping_add(age);
    place.min(place.wrapping_sub(words)) as usize
}
