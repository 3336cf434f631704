//! Makes a job's runs on any engine, a batch at a time.

use super::Timing;
use super::real_terms::RealTerms;
use super::results::{Batch, Results};
use super::score_scale::ScoreScale;
use crate::connect;
use crate::error::{OrError, Result};
use crate::options::{Engine, Job, RunOptions};
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_engine::anneal::anneal;
use lehr_engine::slices::SLICE_RUNS;
use lehr_engine::software::Instructions;
use lehr_engine::{EngineError, Replicas, threads};
use lehr_firmware_host::Spent;
use lehr_model::plan::{Noise, UnitKind};
use std::ops::Range;
use std::sync::OnceLock;
use std::time::Instant;

/// With fewer runs, decoding every state is quicker than working out a [`ScoreScale`]. Reading a state from a
/// circuit takes longer.
const FEWEST_SCORED_RUNS: usize = 65;
const FEWEST_SCORED_RUNS_IN_HARDWARE: usize = 4;

/// One call of [`Annealer::solve`].
pub(super) struct Solver<'a> {
    pub annealer: &'a Annealer,
    options: &'a RunOptions,
    pub job: &'a Job,
    pub results: &'a Results<'a>,
    pub progress: &'a dyn Progress,
    /// With one, the engine's scores give the objectives, and only the best state is decoded.
    pub scale: Option<ScoreScale>,
    /// Without a scale, these give the objectives of an engine that has slices.
    real_terms: OnceLock<Option<RealTerms>>,
}

impl<'a> Solver<'a> {
    pub fn new(
        annealer: &'a Annealer,
        options: &'a RunOptions,
        job: &'a Job,
        results: &'a Results<'a>,
        progress: &'a dyn Progress,
    ) -> Self {
        let mut solver =
            Self { annealer, options, job, results, progress, scale: None, real_terms: OnceLock::new() };
        if !solver.decodes_all() {
            solver.scale = ScoreScale::of(annealer);
        }
        solver
    }

    fn decodes_all(&self) -> bool {
        let in_software = self.options.engine == Engine::Software;
        let fewest = if in_software { FEWEST_SCORED_RUNS } else { FEWEST_SCORED_RUNS_IN_HARDWARE };
        // Each run of Hopfield units reports its own number of sweeps.
        self.options.all_assignments
            || self.annealer.plan.options.unit == UnitKind::Hopfield
            || self.job.runs.len() < fewest
    }

    pub fn in_software(&self) -> Result<Timing> {
        let software = connect::software(self.annealer)?;
        let Job { recipe, runs, .. } = self.job;
        self.announce();
        let began = Instant::now();
        // With private noise one run ends well before a whole vector of them, and may be all that is wanted.
        let leads = self.results.may_stop_early() && self.annealer.plan.noise() == Noise::Private;
        let threads = threads::count(self.options.threads);
        let rest = runs.start + u32::from(leads);
        let sizes = |share| self.job.replicas(&software).batch_sizes(recipe, share);
        let batches = threads::batches(rest..runs.end, threads, sizes);
        let wanted = leads
            .then_some(runs.start..rest)
            .into_iter()
            .chain(batches)
            .take_while(|runs| self.results.wants(runs.start));
        let make = |runs| self.make(&mut *self.job.replicas(&software), runs).map(drop);
        threads::spread(wanted, Some(threads), make).or_error()?;
        Ok(Timing { anneal: began.elapsed().as_secs_f64(), ..Timing::default() })
    }

    /// Returns the time and the cycles that the runs took.
    pub fn in_hardware(&self) -> Result<(Timing, u64)> {
        connect::with_driver(self.annealer, self.options, self.job, self.progress, |driver| {
            self.announce();
            let cycles = match self.unattended_runs(driver)? {
                Some(limit) => self.unattended(driver, limit)?,
                None => self.make(driver, self.job.runs.clone()).or_error()?,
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
        // A state is fetched only if it beats those of all earlier batches, since a serial link is slow.
        let recipe = &self.job.recipe;
        let mut cycles = 0;
        let mut record = None;
        while !left.is_empty() && self.results.wants(left.start) {
            let runs = replicas.next_batch(recipe, left.clone());
            let mut watcher = |sweeps| {
                self.progress.advance(sweeps);
                self.results.wants(runs.start)
            };
            let sweeps = anneal(replicas, recipe, runs.clone(), &mut watcher)?;
            let mut batch = Batch::default();
            if let Some(objectives) = self.objectives(replicas, runs.len() as u32)? {
                let sense = self.annealer.problem.sense();
                if sweeps.is_none() {
                    let energy = |&replica: &usize| sense.sign() * objectives[replica];
                    let best = (0..objectives.len()).min_by(|a, b| energy(a).total_cmp(&energy(b)));
                    self.results.add_unfinished(&replicas.levels(best.unwrap_or(0) as u32)?);
                } else if let Some(run) = self.list(&mut batch, runs.clone(), &objectives, &mut record) {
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

    /// The objectives of a batch's runs, if they can be had without decoding each state.
    fn objectives(&self, replicas: &mut dyn Replicas, runs: u32) -> lehr_engine::Result<Option<Vec<f64>>> {
        if self.scale.is_some() {
            return Ok(Some(self.scaled(&replicas.scores(runs)?)));
        }
        let on = (!self.decodes_all() && runs <= SLICE_RUNS).then(|| replicas.slices()).flatten();
        let terms = || RealTerms::of(self.annealer.problem.model(), Instructions::chosen().ok()?);
        Ok(on.and_then(|on| Some(self.real_terms.get_or_init(terms).as_ref()?.objectives(&on, runs))))
    }

    /// The objectives that scores stand for.
    pub fn scaled(&self, scores: &[u64]) -> Vec<f64> {
        scores.iter().filter_map(|&score| self.objective(score)).collect()
    }

    pub fn objective(&self, score: u64) -> Option<f64> {
        self.scale.as_ref().map(|scale| scale.objective(score))
    }

    /// Lists runs by their objectives. Returns the last that beat `record`, which it raises.
    pub fn list(
        &self,
        batch: &mut Batch,
        runs: Range<u32>,
        objectives: &[f64],
        record: &mut Option<f64>,
    ) -> Option<u32> {
        let mut best = None;
        for (run, objective) in runs.zip(objectives.iter().copied().map(Some)) {
            let wanted = self.results.list(batch, run, self.job.recipe.sweeps(), objective);
            if wanted && self.annealer.problem.sense().prefers(objective, *record) {
                best = Some(run);
                *record = objective;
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
