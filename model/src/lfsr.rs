//! The random source: a word-oriented linear feedback shift register, and the hash that seeds it.

use crate::low_bits;
use serde::{Deserialize, Serialize};

/// Steps of the seeding hash that take in the seed, one bit each, lowest first.
pub const SEED_STEPS: u32 = 64;
/// Steps that then take in the run number.
pub const RUN_STEPS: u32 = 32;
/// Steps that then only stir, so that the last bit taken in is hidden as well as the first.
pub const STIR_STEPS: u32 = 64;

/// The recurrence of a register of `words` words of `word_bits` bits, word 0 being the newest:
///
/// ```text
/// fresh = rotl(word[words - 1], oldest_rotation) ^ rotl(word[rotated_tap], rotation) ^ (word[shifted_tap] << shift)
/// ```
///
/// A fresh bit is the XOR of three at most, which is one LUT. The taps come from a search of all
/// recurrences of this form: of those whose polynomial is primitive and has at least a quarter of its
/// terms, these are the best equidistributed in their leading bits, which decide a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taps {
    pub word_bits: u32,
    pub words: u32,
    pub oldest_rotation: u32,
    pub rotated_tap: u32,
    pub rotation: u32,
    pub shifted_tap: u32,
    pub shift: u32,
}

impl Taps {
    /// The recurrence for words of 6 to 16 bits.
    #[inline]
    pub const fn for_word_bits(word_bits: u32) -> Option<Self> {
        let [words, oldest_rotation, rotated_tap, rotation, shifted_tap, shift] = match word_bits {
            6 => [8, 5, 5, 3, 6, 3],
            7 => [7, 5, 2, 3, 5, 2],
            8 => [6, 3, 1, 5, 4, 1],
            9 => [6, 7, 4, 3, 2, 6],
            10 => [5, 1, 0, 7, 3, 5],
            11 => [5, 2, 0, 8, 3, 6],
            12 => [4, 7, 0, 3, 2, 5],
            13 => [4, 12, 2, 7, 0, 4],
            14 => [4, 11, 0, 6, 2, 7],
            15 => [4, 6, 2, 10, 0, 4],
            16 => [4, 9, 1, 11, 2, 5],
            _ => return None,
        };
        Some(Self { word_bits, words, oldest_rotation, rotated_tap, rotation, shifted_tap, shift })
    }

    #[inline]
    pub fn state_bits(self) -> u32 {
        self.word_bits * self.words
    }

    /// Where the seeding hash of a slot starts. The multiplier is odd, so no two slots start alike.
    pub fn origin(self, slot: usize) -> u64 {
        (slot as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) & low_bits(self.state_bits())
    }
}

/// One register. Its words are packed into an integer with the newest lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lfsr {
    taps: Taps,
    state: u64,
}

impl Lfsr {
    #[inline]
    pub fn from_state(taps: Taps, state: u64) -> Self {
        Self { taps, state }
    }

    /// The seeding hash of one slot, as far as it is the same for every run.
    pub fn half_seeded(taps: Taps, seed: u64, slot: usize) -> Self {
        let mut lfsr = Self::from_state(taps, taps.origin(slot));
        lfsr.absorb(seed, SEED_STEPS);
        lfsr
    }

    /// The register of one slot in one run.
    pub fn seeded(taps: Taps, seed: u64, run: u32, slot: usize) -> Self {
        let mut lfsr = Self::half_seeded(taps, seed, slot);
        lfsr.absorb(run.into(), RUN_STEPS);
        lfsr.absorb(0, STIR_STEPS);
        // A last step that sets one bit rules out the all-zero state, which would never be left.
        lfsr.draw();
        lfsr.state |= 1;
        lfsr
    }

    /// Takes in the low bits of `key`, one a step. The AND makes the hash non-linear; it leaves the
    /// oldest word alone, so a step can be undone and different states stay different.
    fn absorb(&mut self, key: u64, steps: u32) {
        for bit in 0..steps {
            let stir = self.word(0) & self.word(1) & 1;
            self.draw();
            self.state ^= stir ^ ((key >> bit) & 1);
        }
    }

    /// Returns the newest word and shifts in a fresh one.
    #[inline]
    pub fn draw(&mut self) -> u32 {
        let taps = self.taps;
        let rotate = |word: u64, by: u32| (word << by) | (word >> (taps.word_bits - by));
        let fresh = rotate(self.word(taps.words - 1), taps.oldest_rotation)
            ^ rotate(self.word(taps.rotated_tap), taps.rotation)
            ^ (self.word(taps.shifted_tap) << taps.shift);
        let drawn = self.word(0) as u32;
        self.state = (self.state << taps.word_bits) & low_bits(taps.state_bits());
        self.state |= fresh & low_bits(taps.word_bits);
        drawn
    }

    #[inline]
    pub fn state(&self) -> u64 {
        self.state
    }

    #[inline]
    pub fn word(&self, age: u32) -> u64 {
        (self.state >> (age * self.taps.word_bits)) & low_bits(self.taps.word_bits)
    }
}
