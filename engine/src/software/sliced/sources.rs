//! The random sources of all runs, a plane a bit. Shifts and rotations cost nothing: they only pick planes.

use super::plane::{Plane, RUNS, all};
use fearless_simd::prelude::*;
use lehr_model::lfsr::{Lfsr, RUN_STEPS, STIR_STEPS, Taps};
use lehr_model::plan::Plan;

/// Each slot's words sit in a ring, so that a draw overwrites the oldest instead of moving them all.
pub struct Sources<S: Simd> {
    simd: S,
    rings: Vec<Plane<S>>,
    /// Where in its ring each slot has its newest word; older words follow it.
    newest: Vec<u8>,
    /// What each step of seeding takes in.
    keys: Vec<Plane<S>>,
}

/// The words of one slot.
struct Ring<'a, S: Simd, const BITS: usize> {
    words: &'a mut [[Plane<S>; BITS]],
    newest: &'a mut u8,
}

impl<S: Simd> Sources<S> {
    /// The sources of the runs from `first_run` on, as far as they are all alike.
    pub fn new(simd: S, plan: &Plan, seed: u64, first_run: u32) -> Self {
        let taps = plan.taps;
        let slots = plan.slots();
        let constants = [all(simd, false), all(simd, true)];
        let mut rings = Vec::with_capacity(slots * taps.state_bits() as usize);
        for slot in 0..slots {
            let lfsr = Lfsr::half_seeded(taps, seed, slot);
            rings.extend((0..taps.state_bits()).map(|bit| constants[(lfsr.state() >> bit & 1) as usize]));
        }
        let mut keys = vec![constants[0]; (RUN_STEPS + STIR_STEPS) as usize];
        for (bit, key) in (0..RUN_STEPS).zip(&mut keys) {
            for lane in 0..RUNS {
                key[lane / 64] |= u64::from(first_run.wrapping_add(lane as u32) >> bit & 1) << (lane % 64);
            }
        }
        Self { simd, rings, newest: vec![0; slots], keys }
    }

    #[inline(always)]
    pub fn complete_seeding<const BITS: usize>(&mut self) {
        let keys = std::mem::take(&mut self.keys);
        let one = all(self.simd, true);
        for slot in 0..self.newest.len() {
            let mut ring = self.ring::<BITS>(slot);
            for key in keys.iter().map(Some).chain([None]) {
                let stir = ring.word(0)[0] & ring.word(1)[0];
                ring.advance();
                let lowest = &mut ring.word(0)[0];
                *lowest = if let Some(&key) = key { *lowest ^ stir ^ key } else { one };
            }
        }
    }

    /// Draws a word, and returns the runs in which it is below the threshold.
    #[inline(always)]
    pub fn draw_below<const BITS: usize>(&mut self, slot: usize, threshold: [Plane<S>; BITS]) -> Plane<S> {
        let mut below = all(self.simd, false);
        let mut ring = self.ring::<BITS>(slot);
        for (&drawn, threshold) in ring.word(0).iter().zip(threshold) {
            below = threshold & !drawn | below & !(threshold ^ drawn);
        }
        ring.advance();
        below
    }

    #[inline(always)]
    fn ring<const BITS: usize>(&mut self, slot: usize) -> Ring<'_, S, BITS> {
        let planes = Ring::<S, BITS>::WORDS * BITS;
        Ring {
            words: self.rings[slot * planes..][..planes].as_chunks_mut().0,
            newest: &mut self.newest[slot],
        }
    }
}

impl<S: Simd, const BITS: usize> Ring<'_, S, BITS> {
    const TAPS: Taps = Taps::for_word_bits(BITS as u32).expect("every width has its taps");
    const WORDS: usize = Self::TAPS.words as usize;

    #[inline(always)]
    fn place(&self, age: u32) -> usize {
        (usize::from(*self.newest) + age as usize) % Self::WORDS
    }

    #[inline(always)]
    fn word(&mut self, age: u32) -> &mut [Plane<S>; BITS] {
        &mut self.words[self.place(age)]
    }

    #[inline(always)]
    fn advance(&mut self) {
        let Taps { words, oldest_rotation, rotated_tap, rotation, shifted_tap, shift, .. } = Self::TAPS;
        let last = self.place(words - 1);
        let oldest = &self.words[last];
        let rotated = &self.words[self.place(rotated_tap)];
        let shifted = &self.words[self.place(shifted_tap)];
        let mut fresh = *oldest;
        for (bit, fresh) in fresh.iter_mut().enumerate() {
            let below = |by: u32| (bit + BITS - by as usize) % BITS;
            *fresh = oldest[below(oldest_rotation)] ^ rotated[below(rotation)];
            if bit >= shift as usize {
                *fresh ^= shifted[below(shift)];
            }
        }
        self.words[last] = fresh;
        *self.newest = last as u8;
    }
}
