//! The random sources of many runs, a vector a word.

use crate::lfsr::{Lfsr, RUN_STEPS, STIR_STEPS, Taps};
use std::array::from_fn;

/// Each slot's words sit in a ring, so that a draw overwrites the oldest instead of moving them all.
pub(super) struct Sources<const N: usize> {
    taps: Taps,
    rings: Vec<[u16; N]>,
    /// Where in its ring each slot has its newest word; older words follow it.
    newest: Vec<u8>,
}

impl<const N: usize> Sources<N> {
    /// Completes the seeding hash for the runs from `first_run` on.
    #[inline(always)]
    pub fn seed(taps: Taps, half_seeded: &[Lfsr], first_run: u32) -> Self {
        let words = |lfsr: &Lfsr| {
            let lfsr = *lfsr;
            (0..taps.words).map(move |age| [lfsr.word(age) as u16; N])
        };
        let rings = half_seeded.iter().flat_map(words).collect();
        let mut sources = Self { taps, rings, newest: vec![0; half_seeded.len()] };
        let run_bit = |bit| from_fn(|lane| (first_run.wrapping_add(lane as u32) >> bit & 1) as u16);
        let keys: Vec<[u16; N]> =
            (0..RUN_STEPS).map(run_bit).chain((0..STIR_STEPS).map(|_| [0; N])).collect();
        for slot in 0..half_seeded.len() {
            for key in &keys {
                let (newest, second) = (*sources.word(slot, 0), *sources.word(slot, 1));
                sources.draw(slot);
                for (lane, fresh) in sources.word(slot, 0).iter_mut().enumerate() {
                    *fresh ^= (newest[lane] & second[lane] & 1) ^ key[lane];
                }
            }
            sources.draw(slot);
            sources.word(slot, 0).iter_mut().for_each(|fresh| *fresh |= 1);
        }
        sources
    }

    #[inline(always)]
    pub fn draw(&mut self, slot: usize) -> [u16; N] {
        let Taps { word_bits, words, oldest_rotation, rotated_tap, rotation, shifted_tap, shift } = self.taps;
        let rotate =
            |word: u16, by: u32| word.wrapping_shl(by) | word.wrapping_shr(word_bits.wrapping_sub(by));
        let mask = u16::MAX >> (16 - word_bits);
        let drawn = *self.word(slot, 0);
        let (rotated, shifted) = (*self.word(slot, rotated_tap), *self.word(slot, shifted_tap));
        for (lane, oldest) in self.word(slot, words - 1).iter_mut().enumerate() {
            let mixed = rotate(*oldest, oldest_rotation) ^ rotate(rotated[lane], rotation);
            *oldest = (mixed ^ shifted[lane].wrapping_shl(shift)) & mask;
        }
        self.newest[slot] = self.newest[slot].checked_sub(1).unwrap_or(words as u8 - 1);
        drawn
    }

    #[inline(always)]
    fn word(&mut self, slot: usize, age: u32) -> &mut [u16; N] {
        let words = self.taps.words as usize;
        let place = usize::from(self.newest[slot]) + age as usize;
        &mut self.rings[slot * words + if place < words { place } else { place - words }]
    }
}
