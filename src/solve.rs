//! Anneals on any engine and scores the runs.

use crate::annealer::Annealer;
use crate::engine::{Connection, Engine};
use crate::error::{Error, OrBlame, Result};
use crate::problem::{Format, Sense};
use crate::progress::Progress;
use crate::rig::Rig;
use crate::run_options::{Job, RunOptions};
use lehr_firmware_host::Driver;
use lehr_model::plan::PLAN_VERSION;
use lehr_model::software::{LANES, Software};
use rayon::prelude::*;
use serde::Serialize;
use std::sync::Mutex;
use std::time::Instant;

/// The version of the layout of every result that lehr prints as JSON.
pub(crate) const RESULT_VERSION: u32 = 1;
/// Hardware pauses about this often, in cycles, for progress to be reported.
const CYCLES_A_REPORT: u64 = 1 << 14;

/// The outcome of [`Annealer::solve`]. It serialises as `lehr solve --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    format_version: u32,
    plan_version: u32,
    /// The layout of the problem's file.
    pub format: Format,
    /// Which way is better.
    pub sense: Sense,
    /// What made the runs.
    pub engine: Engine,
    /// The units of the net.
    pub units: usize,
    /// The names of the variables, in the order of the assignment.
    pub variables: Vec<usize>,
    /// The seed that was given or drawn.
    pub seed: u64,
    /// The sweeps of each run.
    pub sweeps: u64,
    /// The first and last temperature.
    pub temp: [f64; 2],
    /// The objective of the best run, from the problem's own numbers.
    pub objective: f64,
    /// Whether every constraint holds in the best run.
    pub valid: bool,
    /// The value of each variable in the best run, or the first of equal ones.
    pub assignment: Vec<i32>,
    /// Every run, in the order of their numbers.
    pub runs: Vec<Run>,
    /// The largest change that rounding made to a coefficient, as a share of the largest coefficient.
    pub quantisation_error: f64,
    /// The attempted updates of single units, in all runs.
    pub probes: u64,
    /// The wall-clock time of annealing alone.
    pub seconds: f64,
    /// Where the wall-clock time went.
    pub timing: Timing,
    /// The cycles for which hardware was busy, seeding included.
    pub cycles: Option<u64>,
}

/// How one run ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// Its number, which with the seed decides all its bits.
    pub run: u32,
    /// The objective of its final state.
    pub objective: f64,
    /// Whether every constraint holds.
    pub valid: bool,
}

/// Seconds of wall-clock time.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// Loading seeds and schedules.
    pub load: f64,
    /// Sweeping.
    pub anneal: f64,
    /// Reading states back.
    pub read_back: f64,
}

/// Keeps the score of every run and the state of the best alone, in whatever order runs end.
#[derive(Default)]
struct Tally {
    runs: Vec<Run>,
    best: Option<(Run, Vec<bool>)>,
}

impl Annealer {
    /// Anneals, and returns the score of every run and the state of the best.
    pub fn solve(&self, options: &RunOptions, progress: &dyn Progress) -> Result<Solution> {
        let job = Job::new(&self.plan, options)?;
        let tally = Mutex::default();
        let (timing, cycles) = match options.engine {
            Engine::Software => (self.in_software(&job, options, &tally, progress)?, None),
            _ => self
                .in_hardware(&job, options, &tally, progress)
                .map(|(time, cycles)| (time, Some(cycles)))?,
        };
        let Tally { mut runs, best } = tally.into_inner().expect("no run panicked");
        let (best, sides) = best.expect("a job has at least one run");
        runs.sort_by_key(|run| run.run);
        Ok(Solution {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            format: Format::Maxcut,
            sense: Sense::Max,
            engine: options.engine,
            units: self.plan.units(),
            variables: (1..=sides.len()).collect(),
            seed: job.recipe.seed,
            sweeps: job.recipe.sweeps(),
            temp: [job.temp.hot, job.temp.cold],
            objective: best.objective,
            valid: best.valid,
            assignment: sides.into_iter().map(i32::from).collect(),
            runs,
            quantisation_error: self.plan.quantisation.error,
            probes: job.sweeps().saturating_mul(self.plan.units() as u64),
            seconds: timing.anneal,
            timing,
            cycles,
        })
    }

    fn score(&self, tally: &Mutex<Tally>, run: u32, levels: &[u32]) {
        let scored = Run { run, objective: self.objective(levels), valid: true };
        let mut tally = tally.lock().expect("no run panicked");
        if tally.best.as_ref().is_none_or(|(best, _)| (scored.objective, best.run) > (best.objective, run)) {
            tally.best = Some((scored.clone(), self.plan.round(levels)));
        }
        tally.runs.push(scored);
    }

    fn in_software(
        &self,
        job: &Job,
        options: &RunOptions,
        tally: &Mutex<Tally>,
        progress: &dyn Progress,
    ) -> Result<Timing> {
        if options.hardware.vcd.is_some() {
            return Err(Error::input("the software engine has no waveform; add --engine sim"));
        }
        let batches: Vec<_> = job.batches(LANES as u32).collect();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = options.threads.unwrap_or(cores).clamp(1, batches.len());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::tool)?;
        progress.begin("annealing", Some(job.sweeps()));
        let began = Instant::now();
        let software = Software::new(&self.plan, &job.recipe);
        let anneal = |runs| {
            let mut watcher = |sweeps| {
                progress.advance(sweeps);
                true
            };
            software.anneal(runs, &mut watcher, |run, levels| self.score(tally, run, levels));
        };
        pool.install(|| batches.into_par_iter().for_each(anneal));
        Ok(Timing { anneal: began.elapsed().as_secs_f64(), ..Timing::default() })
    }

    fn in_hardware(
        &self,
        job: &Job,
        options: &RunOptions,
        tally: &Mutex<Tally>,
        progress: &dyn Progress,
    ) -> Result<(Timing, u64)> {
        let rig = Rig::new(self.core(&options.hardware)?, false);
        let mut connection = Connection::open(&rig, options.engine, &options.hardware, progress)?;
        let mut driver = Driver::open(connection.bus(), &self.plan).or_blame()?;
        let stride = (CYCLES_A_REPORT / driver.sweep_cycles()).max(1);
        let mut cycles = 0;
        progress.begin("annealing", Some(job.sweeps()));
        for runs in job.batches(driver.replicas()) {
            driver.begin(&job.recipe, runs.start).or_blame()?;
            while let done @ 1.. = driver.sweep(stride).or_blame()? {
                progress.advance(done * runs.len() as u64);
            }
            for (replica, run) in (0..).zip(runs) {
                self.score(tally, run, &driver.levels(replica).or_blame()?);
            }
            cycles += driver.cycles().or_blame()?;
        }
        let spent = driver.spent();
        connection.finish()?;
        let [load, anneal, read_back] =
            [spent.load, spent.anneal, spent.read_back].map(|time| time.as_secs_f64());
        Ok((Timing { load, anneal, read_back }, cycles))
    }
}
