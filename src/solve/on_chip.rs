//! Lets the core make runs back to back and score them, wherever its scores give the objective exactly.

use super::results::Batch;
use super::solver::Solver;
use crate::connect;
use crate::error::{OrError, Result};
use lehr_engine::Replicas;
use lehr_engine::anneal::anneal;
use lehr_firmware_host::Driver;
use std::ops::Range;

/// The best run is made twice, so with fewer sets of replicas than this it is quicker to read every state.
const FEWEST_ROUNDS: u32 = 4;

impl Solver<'_> {
    /// The most runs that the core can make unattended, if this job gains by that.
    pub(super) fn unattended_runs(&self, driver: &mut Driver) -> Result<Option<u32>> {
        if self.scale.is_none()
            || (self.job.runs.len() as u32).div_ceil(driver.core.replicas()) < FEWEST_ROUNDS
        {
            return Ok(None);
        }
        Ok(Some(driver.batch_limit(&self.job.recipe).or_error()?).filter(|&limit| limit > 0))
    }

    /// Makes all the runs in batches of up to `limit`, and returns the cycles that they took.
    pub(super) fn unattended(&self, driver: &mut Driver, limit: u32) -> Result<u64> {
        let mut cycles = 0;
        let mut record = None;
        for runs in self.job.batches(limit).take_while(|runs| self.results.wants(runs.start)) {
            let mut scores = Vec::new();
            let mut outcome = self.collect_scores(driver, runs.clone(), &mut scores);
            let mut batch = Batch::default();
            if let Some(run) = self.list(&mut batch, runs, &self.scaled(&scores), &mut record) {
                // Ctrl-C may have ended the simulator, and whoever pressed it would not wait for one.
                let repeated = (outcome.is_ok() && !self.results.interrupted())
                    .then(|| self.repeat(driver, run, &mut cycles));
                let levels = match repeated.transpose() {
                    Ok(Some(levels)) => levels,
                    other => {
                        outcome = other.and(outcome);
                        self.repeat_in_software(run)?
                    }
                };
                self.show_best(&mut batch, run, &levels, record).or_error()?;
            }
            self.results.add(batch);
            cycles += outcome.or_error()?;
        }
        Ok(cycles)
    }

    /// Gathers scores for as long as more are wanted, and returns the cycles that the core was busy.
    fn collect_scores(
        &self,
        driver: &mut Driver,
        runs: Range<u32>,
        scores: &mut Vec<u64>,
    ) -> lehr_engine::Result<u64> {
        let mut running = driver.begin_batch(&self.job.recipe, runs.clone())?;
        let mut reached = false;
        while !running.is_done() && !reached && self.results.wants(runs.start + scores.len() as u32) {
            for score in driver.collect(&mut running, driver.cycles_between_pauses())? {
                reached |= self.results.reaches_target(self.objective(score.into()));
                scores.push(score.into());
                self.progress.advance(self.job.recipe.sweeps());
            }
        }
        if scores.is_empty() {
            self.results.add_unfinished(&driver.levels(0)?);
        }
        driver.cycles()
    }

    fn repeat_in_software(&self, run: u32) -> Result<Vec<u32>> {
        let software = connect::software(self.annealer)?;
        let mut replicas = software.replicas(&self.job.recipe);
        anneal(&mut *replicas, &self.job.recipe, run..run + 1, &mut |_| true).or_error()?;
        replicas.levels(0).or_error()
    }

    /// Makes a run again for its final state, which is cheaper than for the core to keep the best.
    fn repeat(&self, driver: &mut Driver, run: u32, cycles: &mut u64) -> lehr_engine::Result<Vec<u32>> {
        driver.begin(&self.job.recipe, run..run + 1)?;
        driver.sweep(u64::MAX)?;
        *cycles += driver.cycles()?;
        driver.levels(0)
    }
}
