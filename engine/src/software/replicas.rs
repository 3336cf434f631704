//! Takes the batches of any kernel through a recipe.

use super::batch::Batch;
use super::context::Context;
use super::dither::Dither;
use super::kernel::Kernels;
use crate::replicas::scores_one_by_one;
use crate::slices::{self, SLICE_RUNS, Slice};
use crate::threads::BatchSizes;
use crate::{Replicas, Result, States};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, StepQueue};
use lehr_model::score;
use std::ops::Range;

pub(super) struct SoftwareReplicas<'a> {
    kernels: &'a Kernels<'a>,
    batch: Option<Box<dyn Batch + 'a>>,
    /// The dither of the next sweep, if thresholds are dithered.
    dither: Option<Dither>,
    clamped: Vec<bool>,
    steps: StepQueue,
    highest_score: Option<u64>,
}

impl<'a> SoftwareReplicas<'a> {
    pub fn new(kernels: &'a Kernels<'a>) -> Self {
        Self {
            kernels,
            batch: None,
            dither: None,
            clamped: Vec::new(),
            steps: StepQueue::default(),
            highest_score: None,
        }
    }
}

const NOT_BEGUN: &str = "a batch was begun";

impl Replicas for SoftwareReplicas<'_> {
    fn plan(&self) -> &Plan {
        self.kernels.context.plan
    }

    fn batch_size(&self, recipe: &Recipe, runs: u32) -> u32 {
        runs.min(self.kernels.batch_sizes(recipe, runs).most)
    }

    fn batch_sizes(&self, recipe: &Recipe, runs: u32) -> BatchSizes {
        self.kernels.batch_sizes(recipe, runs)
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let context = &self.kernels.context;
        let units = context.plan.units();
        // The last batch makes room first.
        self.batch = None;
        let batch = self.batch.insert(self.kernels.seeded(recipe, runs.clone()));
        for (lane, run) in runs.enumerate().filter(|_| recipe.sets_levels()) {
            batch.set_levels(lane, &recipe.initial_levels(units, run));
        }
        self.clamped = recipe.clamped(units);
        self.steps = StepQueue::new(&recipe.steps);
        self.dither = context.dithered.then(|| Dither::first(recipe.seed, context.plan.rule()));
        recipe.random_start().into_iter().for_each(|step| batch.sweep(step, self.dither, &self.clamped));
        Ok(())
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.steps = StepQueue::new(steps);
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        let batch = self.batch.as_mut().expect(NOT_BEGUN);
        let frozen = self.kernels.context.sigmoid.frozen();
        Ok(self.steps.take(sweeps, |step| match &mut self.dither {
            Some(dither) if step.beta != frozen => {
                for _ in 0..step.sweeps {
                    batch.sweep(Step { sweeps: 1, ..step }, Some(*dither), &self.clamped);
                    *dither = dither.next();
                }
            }
            _ => batch.sweep(step, None, &self.clamped),
        }))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        Ok(self.batch.as_ref().expect(NOT_BEGUN).levels(replica as usize))
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.batch.as_mut().expect(NOT_BEGUN).set_levels(replica as usize, levels);
        Ok(())
    }

    fn states(&mut self, replicas: u32) -> Result<States> {
        Ok(self.batch.as_ref().expect(NOT_BEGUN).states(replicas))
    }

    fn set_states(&mut self, states: &States) -> Result<()> {
        self.batch.as_mut().expect(NOT_BEGUN).set_states(states);
        Ok(())
    }

    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        let Context { instructions, plan, .. } = self.kernels.context;
        let batch = self.batch.as_mut().expect(NOT_BEGUN);
        if let Some(alignments) = (plan.top_level() == 1).then(|| batch.alignments()).flatten() {
            let highest = *self.highest_score.get_or_insert_with(|| score::highest(&plan.network));
            let score = |&alignment| (2 * highest).wrapping_add_signed(alignment) / 4;
            return Ok(alignments[..replicas as usize].iter().map(score).collect());
        }
        match self.slices().filter(|_| replicas <= SLICE_RUNS) {
            Some(on) => Ok(slices::scores(instructions, &plan.network, &on, replicas)),
            None => scores_one_by_one(self, replicas),
        }
    }

    fn slices(&self) -> Option<Vec<Slice>> {
        self.batch.as_ref().expect(NOT_BEGUN).slices()
    }
}
