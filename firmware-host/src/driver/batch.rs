//! Runs that a core makes back to back and scores itself, so that only their scores cross the link.

use super::Driver;
use crate::cores::STEPS_HELD;
use crate::host::{Host, POLL_CYCLES, stuck};
use lehr_engine::{Replicas, Result};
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
    pub fn batch_limit(&mut self, recipe: &Recipe) -> Result<u32> {
        // Seeding clears states and clamps, and the random start is one more step.
        if recipe.sets_levels() || recipe.steps.len() >= STEPS_HELD {
            return Ok(0);
        }
        let limit = self.host.get(map::BATCH_LIMIT)?.min(map::SCORE.words);
        Ok(limit - limit % self.core.replicas())
    }

    /// Starts up to [`Self::batch_limit`] runs. The next [`Self::begin`] abandons what is left of them.
    pub fn begin_batch(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<RunningBatch> {
        self.begin(recipe, runs.clone())?;
        self.start_due = 0;
        self.load_steps()?;
        let began = Instant::now();
        self.set_pause(0)?;
        self.host.put(map::BATCH, &[runs.len() as u32])?;
        self.host.put(map::CONTROL, &[map::CONTROL_START])?;
        self.spent.load += began.elapsed();

        let sweeping = self.core.sweeping(std::mem::take(&mut self.left), self.loaded.len());
        // The scorer takes a cycle for each link and field, and at worst as many to get from one to the next.
        let scoring = 2 * (self.plan().network.link_count() + self.plan().units()) as u64 + POLL_CYCLES;
        let round = (
            sweeping.expected,
            sweeping.most + self.core.seeding().most + scoring * u64::from(self.core.replicas()),
        );
        Ok(RunningBatch { runs: runs.len() as u32, collected: 0, round, waited: 0 })
    }

    /// Waits for up to about `patience` cycles, and returns the scores that have come since the last call.
    ///
    /// The core goes on while they are read, so a link that keeps up with it costs no time.
    pub fn collect(&mut self, batch: &mut RunningBatch, patience: u64) -> Result<Vec<u32>> {
        let (least, most) = batch.round;
        let began = Instant::now();
        let rounds = (batch.runs - batch.collected).div_ceil(self.core.replicas());
        let due = least.saturating_mul(rounds.into()).saturating_sub(batch.waited);
        let pause = (due / 2).max(batch.waited / 16).min(patience).max(POLL_CYCLES);
        self.host.0.wait(pause)?;
        batch.waited += pause;
        let scored = self.host.get(map::SCORED)?;
        self.spent.anneal += began.elapsed();
        if !(batch.collected + 1..=batch.runs).contains(&scored) {
            return if batch.waited > 2 * most { Err(stuck(most)) } else { Ok(Vec::new()) };
        }
        let began = Instant::now();
        let scores =
            self.host.0.read(map::SCORE.address + batch.collected, (scored - batch.collected) as usize)?;
        batch.collected = scored;
        batch.waited = 0;
        let part = if batch.is_done() { &mut self.spent.read_back } else { &mut self.spent.anneal };
        *part += began.elapsed();
        Ok(scores)
    }
}
