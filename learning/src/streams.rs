//! The random choices of a run, from three LFSRs.

use crate::layout::Span;
use crate::schedule::{EXPONENTIAL, RISE_SHIFT, TABLE_BITS, Temperature};
use lehr_model::lfsr::{Lfsr, Taps};

/// The width of the random words that choose new values and extend moves.
pub const WORD_BITS: usize = 16;
/// A chance of 1, in fixed point.
pub const ALWAYS: u32 = 1 << WORD_BITS;
/// The slot of the stream that chooses each new value.
pub const VALUES: usize = 0;
/// The slot of the stream that accepts or rejects each move.
pub const ACCEPTANCE: usize = 1;
/// The slot of the stream that decides whether a move is made, whether it changes a further value, and which.
pub const EXTENSION: usize = 2;

/// The LFSR taps of the stream in a slot.
#[inline]
pub fn taps(slot: usize) -> Taps {
    let word_bits = if slot == ACCEPTANCE { TABLE_BITS } else { WORD_BITS };
    Taps::for_word_bits(word_bits as u32).expect("there are taps for words of these widths")
}

#[derive(Clone, Debug)]
pub struct RandomStreams {
    states: [u64; 3],
    table: &'static [u16; 1 << TABLE_BITS],
}

impl RandomStreams {
    pub fn new(seed: u64, run: u32) -> Self {
        Self {
            states: std::array::from_fn(|slot| Lfsr::seeded(taps(slot), seed, run, slot).state()),
            table: &EXPONENTIAL,
        }
    }

    /// Draws a word from one LFSR. Only its state is kept, so that the compiler sees the taps as constants.
    #[inline(always)]
    fn draw(&mut self, slot: usize) -> u32 {
        let mut stream = Lfsr::from_state(taps(slot), self.states[slot]);
        let word = stream.draw();
        self.states[slot] = stream.state();
        word
    }

    /// A value other than `old`, if the span has one. The random start may draw any value.
    #[inline]
    pub fn value(&mut self, span: Span, old: i32, temp: Temperature) -> i32 {
        let skips = temp != Temperature::RANDOM_START && span.count() > 1;
        let choices = span.count() - u32::from(skips);
        let pick = span.low + ((self.draw(VALUES) * choices) >> WORD_BITS) as i32;
        pick + i32::from(skips && pick >= old)
    }

    /// With probability 1/2, a further place in the row for the move to change. It is never `last`.
    #[inline]
    pub fn next_place(&mut self, places: usize, last: usize) -> Option<usize> {
        let word = self.draw(EXTENSION) as usize;
        let pick = ((word >> 1) * (places - 1)) >> (WORD_BITS - 1);
        (word & 1 == 1).then_some(pick + usize::from(pick >= last))
    }

    /// Whether to make a move that has a chance of `chance` in [`ALWAYS`]. A certain move draws nothing.
    #[inline]
    pub fn tries(&mut self, chance: u32) -> bool {
        chance == ALWAYS || self.draw(EXTENSION) < chance
    }

    /// The Metropolis rule, for a move from one energy to another.
    #[inline]
    pub fn accepts(&mut self, from: u64, to: u64, temp: Temperature) -> bool {
        let entry = self.table[self.draw(ACCEPTANCE) as usize];
        temp == Temperature::RANDOM_START
            || to <= from + ((u64::from(temp.0) * u64::from(entry)) >> RISE_SHIFT)
    }
}
