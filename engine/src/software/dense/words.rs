//! The random words of one sweep. A dense net has few slots, so each is drawn from many times in a row.

use crate::software::boltzmann::UNITS;
use crate::software::draws::for_word_bits;
use lehr_model::lfsr::{Lfsr, Taps};
use lehr_model::plan::Plan;

/// No source has more words.
const MOST_WORDS: usize = 8;

pub struct Words {
    word_bits: u32,
    /// The words of each slot, the newest first.
    sources: Vec<[u32; MOST_WORDS]>,
    /// The word of each place, padded to whole vectors.
    pub drawn: Vec<u16>,
}

impl Words {
    pub fn seeded(plan: &Plan, seed: u64, run: u32) -> Self {
        let source = |slot| {
            let lfsr = Lfsr::seeded(plan.taps, seed, run, slot);
            let mut words = [0; MOST_WORDS];
            (0..plan.taps.words).for_each(|age| words[age as usize] = lfsr.word(age) as u32);
            words
        };
        Self {
            word_bits: plan.taps.word_bits,
            sources: (0..plan.slots()).map(source).collect(),
            drawn: vec![0; plan.units().next_multiple_of(UNITS)],
        }
    }

    /// `draws` has the places of each slot.
    #[inline(never)]
    pub fn draw(&mut self, draws: &[Vec<u32>]) {
        for_word_bits!(self.word_bits, BITS => self.draw_bits::<BITS>(draws))
    }

    fn draw_bits<const BITS: usize>(&mut self, draws: &[Vec<u32>]) {
        let taps = const { Taps::for_word_bits(BITS as u32).expect("every width has its taps") };
        let (drawn, rotate) =
            (&mut self.drawn[..], |word: u32, by: u32| word << by | word >> (taps.word_bits - by));
        for (source, places) in self.sources.iter_mut().zip(draws) {
            let mut words = *source;
            for &place in places {
                drawn[place as usize] = words[0] as u16;
                let fresh = rotate(words[taps.words as usize - 1], taps.oldest_rotation)
                    ^ rotate(words[taps.rotated_tap as usize], taps.rotation)
                    ^ words[taps.shifted_tap as usize] << taps.shift;
                for age in (1..taps.words as usize).rev() {
                    words[age] = words[age - 1];
                }
                words[0] = fresh & ((1 << BITS) - 1);
            }
            *source = words;
        }
    }
}
