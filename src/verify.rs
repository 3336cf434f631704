//! Runs hardware and the golden model in step.

use crate::annealer::Annealer;
use crate::circuit::Circuit;
use crate::engine::{Engine, Setup, Simulation};
use crate::error::{Error, ErrorKind, OrBlame, Result};
use crate::folder::{self, Manifest};
use crate::progress::Progress;
use crate::run_options::{Job, RunOptions};
use crate::solve::RESULT_VERSION;
use lehr_firmware_host::{Bus, Driver};
use lehr_model::golden::Golden;
use lehr_model::plan::PLAN_VERSION;
use serde::Serialize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Where no bitstream says otherwise, a simulated UART is as fast as it can safely be.
const SHORT_BIT: f64 = 8.0;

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
        let (engine, vcd) = (options.runs.engine, options.runs.vcd.as_deref());
        let job = Job::new(&self.plan, &options.runs)?;
        let (sources, cycles_per_bit) = match &options.verilog {
            Some(dir) => self.written_in(dir, options).map(|(sources, cycles)| (Some(sources), cycles))?,
            None => (None, options.uart.then_some(SHORT_BIT)),
        };
        let circuit = Circuit::spatial(&self.plan, cycles_per_bit)?;
        let setup =
            Setup { engine, circuit: &circuit, sources, vcd, derived: vec![circuit.temperature(&self.plan)] };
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
        let outcome = Simulation::start(setup, progress).and_then(|mut simulation| {
            let compared = self.compare(simulation.bus(), &job, &mut verdict, progress);
            verdict.cycles = simulation.cycles();
            // The waveform of a fault is the one that is wanted most.
            compared.and(simulation.finish())
        });
        match outcome {
            Ok(()) => verdict.matched = verdict.first_mismatch.is_none(),
            Err(error) if error.kind() == ErrorKind::Check => verdict.fault = Some(error.to_string()),
            Err(error) => return Err(error),
        }
        Ok(verdict)
    }

    /// The sources in a folder, and the length of a bit if its UART is to be driven.
    fn written_in(&self, dir: &Path, options: &VerifyOptions) -> Result<(Vec<PathBuf>, Option<f64>)> {
        if !matches!(options.runs.engine, Engine::Icarus | Engine::Verilator) {
            return Err(Error::input("only --engine icarus and --engine verilator read Verilog files"));
        }
        let manifest = Manifest::read(dir)?;
        if manifest.fingerprint != self.plan.fingerprint() {
            return Err(Error::at(dir)("this Verilog was written for another problem or other options"));
        }
        let no_uart = || Error::at(dir)("this Verilog has no UART; write it with --board");
        let cycles_per_bit =
            options.uart.then(|| manifest.board.map(|board| board.cycles_per_bit()).ok_or_else(no_uart));
        Ok((folder::sources(dir)?, cycles_per_bit.transpose()?))
    }

    fn compare(
        &self,
        bus: &mut dyn Bus,
        job: &Job,
        verdict: &mut Verdict,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut driver = Driver::open(bus, &self.plan).or_blame()?;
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
        for run in self.job.runs.clone() {
            if let found @ ControlFlow::Break(_) = self.sweep_by_sweep(run)? {
                return Ok(found);
            }
        }
        self.without_pauses(self.job.runs.start)
    }

    fn sweep_by_sweep(&mut self, run: u32) -> Result<ControlFlow<Mismatch>> {
        let recipe = &self.job.recipe;
        let mut golden = Golden::start(&self.annealer.plan, recipe, run);
        self.driver.begin(recipe, run).or_blame()?;
        self.driver.sweep(recipe.scramble().map_or(0, |step| step.sweeps.into())).or_blame()?;
        let mut found = self.difference(golden.levels(), run, 0)?;
        for (sweep, beta) in (1..).zip(recipe.betas()) {
            if found.is_break() {
                break;
            }
            golden.sweep(beta);
            self.driver.sweep(1).or_blame()?;
            found = self.difference(golden.levels(), run, sweep)?;
            self.verdict.sweeps_compared += 1;
            self.progress.advance(1);
        }
        if found.is_continue() {
            let objective = self.annealer.objective(golden.levels());
            self.verdict.objective =
                Some(self.verdict.objective.map_or(objective, |best| best.max(objective)));
        }
        Ok(found)
    }

    /// A pause lets every pipeline drain, and so hides a hazard between one sweep and the next.
    fn without_pauses(&mut self, run: u32) -> Result<ControlFlow<Mismatch>> {
        let recipe = &self.job.recipe;
        self.progress.begin("repeating a run at full speed", None);
        self.driver.begin(recipe, run).or_blame()?;
        self.driver.sweep(u64::MAX).or_blame()?;
        self.difference(&Golden::finish(&self.annealer.plan, recipe, run), run, recipe.sweeps())
    }

    fn difference(&mut self, expected: &[u32], run: u32, sweep: u64) -> Result<ControlFlow<Mismatch>> {
        let actual = self.driver.levels().or_blame()?;
        Ok(match self.annealer.plan.probe_order().find(|&unit| expected[unit] != actual[unit]) {
            Some(unit) => ControlFlow::Break(Mismatch {
                run,
                sweep,
                unit,
                expected: expected[unit],
                actual: actual[unit],
            }),
            None => ControlFlow::Continue(()),
        })
    }
}
