//! Makes runs on a circuit, through its driver.

use super::tally::Batch;
use super::{Solving, Timing};
use crate::annealer::Annealer;
use crate::connection::Connection;
use crate::error::{OrBlame, Result};
use crate::progress::Progress;
use crate::rig::Rig;
use crate::run_options::RunOptions;
use lehr_firmware_host::Driver;
use std::ops::Range;

impl Annealer {
    /// Opens the circuit that the options ask for, lends its driver to `work`, and closes it.
    pub(crate) fn with_driver<T>(
        &self,
        options: &RunOptions,
        progress: &dyn Progress,
        work: impl FnOnce(&mut Driver) -> Result<T>,
    ) -> Result<T> {
        let rig = || Ok(Rig::new(self.core(&options.hardware)?, false));
        let mut connection = Connection::open(rig, options.engine, &options.hardware, progress)?;
        let outcome = work(&mut self.driver(connection.bus(), options.engine)?)?;
        connection.finish().map(|()| outcome)
    }
}

/// The sweeps between two reports of progress.
pub(crate) fn stride(driver: &Driver) -> u64 {
    (driver.cycles_between_pauses() / driver.sweep_cycles().max(1)).max(1)
}

fn timing(driver: &Driver) -> Timing {
    let spent = driver.spent();
    let [load, anneal, read_back] =
        [spent.load, spent.anneal, spent.read_back].map(|time| time.as_secs_f64());
    Timing { load, anneal, read_back }
}

impl Solving<'_> {
    /// Returns the time and the cycles that the runs took.
    pub(super) fn in_hardware(&self) -> Result<(Timing, u64)> {
        self.annealer.with_driver(self.options, self.progress, |driver| {
            driver.trim_to(self.job.batch_size(self.job.runs.len() as u32));
            let mut cycles = 0;
            self.progress.begin("annealing", (!self.tally.may_stop_early()).then(|| self.job.sweeps()));
            if let Some((yardstick, limit)) = self.scored_on_chip(driver)? {
                let cycles = self.in_batches(driver, &yardstick, limit)?;
                return Ok((timing(driver), cycles));
            }
            for runs in self.job.batches(driver.replicas()).take_while(|runs| self.tally.wants(runs.start)) {
                driver.begin(&self.job.recipe_of(runs.start), runs.start).or_blame()?;
                let sweeps =
                    if self.settles() { self.settle(driver, &runs) } else { self.cool(driver, &runs) }?;
                let mut batch = Batch::default();
                for (replica, run) in (0..).zip(runs) {
                    let levels = driver.levels(replica).or_blame()?;
                    match &sweeps {
                        Some(sweeps) => self.tally.score(&mut batch, run, sweeps[replica as usize], &levels),
                        None => self.tally.add_unfinished(&levels),
                    }
                }
                self.tally.add(batch);
                cycles += driver.cycles().or_blame()?;
            }
            Ok((timing(driver), cycles))
        })
    }

    /// Runs the whole schedule. Returns the sweeps of each run, unless they were cut short.
    fn cool(&self, driver: &mut Driver, runs: &Range<u32>) -> Result<Option<Vec<u64>>> {
        let sweeps = self.job.recipe.sweeps();
        let mut left = sweeps + u64::from(self.job.recipe.scramble().is_some());
        loop {
            let done = driver.sweep(stride(driver)).or_blame()?;
            self.progress.advance(done * runs.len() as u64);
            left -= done;
            if left == 0 || !self.tally.wants(runs.start) {
                return Ok((left == 0).then(|| vec![sweeps; runs.len()]));
            }
        }
    }

    /// As [`Self::cool`], but only until each run has had a sweep that changed nothing.
    fn settle(&self, driver: &mut Driver, runs: &Range<u32>) -> Result<Option<Vec<u64>>> {
        let most = self.job.recipe.sweeps();
        driver.sweep(self.job.recipe.scramble().is_some().into()).or_blame()?;
        let mut sweeps = vec![most; runs.len()];
        let mut moving: Vec<_> = (0..runs.len()).map(|replica| (replica, Vec::new())).collect();
        for sweep in 0..most {
            let mut still_moving = Vec::new();
            for (replica, before) in moving {
                match driver.levels(replica as u32).or_blame()? {
                    levels if levels == before => sweeps[replica] = sweep,
                    levels => still_moving.push((replica, levels)),
                }
            }
            moving = still_moving;
            if moving.is_empty() {
                break;
            }
            if !self.tally.wants(runs.start) {
                return Ok(None);
            }
            driver.sweep(1).or_blame()?;
        }
        self.progress.advance(most * runs.len() as u64);
        Ok(Some(sweeps))
    }
}
