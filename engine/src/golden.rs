//! The golden model as an engine. It alone can probe in random order.

use crate::{Replicas, Result, Watcher};
use lehr_model::generations::{self, ISLAND_RUNS};
use lehr_model::golden::Golden;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, StepQueue};
use std::ops::Range;

/// Its rounds are generations, for which it makes whole islands.
pub struct GoldenReplicas<'a> {
    plan: &'a Plan,
    runs: Vec<Golden<'a>>,
    /// The runs of the first island that come before the batch.
    skipped: usize,
    steps: StepQueue,
    /// The recipe of a batch with generations, and how many it has had.
    generations: Option<(Recipe, u32)>,
}

impl<'a> GoldenReplicas<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, runs: Vec::new(), skipped: 0, steps: StepQueue::default(), generations: None }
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
        self.generations = recipe.has_rounds().then(|| (recipe.clone(), 0));
        let together = if self.generations.is_some() { ISLAND_RUNS } else { 1 };
        self.skipped = (runs.start % together) as usize;
        let count = (self.skipped + runs.len()).next_multiple_of(together as usize) as u32;
        let start = |place| Golden::start(self.plan, recipe, runs.start - runs.start % together + place);
        self.runs = (0..count).map(start).collect();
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

    fn round(&mut self, _: u32, _: Watcher) -> Result<Option<u32>> {
        let (recipe, made) = self.generations.as_mut().expect("the recipe has rounds");
        for island in self.runs.chunks_mut(ISLAND_RUNS as usize) {
            generations::breed(self.plan, recipe, island, *made);
        }
        *made += 1;
        Ok(Some(*made))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        Ok(self.runs[self.skipped + replica as usize].levels().to_vec())
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.runs[self.skipped + replica as usize].set_levels(levels);
        Ok(())
    }
}
