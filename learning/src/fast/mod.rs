//! The fast software trainer. It caches sums, and is bit-sliced: each bit of a mask is one pattern.

mod mask;
mod packed;
mod planes;
mod run;

use crate::learner::Learner;
use crate::plan::TrainingPlan;
use mask::Mask;
use packed::Packed;
use run::Run;
use std::convert::Infallible;

/// The words of a mask that fills a vector.
const VECTOR_WORDS: usize = 4;

/// A plan with its patterns packed, for any number of runs to share.
pub struct FastTrainer<'a> {
    plan: &'a TrainingPlan,
    patterns: Width,
}

enum Width {
    Word(Packed<1>),
    Vector(Packed<VECTOR_WORDS>),
}

impl<'a> FastTrainer<'a> {
    pub fn new(plan: &'a TrainingPlan) -> Self {
        let few = plan.patterns.count() <= Mask::<1>::PATTERNS;
        Self {
            plan,
            patterns: if few { Width::Word(Packed::new(plan)) } else { Width::Vector(Packed::new(plan)) },
        }
    }

    pub fn run(&self, seed: u64, run: u32) -> Box<dyn Learner<Error = Infallible> + '_> {
        let plan @ TrainingPlan { patterns, layout, .. } = self.plan;
        match (&self.patterns, layout.sum_bits(patterns.most_known_inputs().max(layout.hidden))) {
            (Width::Word(packed), ..=6) => Box::new(Run::<6, _>::new(plan, packed, seed, run)),
            (Width::Word(packed), _) => Box::new(Run::<21, _>::new(plan, packed, seed, run)),
            (Width::Vector(packed), ..=7) => Box::new(Run::<7, _>::new(plan, packed, seed, run)),
            (Width::Vector(packed), 8..=11) => Box::new(Run::<11, _>::new(plan, packed, seed, run)),
            (Width::Vector(packed), _) => Box::new(Run::<21, _>::new(plan, packed, seed, run)),
        }
    }
}
