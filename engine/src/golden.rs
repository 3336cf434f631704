//! The golden model as an engine. It alone can probe in random order.

use crate::{Replicas, Result};
use lehr_model::golden::Golden;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, StepQueue};
use std::ops::Range;

pub struct GoldenReplicas<'a> {
    plan: &'a Plan,
    runs: Vec<Golden<'a>>,
    steps: StepQueue,
}

impl<'a> GoldenReplicas<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, runs: Vec::new(), steps: StepQueue::default() }
    }
}

impl Replicas for GoldenReplicas<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    /// It takes a batch of any size, but gains nothing by one.
    fn batch_size(&self, _: &Recipe, _: u32) -> u32 {
        1
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        self.runs = runs.map(|run| Golden::start(self.plan, recipe, run)).collect();
        self.steps = StepQueue::new(&recipe.steps);
        Ok(())
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.steps = StepQueue::new(steps);
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        Ok(self.steps.take(sweeps, |step| {
            self.runs.iter_mut().for_each(|run| (0..step.sweeps).for_each(|_| run.sweep(step.beta)));
        }))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        Ok(self.runs[replica as usize].levels().to_vec())
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.runs[replica as usize].set_levels(levels);
        Ok(())
    }
}
