//! The runs of one plan, on any engine.

use super::Trainer;
use super::options::{TrainOptions, TrainingMethod};
use super::plan::{Packed, Plan};
use super::trained::TrainingRun;
use crate::connect::{Connection, SimTarget};
use crate::design::Core;
use crate::error::{Error, OrError, Result};
use crate::options::{Engine, job};
use crate::progress::{Progress, survives};
use lehr_firmware_host::cores::trainer::TrainerDriver;
use lehr_learning::defaults;
use lehr_learning::learner::Learner;
use lehr_learning::mean_field::{self, Response};
use lehr_learning::plan::{Rules, TrainingPlan, real_energy};
use lehr_learning::registers::STEP_HEAT;
use lehr_learning::schedule::{self, Cooling, Step};
use lehr_learning::search::{self, RunResult, Watcher};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Options that have been checked, with every default filled in.
pub(super) struct RunSetup<'a> {
    plan: &'a Plan,
    /// The same plan, if the method is the mean field.
    mean_field: Option<&'a TrainingPlan>,
    options: &'a TrainOptions,
    seed: u64,
    runs: Range<u32>,
    pub cooling: Cooling,
    steps: Vec<Step>,
}

/// A summary of each run, and the whole result of the best.
#[derive(Default)]
pub(super) struct Results {
    pub runs: Vec<TrainingRun>,
    pub best: Option<(u32, RunResult)>,
    pub cycles: Option<u64>,
    /// The time taken to make the simulation or to open the board.
    pub start: Duration,
}

impl Results {
    fn add(&mut self, run: u32, result: RunResult) {
        let energy = result.status.energy;
        self.runs.push(TrainingRun {
            run,
            energy: real_energy(energy),
            presentations: result.status.presentations,
            starts: result.starts,
            converged: result.unsettled.map(|unsettled| unsettled == 0),
        });
        if self.best.as_ref().is_none_or(|(best_run, best)| (energy, run) < (best.status.energy, *best_run)) {
            self.best = Some((run, result));
        }
    }
}

impl Trainer {
    pub(super) fn setup<'a>(
        &self,
        plan: &'a Plan,
        options: &'a TrainOptions,
        seed: u64,
    ) -> Result<RunSetup<'a>> {
        options.hardware.validate(options.engine)?;
        refuse_conflicts(plan.rules(), options).map_err(Error::input)?;
        let mean_field =
            (options.method == TrainingMethod::MeanField).then(|| plan.for_mean_field()).transpose()?;
        let usual =
            mean_field.map_or_else(|| plan.cooling(self.data.built_in()), defaults::mean_field_cooling);
        let (cooling, steps) =
            self.options.schedule(usual, options.temp, options.sweeps).map_err(Error::input)?;
        Ok(RunSetup {
            plan,
            mean_field,
            options,
            seed,
            runs: job::run_numbers(options.first_run, options.runs)?,
            cooling,
            steps,
        })
    }
}

fn refuse_conflicts(rules: Rules, options: &TrainOptions) -> std::result::Result<(), &'static str> {
    let mean_field = options.method == TrainingMethod::MeanField;
    let software = options.engine == Engine::Software;
    let conflicts = [
        (mean_field && !software, "the mean field exists in software alone; leave ‹engine› out"),
        (mean_field && rules.move_size > 1, "the mean field makes no moves; leave ‹move_size› out"),
        (mean_field && rules.tie_penalty > 0, "means do not tie; leave ‹tie_penalty› out"),
        (!mean_field && options.sigmoid.is_some(), "only ‹method=mean-field› has sigmoid units"),
        (
            options.sigmoid.is_some_and(|slope| !(slope > 0.0 && slope <= 1e6)),
            "the slope of a sigmoid is above 0, up to a million",
        ),
    ];
    conflicts.into_iter().find(|&(found, _)| found).map_or(Ok(()), |(_, cause)| Err(cause))
}

impl RunSetup<'_> {
    /// The best is the run of lowest energy, and of equals the first.
    pub fn run(&self, stage: &str, progress: &dyn Progress) -> Result<Results> {
        let mut results = match self.options.engine {
            Engine::Software => self.in_software(stage, progress)?,
            _ => self.in_hardware(stage, progress)?,
        };
        results.runs.sort_by_key(|run| run.run);
        Ok(results)
    }

    fn begin(&self, stage: &str, progress: &dyn Progress) {
        progress.begin(stage, schedule::sweeps(&self.steps).checked_mul(self.runs.len() as u64));
    }

    /// Reports the sweeps of a run as they are made, and those that it did not need at its end.
    fn watched<T>(&self, progress: &dyn Progress, run: impl FnOnce(Watcher) -> T) -> T {
        let mut left = schedule::sweeps(&self.steps);
        let outcome = run(&mut |sweeps| {
            progress.advance(sweeps.min(left));
            left = left.saturating_sub(sweeps);
            !progress.cancelled()
        });
        progress.advance(left);
        outcome
    }

    fn search<L: Learner + ?Sized>(
        &self,
        learner: &mut L,
        stride: usize,
        watcher: Watcher,
    ) -> std::result::Result<RunResult, L::Error> {
        match self.options.method {
            TrainingMethod::Greedy => search::greedy(learner, schedule::sweeps(&self.steps), watcher),
            _ => search::anneal(learner, &self.steps, stride, watcher),
        }
    }

    fn software_run(&self, fast: &Packed, run: u32, watcher: Watcher) -> RunResult {
        if let Some(plan) = self.mean_field {
            let response = self.options.sigmoid.map_or(Response::Step, Response::Sigmoid);
            return mean_field::settle(plan, response, &self.steps, self.seed, run, watcher);
        }
        let Ok(result) = self.search(&mut *fast.run(self.seed, run), 1, watcher);
        result
    }

    fn in_software(&self, stage: &str, progress: &dyn Progress) -> Result<Results> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.options.threads.unwrap_or(cores).clamp(1, self.runs.len());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::tool)?;
        let fast = Packed::new(self.plan);
        let results = Mutex::new(Results::default());
        self.begin(stage, progress);
        let wanted = self.runs.clone().take_while(|&run| run == self.runs.start || !progress.cancelled());
        let run = |run| {
            let result = self.watched(progress, |watcher| self.software_run(&fast, run, watcher));
            results.lock().expect("no run panicked").add(run, result);
        };
        pool.install(|| wanted.par_bridge().for_each(run));
        Ok(results.into_inner().expect("no run panicked"))
    }

    fn in_hardware(&self, stage: &str, progress: &dyn Progress) -> Result<Results> {
        let TrainOptions { engine, ref hardware, .. } = *self.options;
        let plan = self.plan.for_core()?;
        let began = Instant::now();
        let core = Core::trainer(plan, hardware)?;
        let mut connection =
            Connection::open(|| Ok(SimTarget::new(core, false)), engine, hardware, progress)?;
        let mut driver =
            TrainerDriver::open(connection.bus(), plan).map_err(|error| engine.to_error(error))?;
        // A board makes many steps in the time of one exchange over its link.
        let stride = if engine == Engine::Board { STEP_HEAT.words as usize } else { 1 };
        let mut results = Results { start: began.elapsed(), ..Results::default() };
        self.begin(stage, progress);
        let mut wanted = self.runs.clone().take_while(|&run| run == self.runs.start || !progress.cancelled());
        let outcome = wanted.try_for_each(|run| {
            driver.begin(self.seed, run).or_error()?;
            results.add(
                run,
                self.watched(progress, |watcher| self.search(&mut driver, stride, watcher)).or_error()?,
            );
            driver.cycles().map(|cycles| *results.cycles.get_or_insert(0) += cycles).or_error()
        });
        if let Err(error) = outcome.and_then(|()| connection.finish())
            && (results.runs.is_empty() || !survives(progress, &error, true))
        {
            return Err(error);
        }
        // Software has the same bits, so it can fill in the steps that went by unseen.
        if let Some((run, best)) = results.best.as_mut().filter(|_| stride > 1 && !progress.cancelled()) {
            best.trace =
                self.software_run(&Packed::new(self.plan), *run, &mut |_| !progress.cancelled()).trace;
        }
        Ok(results)
    }
}
