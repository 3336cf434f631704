//! Runs that a core makes back to back and scores itself, so that only their scores cross the link.

use super::{Driver, DriverError, POLL_CYCLES, SEEDING_CYCLES, STEP_CYCLES};
use lehr_model::recipe::Recipe;
use lehr_model::registers as map;
use std::ops::Range;
use std::time::Instant;

/// A batch that the core is working on.
#[derive(Debug)]
pub struct RunningBatch {
    runs: u32,
    collected: u32,
    /// The fewest and the most cycles from the scores of one set of replicas to those of the next.
    round: (u64, u64),
    /// The cycles that have been waited out since the last new score.
    waited: u64,
}

impl RunningBatch {
    pub fn is_done(&self) -> bool {
        self.collected == self.runs
    }
}

impl Driver<'_> {
    /// The most runs of this recipe in one batch, or 0 if the core cannot make them alone.
    pub fn batch_limit(&mut self, recipe: &Recipe) -> Result<u32, DriverError> {
        // Seeding clears states and clamps, and the random start is one more step.
        if recipe.start.is_some()
            || !recipe.clamps.is_empty()
            || recipe.steps.len() >= map::STEP_BETA.words as usize
        {
            return Ok(0);
        }
        let limit = self.bus.read(map::BATCH_LIMIT.address, 1)?[0].min(map::SCORE.words);
        Ok(limit - limit % self.replicas())
    }

    /// Starts up to [`Self::batch_limit`] runs. The next [`Self::begin`] abandons what is left of them.
    pub fn begin_batch(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<RunningBatch, DriverError> {
        self.begin(recipe, runs.start)?;
        self.load_steps()?;
        let began = Instant::now();
        if self.pause_after.replace(0) != Some(0) {
            self.bus.write(map::PAUSE_AFTER.address, &[0])?;
        }
        self.bus.write(map::BATCH.address, &[runs.len() as u32])?;
        self.bus.write(map::CONTROL.address, &[map::CONTROL_START])?;
        self.spent.load += began.elapsed();

        let sweeping = std::mem::take(&mut self.left) * self.sweep_cycles();
        // The scorer takes a cycle for each link and field, and at worst as many to get from one to the next.
        let scoring = 2 * (self.plan.network.link_count() + self.plan.units()) as u64 + POLL_CYCLES;
        let between = SEEDING_CYCLES + (self.loaded.len() as u64 + 1) * STEP_CYCLES;
        let round = (sweeping, sweeping + between + scoring * u64::from(self.replicas()));
        Ok(RunningBatch { runs: runs.len() as u32, collected: 0, round, waited: 0 })
    }

    /// Waits for up to about `patience` cycles, and returns the scores that have come since the last call.
    ///
    /// The core goes on while they are read, so a link that keeps up with it costs no time.
    pub fn collect(&mut self, batch: &mut RunningBatch, patience: u64) -> Result<Vec<u32>, DriverError> {
        let (least, most) = batch.round;
        let began = Instant::now();
        let rounds = (batch.runs - batch.collected).div_ceil(self.replicas());
        let due = least.saturating_mul(rounds.into()).saturating_sub(batch.waited);
        let pause = (due / 2).max(batch.waited / 16).min(patience).max(POLL_CYCLES);
        self.bus.wait(pause)?;
        batch.waited += pause;
        let scored = self.bus.read(map::SCORED.address, 1)?[0];
        self.spent.anneal += began.elapsed();
        if !(batch.collected + 1..=batch.runs).contains(&scored) {
            return if batch.waited > 2 * most { Err(DriverError::Stuck(most)) } else { Ok(Vec::new()) };
        }
        let began = Instant::now();
        let scores =
            self.bus.read(map::SCORE.address + batch.collected, (scored - batch.collected) as usize)?;
        (batch.collected, batch.waited) = (scored, 0);
        let part = if batch.is_done() { &mut self.spent.read_back } else { &mut self.spent.anneal };
        *part += began.elapsed();
        Ok(scores)
    }
}
