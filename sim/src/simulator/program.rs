//! The steps of one cycle, in order. A step runs only if one of its operands has changed.

use super::step::Step;
use fearless_simd::{Level, Simd, dispatch};
use std::mem::take;
use std::ops::Range;

/// The steps whose flags share a word.
pub(super) const STEPS_A_WORD: usize = 64;

/// A step that reads results of another.
pub(super) struct Reader {
    pub step: u32,
    /// A bit for each result that it reads, as [`Step::run`] reports them.
    pub results: u32,
}

struct Entry {
    step: Step,
    /// For a step with one result, the stale flags of its readers in the same word of flags. Setting these
    /// needs no lookup, so a processor that predicts a change can start the next step early.
    followers: u64,
    /// The step's other readers, in [`Program::readers`].
    readers: Range<u32>,
}

pub(super) struct Program {
    steps: Vec<Entry>,
    readers: Vec<Reader>,
    /// A flag for each step whose results may be out of date.
    stale: Vec<u64>,
}

impl Program {
    pub fn new(steps: impl Iterator<Item = (Step, Vec<Reader>)>) -> Self {
        let mut readers = Vec::new();
        let place = |(number, (step, its_readers)): (usize, (Step, Vec<Reader>))| {
            let first = readers.len() as u32;
            let mut followers = 0;
            for reader in its_readers {
                if step.results() == 1 && reader.step as usize / STEPS_A_WORD == number / STEPS_A_WORD {
                    followers |= 1 << (reader.step as usize % STEPS_A_WORD);
                } else {
                    readers.push(reader);
                }
            }
            Entry { step, followers, readers: first..readers.len() as u32 }
        };
        let steps: Vec<_> = steps.enumerate().map(place).collect();
        let stale =
            steps.chunks(STEPS_A_WORD).map(|steps| u64::MAX >> (STEPS_A_WORD - steps.len())).collect();
        Self { steps, readers, stale }
    }

    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    /// Marks a step whose operand was changed from outside the program.
    pub fn mark_stale(&mut self, step: u32) {
        flag(&mut self.stale, &[Reader { step, results: 1 }], 1);
    }

    /// Brings the results of some steps up to date, in order. No other step shares a word with them.
    pub fn run(&mut self, level: Level, steps: Range<usize>, bytes: &mut [u8], memory: &[u64]) {
        let words = steps.start / STEPS_A_WORD..steps.end.div_ceil(STEPS_A_WORD);
        dispatch!(level, simd => self.run_with(simd, words, bytes, memory));
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, words: Range<usize>, bytes: &mut [u8], memory: &[u64]) {
        let steps = &self.steps[..];
        let readers = &self.readers[..];
        let stale = &mut self.stale[..];
        for word in words {
            let mut flags = take(&mut stale[word]);
            while flags != 0 {
                let entry = &steps[word * STEPS_A_WORD + flags.trailing_zeros() as usize];
                flags &= flags - 1;
                if let changed @ 1.. = entry.step.run(simd, bytes, memory) {
                    flags |= entry.followers;
                    if !entry.readers.is_empty() {
                        let Range { start, end } = entry.readers;
                        flag(stale, &readers[start as usize..end as usize], changed);
                        flags |= take(&mut stale[word]);
                    }
                }
            }
        }
    }
}

/// Flags the readers of the results that have changed, with one store for each word of flags.
#[inline(always)]
fn flag(stale: &mut [u64], readers: &[Reader], changed: u32) {
    let Some(first) = readers.first() else { return };
    let mut word = first.step as usize / STEPS_A_WORD;
    let mut flags = 0;
    for &Reader { step, results } in readers {
        if step as usize / STEPS_A_WORD != word {
            stale[word] |= flags;
            word = step as usize / STEPS_A_WORD;
            flags = 0;
        }
        flags |= u64::from(results & changed != 0) << (step as usize % STEPS_A_WORD);
    }
    stale[word] |= flags;
}
