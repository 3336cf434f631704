//! The random choices of a run, from three LFSRs.

use crate::heat::{EXPONENTIAL, Heat, SLACK_SHIFT, TABLE_BITS};
use crate::layout::Span;
use lehr_model::lfsr::{Lfsr, Taps};

/// The width of the words that choose values and companions.
pub const WORD_BITS: usize = 16;
/// The slot of the stream that draws a word for each changed value.
pub const VALUES: usize = 0;
/// The slot of the stream that draws a word for each move.
pub const VERDICTS: usize = 1;
/// The slot of the stream that draws a word whenever a move could grow.
pub const COMPANIONS: usize = 2;

/// The recurrence of the stream in a slot.
#[inline]
pub fn taps(slot: usize) -> Taps {
    let word_bits = if slot == VERDICTS { TABLE_BITS } else { WORD_BITS };
    Taps::for_word_bits(word_bits as u32).expect("there are taps for words of these widths")
}

#[derive(Clone, Debug)]
pub struct Dice {
    states: [u64; 3],
    table: &'static [u16; 1 << TABLE_BITS],
}

impl Dice {
    pub fn new(seed: u64, run: u32) -> Self {
        Self {
            states: std::array::from_fn(|slot| Lfsr::seeded(taps(slot), seed, run, slot).state()),
            table: &EXPONENTIAL,
        }
    }

    /// Only the state is kept, so that the compiler sees the taps as constants.
    #[inline(always)]
    fn draw(&mut self, slot: usize) -> u32 {
        let mut stream = Lfsr::from_state(taps(slot), self.states[slot]);
        let word = stream.draw();
        self.states[slot] = stream.state();
        word
    }

    /// Another value than `old`, if the span has one. A scatter may draw any.
    #[inline]
    pub fn value(&mut self, span: Span, old: i32, heat: Heat) -> i32 {
        let skips = heat != Heat::SCATTER && span.count() > 1;
        let choices = span.count() - u32::from(skips);
        let pick = span.low + ((self.draw(VALUES) * choices) >> WORD_BITS) as i32;
        pick + i32::from(skips && pick >= old)
    }

    /// Half of the time, another of so many places than `last`, for the move to change too.
    #[inline]
    pub fn companion(&mut self, places: usize, last: usize) -> Option<usize> {
        let word = self.draw(COMPANIONS) as usize;
        let pick = ((word >> 1) * (places - 1)) >> (WORD_BITS - 1);
        (word & 1 == 1).then_some(pick + usize::from(pick >= last))
    }

    /// The Metropolis rule, for a move from one energy to another.
    #[inline]
    pub fn accepts(&mut self, from: u64, to: u64, heat: Heat) -> bool {
        let entry = self.table[self.draw(VERDICTS) as usize];
        heat == Heat::SCATTER || to <= from + ((u64::from(heat.0) * u64::from(entry)) >> SLACK_SHIFT)
    }
}
