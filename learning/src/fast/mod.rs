//! The golden model made fast: sums are cached, and patterns lie side by side in the bits of words.

mod planes;
mod run;

use crate::learner::Learner;
use crate::lesson::Lesson;
use planes::Signs;
use run::Run;
use std::convert::Infallible;

const LANES: usize = u64::BITS as usize;

/// A lesson with its patterns packed, for any number of runs to share.
pub struct Fast<'a> {
    lesson: &'a Lesson,
    /// By input, then by word. A last input of -1 throughout carries the threshold.
    columns: Vec<Vec<Signs>>,
    /// Zero in the spare bits of the last word.
    targets: Vec<Signs>,
    sum_bits: usize,
}

impl<'a> Fast<'a> {
    pub fn new(lesson: &'a Lesson) -> Self {
        let Lesson { patterns, layout, .. } = lesson;
        let mut targets = vec![Signs::default(); patterns.count().div_ceil(LANES)];
        let mut columns = vec![targets.clone(); layout.inputs + 1];
        for (pattern, (inputs, target)) in patterns.iter().enumerate() {
            let set = |words: &mut [Signs], value: i8| {
                words[pattern / LANES].plus |= u64::from(value > 0) << (pattern % LANES);
                words[pattern / LANES].minus |= u64::from(value < 0) << (pattern % LANES);
            };
            columns
                .iter_mut()
                .zip(inputs.iter().chain(&[-1]))
                .for_each(|(column, &input)| set(column, input));
            set(&mut targets, if target { 1 } else { -1 });
        }
        let sum_bits = layout.sum_bits(patterns.most_evidence().max(layout.hidden));
        Self { lesson, columns, targets, sum_bits }
    }

    pub fn run(&self, seed: u64, run: u32) -> Box<dyn Learner<Error = Infallible> + '_> {
        match self.sum_bits {
            ..=5 => Box::new(Run::<5>::new(self, seed, run)),
            6 => Box::new(Run::<6>::new(self, seed, run)),
            7..=9 => Box::new(Run::<9>::new(self, seed, run)),
            _ => Box::new(Run::<21>::new(self, seed, run)),
        }
    }
}
