//! The software engine: the bits of the golden model, with runs side by side in vector lanes.

mod batch;
mod sources;

use crate::lfsr::{Lfsr, SEED_STEPS};
use crate::plan::Plan;
use crate::recipe::Recipe;
use crate::sigmoid::Sigmoid;
use batch::{Batch, Gap};
use std::ops::Range;

/// The most runs that advance together: one 512-bit vector of 16-bit lanes.
pub const LANES: usize = 32;
/// Up to this many runs are faster one by one than in mostly idle lanes.
const MOST_SOLO_RUNS: usize = 2;

/// Told of the sweeps done since it was last called, summed over runs. Returning false abandons the runs.
pub type Watcher<'a> = &'a mut dyn FnMut(u64) -> bool;
/// Takes the number and the final levels of a run.
type Sink<'a> = &'a mut dyn FnMut(u32, &[u32]);

/// A plan and a recipe, prepared for any number of runs on any number of threads.
#[derive(Debug)]
pub struct Software<'a> {
    plan: &'a Plan,
    recipe: &'a Recipe,
    sigmoid: Sigmoid,
    largest_gap: u64,
    /// Each slot's seeding hash, as far as it is the same for every run.
    half_seeded: Vec<Lfsr>,
}

impl<'a> Software<'a> {
    pub fn new(plan: &'a Plan, recipe: &'a Recipe) -> Self {
        let half_seed = |slot| {
            let mut lfsr = Lfsr::from_state(plan.taps, plan.taps.origin(slot));
            lfsr.absorb(recipe.seed, SEED_STEPS);
            lfsr
        };
        let half_seeded = (0..plan.slots()).map(half_seed).collect();
        Self { plan, recipe, sigmoid: plan.sigmoid(), largest_gap: plan.largest_gap(), half_seeded }
    }

    /// Anneals up to [`LANES`] runs and makes a result of each one's final levels. None if abandoned.
    pub fn anneal<R>(
        &self,
        runs: Range<u32>,
        watcher: Watcher,
        mut result: impl FnMut(u32, &[u32]) -> R,
    ) -> Option<Vec<R>> {
        let mut results = Vec::new();
        self.anneal_into(runs, watcher, &mut |run, levels| results.push(result(run, levels)))?;
        Some(results)
    }

    /// Not generic, so that the sweeps are compiled once, here, and with this crate's optimisation.
    fn anneal_into(&self, runs: Range<u32>, watcher: Watcher, sink: Sink) -> Option<()> {
        assert!(runs.len() <= LANES, "a batch has at most {LANES} runs");
        // The narrowest lanes that cannot overflow are the fastest.
        match self.largest_gap.max(self.plan.top_level().into()) {
            largest if largest <= i16::MAX as u64 => self.anneal_as::<i16>(runs, watcher, sink),
            largest if largest <= i32::MAX as u64 => self.anneal_as::<i32>(runs, watcher, sink),
            _ => self.anneal_as::<i64>(runs, watcher, sink),
        }
    }

    fn anneal_as<G: Gap>(&self, runs: Range<u32>, watcher: Watcher, sink: Sink) -> Option<()> {
        if runs.len() <= MOST_SOLO_RUNS {
            for run in runs {
                sink(run, &Batch::<G, 1>::anneal(self, run..run + 1, watcher)?.levels(0));
            }
        } else {
            let batch = Batch::<G, LANES>::anneal(self, runs.clone(), watcher)?;
            runs.enumerate().for_each(|(lane, run)| sink(run, &batch.levels(lane)));
        }
        Some(())
    }
}
