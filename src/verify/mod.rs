//! Runs hardware and the golden model in step.

mod self_test;
mod stream;

pub use self_test::SelfTest;

use crate::connect::{self, Connection, FailedRun, SimTarget, Trace};
use crate::design::ip::BusKind;
use crate::design::{Core, TargetLimits};
use crate::error::{Error, ErrorKind, OrError, Result};
use crate::options::{Engine, Job, RunOptions};
use crate::output::RESULT_VERSION;
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_engine::Replicas;
use lehr_engine::verify::{Comparison, Mismatch};
use lehr_firmware_host::{Bus, Spent};
use lehr_model::plan::PLAN_VERSION;
use serde::Serialize;
use std::path::PathBuf;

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
    /// Where a simulation that fails leaves a short waveform. It is run again for that, once or twice.
    pub mismatch_vcd: Option<PathBuf>,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        let runs = RunOptions { engine: Engine::Sim, sweeps: 100, ..RunOptions::default() };
        Self { runs, verilog: None, uart: false, mismatch_vcd: None }
    }
}

/// The outcome of [`Annealer::verify`]. It serialises as `lehr verify --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict<M = Mismatch> {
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
    pub first_mismatch: Option<M>,
    /// How the circuit broke down, if it did so before any state differed.
    pub fault: Option<String>,
    /// Where a simulation that failed first goes wrong, if `mismatch_vcd` was given.
    pub trace: Option<Trace>,
    /// The best objective of the runs that matched to their end.
    pub objective: Option<f64>,
    /// The clock cycles that were simulated, or for which a board was busy.
    pub cycles: u64,
    /// The wall-clock time of simulation alone.
    pub seconds: f64,
}

impl<M: Clone> Verdict<M> {
    fn before_any_run(engine: Engine, seed: u64) -> Self {
        Self {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            matched: false,
            engine,
            seed,
            sweeps_compared: 0,
            first_mismatch: None,
            fault: None,
            trace: None,
            objective: None,
            cycles: 0,
            seconds: 0.0,
        }
    }

    /// Opens the circuit and runs `compare` on it, which returns the first mismatch and fills in the sweeps, the
    /// objective and the seconds. After a failure it is run again, for a waveform.
    pub(crate) fn of_circuit(
        target: impl Fn() -> Result<SimTarget>,
        options: &VerifyOptions,
        seed: u64,
        progress: &dyn Progress,
        compare: impl Fn(&mut dyn Bus, &mut Self, &dyn Progress) -> Result<Option<M>>,
    ) -> Result<Self> {
        let RunOptions { engine, ref hardware, .. } = options.runs;
        let mut verdict = Self::before_any_run(engine, seed);
        let outcome = Connection::open(&target, engine, hardware, progress).and_then(|mut connection| {
            let compared = compare(connection.bus(), &mut verdict, progress);
            verdict.cycles = connection.cycles().unwrap_or(verdict.cycles);
            // The waveform of a fault is the one that is wanted most.
            let finished = connection.finish();
            verdict.first_mismatch = compared?;
            finished
        });
        match outcome {
            Ok(()) => verdict.matched = verdict.first_mismatch.is_none(),
            Err(error) if error.kind() == ErrorKind::Check => verdict.fault = Some(error.to_string()),
            Err(error) => return Err(error),
        }
        let is_simulated = engine != Engine::Board && verdict.cycles > 0;
        if let Some(path) = options.mismatch_vcd.as_ref().filter(|_| !verdict.matched && is_simulated) {
            let again = |bus: &mut dyn Bus| _ = compare(bus, &mut verdict.clone(), &());
            let cycles = verdict.cycles;
            let broke_down = verdict.fault.is_some();
            verdict.trace =
                FailedRun { target: target()?, engine, hardware, cycles, broke_down, again: &again }
                    .trace(path, progress);
        }
        Ok(verdict)
    }
}

impl Annealer {
    /// Compares all states after every sweep and generation, and then repeats the first run without pauses and scores it.
    ///
    /// A circuit that differs or breaks down is no error: the verdict says so.
    pub fn verify(&self, options: &VerifyOptions, progress: &dyn Progress) -> Result<Verdict> {
        let Some(dir) = &options.verilog else {
            let (annealer, runs) =
                connect::plan_for_engine(self, &options.runs, TargetLimits::sampling(), progress)?;
            return verify_as_planned(&annealer, &VerifyOptions { runs, ..options.clone() }, None, progress);
        };
        let written = SimTarget::written_in(dir, options.runs.engine, options.uart)?;
        let limits = written.core.design().limits();
        let limits =
            limits.ok_or_else(|| Error::at(dir)("this Verilog trains nets, and solves no problems"))?;
        let annealer = connect::noted(limits.plan(self)?, progress);
        match written.bus {
            Some(BusKind::AxiStream) => stream::verify(&annealer, options, &written, progress),
            _ => verify_as_planned(&annealer, options, Some(written), progress),
        }
    }
}

/// `written` is the core of a folder. Without one, the engine's own core is checked.
fn verify_as_planned(
    annealer: &Annealer,
    options: &VerifyOptions,
    written: Option<SimTarget>,
    progress: &dyn Progress,
) -> Result<Verdict> {
    let RunOptions { engine, ref hardware, .. } = options.runs;
    let job = Job::new(annealer, &options.runs)?;
    let in_folder = written.is_some();
    let target = || {
        written
            .clone()
            .map_or_else(|| Ok(SimTarget::new(Core::new(&annealer.plan, hardware)?, options.uart)), Ok)
    };
    Verdict::of_circuit(target, options, job.recipe.seed, progress, |bus, verdict, progress| {
        let mut driver = connect::driver(&annealer.plan, bus, engine, &job, in_folder)?;
        let found = compare(annealer, &mut driver, &job, verdict, progress);
        let Spent { load, anneal, read_back } = driver.spent;
        verdict.seconds = (load + anneal + read_back).as_secs_f64();
        found.or_error()
    })
}

fn compare(
    annealer: &Annealer,
    tested: &mut dyn Replicas,
    job: &Job,
    verdict: &mut Verdict,
    progress: &dyn Progress,
) -> lehr_engine::Result<Option<Mismatch>> {
    let recipe = &job.recipe;
    let mut left = job.runs.clone();
    progress.begin("comparing", Some(job.sweeps()));
    while !left.is_empty() {
        let runs = tested.next_batch(recipe, left.clone());
        left.start = runs.end;
        let mut comparison = Comparison::begin(&annealer.plan, tested, recipe, runs.clone())?;
        // The random start comes first, and is not counted.
        for sweeps in (0..=recipe.sweeps()).map(|sweep| sweep.min(1)) {
            let found = comparison.after(sweeps)?;
            verdict.sweeps_compared += sweeps * runs.len() as u64;
            progress.advance(sweeps * runs.len() as u64);
            if found.is_some() {
                return Ok(found);
            }
        }
        for _ in 0..recipe.rounds {
            let found = comparison.after_generations(1)?;
            verdict.sweeps_compared += recipe.round_sweeps() * runs.len() as u64;
            progress.advance(recipe.round_sweeps() * runs.len() as u64);
            if found.is_some() {
                return Ok(found);
            }
        }
        verdict.cycles += comparison.cycles()?;
        for replica in 0..runs.len() as u32 {
            let objective = annealer.decode(&comparison.golden.levels(replica)?).1.objective;
            if annealer.problem.sense().prefers(objective, verdict.objective) {
                verdict.objective = objective;
            }
        }
    }
    // A pause lets every pipeline drain, and so hides a hazard between one sweep and the next.
    progress.begin("repeating a run at full speed", None);
    let runs = tested.next_batch(recipe, job.runs.clone());
    let mut comparison = Comparison::begin(&annealer.plan, tested, recipe, runs)?;
    let mut found = comparison.after(u64::MAX)?;
    if found.is_none() && recipe.rounds > 0 {
        found = comparison.after_generations(recipe.rounds)?;
    }
    found.map_or_else(|| comparison.check_scores().map(|()| None), |found| Ok(Some(found)))
}
