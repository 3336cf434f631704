//! The random choices of a run, from three LFSRs.

use crate::heat::{EXPONENTIAL, Heat, SLACK_SHIFT, TABLE_BITS};
use crate::layout::Span;
use lehr_model::lfsr::{Lfsr, Taps};

pub const WORD_BITS: usize = 16;
/// The slot of the stream that draws a word for each changed value.
pub const VALUES: usize = 0;
/// The slot of the stream that draws a word for each move.
pub const VERDICTS: usize = 1;
/// The slot of the stream that draws a word whenever a move could grow.
pub const COMPANIONS: usize = 2;

pub fn taps() -> Taps {
    Taps::for_word_bits(WORD_BITS as u32).expect("there are taps for words of this width")
}

#[derive(Clone, Debug)]
pub struct Dice {
    streams: [Lfsr; 3],
    table: &'static [u16; 1 << TABLE_BITS],
}

impl Dice {
    pub fn new(seed: u64, run: u32) -> Self {
        Self {
            streams: std::array::from_fn(|slot| Lfsr::seeded(taps(), seed, run, slot)),
            table: &EXPONENTIAL,
        }
    }

    /// Another value than `old`, if the span has one. A scatter may draw any.
    #[inline]
    pub fn value(&mut self, span: Span, old: i32, heat: Heat) -> i32 {
        let skips = heat != Heat::SCATTER && span.count() > 1;
        let choices = span.count() - u32::from(skips);
        let pick = span.low + ((self.streams[VALUES].draw() * choices) >> WORD_BITS) as i32;
        pick + i32::from(skips && pick >= old)
    }

    /// Half of the time, another of so many places than `last`, for the move to change too.
    #[inline]
    pub fn companion(&mut self, places: usize, last: usize) -> Option<usize> {
        let word = self.streams[COMPANIONS].draw() as usize;
        let pick = ((word >> 1) * (places - 1)) >> (WORD_BITS - 1);
        (word & 1 == 1).then_some(pick + usize::from(pick >= last))
    }

    /// The Metropolis rule, for a move from one energy to another.
    #[inline]
    pub fn accepts(&mut self, from: u64, to: u64, heat: Heat) -> bool {
        let entry = self.table[self.streams[VERDICTS].draw() as usize >> (WORD_BITS - TABLE_BITS)];
        heat == Heat::SCATTER || to <= from + ((u64::from(heat.0) * u64::from(entry)) >> SLACK_SHIFT)
    }
}
