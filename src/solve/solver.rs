//! Makes a job's runs on any engine, a batch at a time.

use super::Timing;
use super::results::{Batch, Results};
use super::score_scale::ScoreScale;
use crate::error::{OrBlame, Result};
use crate::options::{Job, RunOptions};
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_engine::anneal::anneal;
use lehr_engine::{EngineError, Replicas, threads};
use lehr_firmware_host::Spent;
use lehr_model::plan::UnitKind;
use std::ops::Range;
use std::time::Instant;

/// With fewer runs, decoding every state is quicker than working out a [`ScoreScale`].
const FEWEST_SCORED_RUNS: usize = 4;

/// One call of [`Annealer::solve`].
pub(super) struct Solver<'a> {
    pub annealer: &'a Annealer,
    options: &'a RunOptions,
    pub job: &'a Job,
    pub results: &'a Results<'a>,
    pub progress: &'a dyn Progress,
    /// With one, the engine's scores give the objectives, and only the best state is decoded.
    pub scale: Option<ScoreScale>,
}

impl<'a> Solver<'a> {
    pub fn new(
        annealer: &'a Annealer,
        options: &'a RunOptions,
        job: &'a Job,
        results: &'a Results<'a>,
        progress: &'a dyn Progress,
    ) -> Self {
        // Each run of Hopfield units reports its own number of sweeps.
        let decodes_all = options.all_assignments || annealer.plan.options.unit == UnitKind::Hopfield;
        let scale = (!decodes_all && job.runs.len() >= FEWEST_SCORED_RUNS).then(|| ScoreScale::of(annealer));
        Self { annealer, options, job, results, progress, scale: scale.flatten() }
    }

    pub fn in_software(&self) -> Result<Timing> {
        let (software, Job { recipe, runs, .. }) = (self.annealer.software()?, self.job);
        self.announce();
        let began = Instant::now();
        let largest = software.replicas(recipe).batch_size(recipe, runs.len() as u32);
        let first = if self.results.may_stop_early() { 1 } else { largest };
        let batches = threads::batches(runs.clone(), first, largest);
        let wanted = batches.take_while(|runs| self.results.wants(runs.start));
        let make = |runs| self.make(&mut *software.replicas(recipe), runs).map(drop);
        threads::spread(wanted, self.options.threads, make).or_blame()?;
        Ok(Timing { anneal: began.elapsed().as_secs_f64(), ..Timing::default() })
    }

    /// Returns the time and the cycles that the runs took.
    pub fn in_hardware(&self) -> Result<(Timing, u64)> {
        self.annealer.with_driver(self.options, self.job, self.progress, |driver| {
            self.announce();
            let cycles = match self.unattended_runs(driver)? {
                Some(limit) => self.unattended(driver, limit)?,
                None => self.make(driver, self.job.runs.clone()).or_blame()?,
            };
            let Spent { load, anneal, read_back } = driver.spent;
            let [load, anneal, read_back] = [load, anneal, read_back].map(|time| time.as_secs_f64());
            Ok((Timing { load, anneal, read_back }, cycles))
        })
    }

    fn announce(&self) {
        self.progress.begin("annealing", (!self.results.may_stop_early()).then(|| self.job.sweeps()));
    }

    /// Makes runs for as long as they are wanted, and returns the cycles that a circuit took over them.
    fn make(&self, replicas: &mut dyn Replicas, mut left: Range<u32>) -> lehr_engine::Result<u64> {
        let (recipe, mut cycles) = (&self.job.recipe, 0);
        while !left.is_empty() && self.results.wants(left.start) {
            let runs = left.start..left.start + replicas.batch_size(recipe, left.len() as u32);
            let mut watcher = |sweeps| {
                self.progress.advance(sweeps);
                self.results.wants(runs.start)
            };
            let sweeps = anneal(replicas, recipe, runs.clone(), &mut watcher)?;
            let mut batch = Batch::default();
            if sweeps.is_some() && self.scale.is_some() {
                let (scores, mut record) = (replicas.scores(runs.len() as u32)?, None);
                if let Some(run) = self.list_scores(&mut batch, runs.clone(), &scores, &mut record) {
                    self.show_best(&mut batch, run, &replicas.levels(run - runs.start)?, record)?;
                }
            } else {
                for (replica, run) in (0..).zip(runs.clone()) {
                    let levels = replicas.levels(replica)?;
                    match &sweeps {
                        Some(sweeps) => {
                            self.results.score(&mut batch, run, sweeps[replica as usize], &levels)
                        }
                        None => self.results.add_unfinished(&levels),
                    }
                }
            }
            self.results.add(batch);
            cycles += replicas.cycles()?;
            left.start = runs.end;
        }
        Ok(cycles)
    }

    pub fn objective(&self, score: u64) -> Option<f64> {
        self.scale.as_ref().map(|scale| scale.objective(score))
    }

    /// Lists runs by their scores. Returns the last that beat `record`, which it raises.
    pub fn list_scores(
        &self,
        batch: &mut Batch,
        runs: Range<u32>,
        scores: &[u64],
        record: &mut Option<f64>,
    ) -> Option<u32> {
        let mut best = None;
        for (run, objective) in runs.zip(scores.iter().map(|&score| self.objective(score))) {
            let wanted = self.results.list(batch, run, self.job.recipe.sweeps(), objective);
            if wanted && self.annealer.problem.sense().prefers(objective, *record) {
                (best, *record) = (Some(run), objective);
            }
        }
        best
    }

    /// Gives a batch the state of its best run, whose objective is checked against the file's own numbers.
    pub fn show_best(
        &self,
        batch: &mut Batch,
        run: u32,
        levels: &[u32],
        objective: Option<f64>,
    ) -> lehr_engine::Result<()> {
        if self.results.show(batch, levels).objective == objective {
            return Ok(());
        }
        Err(EngineError::Circuit(format!("the engine gave run {run} a score that its state does not have")))
    }
}
