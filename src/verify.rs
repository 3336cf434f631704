//! Runs hardware and the golden model in step.

use crate::annealer::Annealer;
use crate::connection::Connection;
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, OrBlame, Result};
use crate::progress::Progress;
use crate::rig::Rig;
use crate::run_options::{Job, RunOptions};
use crate::solve::RESULT_VERSION;
use lehr_firmware_host::{Bus, Driver};
use lehr_model::golden::Golden;
use lehr_model::plan::PLAN_VERSION;
use serde::Serialize;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

/// What to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The runs to compare, on any engine but [`Engine::Software`].
    pub runs: RunOptions,
    /// A folder that lehr wrote, whose Verilog is checked as it now is.
    pub verilog: Option<PathBuf>,
    /// Drive a board's top level through its UART pins, and not the core through its port.
    pub uart: bool,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        let runs = RunOptions { engine: Engine::Sim, sweeps: 100, ..RunOptions::default() };
        Self { runs, verilog: None, uart: false }
    }
}

/// The outcome of [`Annealer::verify`]. It serialises as `lehr verify --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    format_version: u32,
    plan_version: u32,
    /// Whether every state agreed after every sweep.
    #[serde(rename = "match")]
    pub matched: bool,
    /// What ran the circuit.
    pub engine: Engine,
    /// The seed that was given or drawn.
    pub seed: u64,
    /// Over all runs. The random starts are compared too, but not counted.
    pub sweeps_compared: u64,
    /// Where hardware and golden model first differ.
    pub first_mismatch: Option<Mismatch>,
    /// How the circuit broke down, if it did so before any state differed.
    pub fault: Option<String>,
    /// The best objective of the runs that matched to their end.
    pub objective: Option<f64>,
    /// The clock cycles that were simulated.
    pub cycles: u64,
    /// The wall-clock time of simulation alone.
    pub seconds: f64,
}

/// A state that differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The number of the run.
    pub run: u32,
    /// From 1; sweep 0 is the random start.
    pub sweep: u64,
    /// From 0, as in the Verilog. Of those that differ, this is the first that the sweep probed.
    pub unit: usize,
    /// Its level in the golden model.
    pub expected: u32,
    /// Its level in hardware.
    pub actual: u32,
}

impl Annealer {
    /// Compares all states after every sweep, and then repeats the first run without pauses.
    ///
    /// A circuit that differs or breaks down is no error: the verdict says so.
    pub fn verify(&self, options: &VerifyOptions, progress: &dyn Progress) -> Result<Verdict> {
        let RunOptions { engine, ref hardware, .. } = options.runs;
        let job = Job::new(self, &options.runs)?;
        let written = options.verilog.as_ref().map(|dir| self.written_in(dir, options)).transpose()?;
        let rig = || written.map_or_else(|| Ok(Rig::new(self.core(hardware)?, options.uart)), Ok);
        let mut verdict = Verdict {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            matched: false,
            engine,
            seed: job.recipe.seed,
            sweeps_compared: 0,
            first_mismatch: None,
            fault: None,
            objective: None,
            cycles: 0,
            seconds: 0.0,
        };
        let outcome = Connection::open(rig, engine, hardware, progress).and_then(|mut connection| {
            let compared = self.compare(connection.bus(), &job, &mut verdict, progress);
            verdict.cycles = connection.cycles();
            // The waveform of a fault is the one that is wanted most.
            compared.and(connection.finish())
        });
        match outcome {
            Ok(()) => verdict.matched = verdict.first_mismatch.is_none(),
            Err(error) if error.kind() == ErrorKind::Check => verdict.fault = Some(error.to_string()),
            Err(error) => return Err(error),
        }
        Ok(verdict)
    }

    fn written_in(&self, dir: &Path, options: &VerifyOptions) -> Result<Rig> {
        let rig = Rig::written_in(dir, options.runs.engine, options.uart)?;
        if !self.runs_on(&rig.core) {
            return Err(Error::at(dir)("this Verilog was written for another problem or other options"));
        }
        Ok(rig)
    }

    fn compare(
        &self,
        bus: &mut dyn Bus,
        job: &Job,
        verdict: &mut Verdict,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut driver = self.driver(bus, verdict.engine)?;
        driver.trim_to(job.batch_size(job.runs.len() as u32));
        progress.begin("comparing", Some(job.sweeps()));
        let mut comparison = Comparison { annealer: self, job, driver: &mut driver, verdict, progress };
        let outcome = comparison.all_runs();
        let spent = driver.spent();
        verdict.seconds = (spent.load + spent.anneal + spent.read_back).as_secs_f64();
        verdict.first_mismatch = outcome?.break_value();
        Ok(())
    }
}

struct Comparison<'a, 'b> {
    annealer: &'a Annealer,
    job: &'a Job,
    driver: &'a mut Driver<'b>,
    verdict: &'a mut Verdict,
    progress: &'a dyn Progress,
}

impl Comparison<'_, '_> {
    fn all_runs(&mut self) -> Result<ControlFlow<Mismatch>> {
        let replicas = self.driver.replicas();
        for runs in self.job.batches(replicas) {
            if let found @ ControlFlow::Break(_) = self.sweep_by_sweep(runs)? {
                return Ok(found);
            }
        }
        self.without_pauses(self.job.batches(replicas).next().expect("a job has at least one run"))
    }

    fn sweep_by_sweep(&mut self, runs: Range<u32>) -> Result<ControlFlow<Mismatch>> {
        let recipe = &self.job.recipe_of(runs.start);
        let mut goldens: Vec<_> =
            runs.clone().map(|run| Golden::start(&self.annealer.plan, recipe, run)).collect();
        self.driver.begin(recipe, runs.start).or_blame()?;
        self.driver.sweep(recipe.scramble().map_or(0, |step| step.sweeps.into())).or_blame()?;
        let mut found = self.difference(goldens.iter().map(Golden::levels), runs.start, 0)?;
        for (sweep, beta) in (1..).zip(recipe.betas()) {
            if found.is_break() {
                break;
            }
            goldens.iter_mut().for_each(|golden| golden.sweep(beta));
            self.driver.sweep(1).or_blame()?;
            found = self.difference(goldens.iter().map(Golden::levels), runs.start, sweep)?;
            self.verdict.sweeps_compared += runs.len() as u64;
            self.progress.advance(runs.len() as u64);
        }
        if found.is_continue() {
            let improve = |best, golden: &Golden| self.annealer.improve(best, golden.levels());
            self.verdict.objective = goldens.iter().fold(self.verdict.objective, improve);
        }
        Ok(found)
    }

    /// A pause lets every pipeline drain, and so hides a hazard between one sweep and the next.
    fn without_pauses(&mut self, runs: Range<u32>) -> Result<ControlFlow<Mismatch>> {
        let recipe = &self.job.recipe_of(runs.start);
        self.progress.begin("repeating a run at full speed", None);
        self.driver.begin(recipe, runs.start).or_blame()?;
        self.driver.sweep(u64::MAX).or_blame()?;
        let ends: Vec<_> = runs.clone().map(|run| Golden::finish(&self.annealer.plan, recipe, run)).collect();
        self.difference(ends.iter().map(Vec::as_slice), runs.start, recipe.sweeps())
    }

    /// Compares each replica with the levels that are expected of it.
    fn difference<'l>(
        &mut self,
        replicas: impl Iterator<Item = &'l [u32]>,
        first_run: u32,
        sweep: u64,
    ) -> Result<ControlFlow<Mismatch>> {
        for (replica, expected) in (0..).zip(replicas) {
            let actual = self.driver.levels(replica).or_blame()?;
            if let Some(unit) = self.annealer.plan.probe_order().find(|&unit| expected[unit] != actual[unit])
            {
                let (run, expected, actual) = (first_run + replica, expected[unit], actual[unit]);
                return Ok(ControlFlow::Break(Mismatch { run, sweep, unit, expected, actual }));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
