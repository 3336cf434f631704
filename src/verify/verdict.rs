//! What is to be checked, and what a check found.

use crate::connect::{Connection, FailedRun, SimTarget, Trace};
use crate::error::{ErrorKind, Result};
use crate::options::{Engine, RunOptions};
use crate::output::RESULT_VERSION;
use crate::progress::Progress;
use lehr_engine::verify::Mismatch;
use lehr_firmware_host::Bus;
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
    pub(super) fn before_any_run(engine: Engine, seed: u64) -> Self {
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
