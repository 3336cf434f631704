//! The fast software trainer. It caches sums, and is bit-sliced: each bit of a word is one pattern.

mod planes;
mod run;

use crate::learner::Learner;
use crate::plan::TrainingPlan;
use planes::Signs;
use run::Run;
use std::convert::Infallible;

const LANES: usize = u64::BITS as usize;

/// A plan with its patterns packed, for any number of runs to share.
pub struct FastTrainer<'a> {
    plan: &'a TrainingPlan,
    /// By input, then by word. A last input of -1 throughout carries the threshold.
    columns: Vec<Vec<Signs>>,
    /// Zero in the spare bits of the last word.
    targets: Vec<Signs>,
    sum_bits: usize,
}

impl<'a> FastTrainer<'a> {
    pub fn new(plan: &'a TrainingPlan) -> Self {
        let TrainingPlan { patterns, layout, .. } = plan;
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
            set(&mut targets, if target == 1 { 1 } else { -1 });
        }
        let sum_bits = layout.sum_bits(patterns.most_known_inputs().max(layout.hidden));
        Self { plan, columns, targets, sum_bits }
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
