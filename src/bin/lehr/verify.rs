//! `lehr verify`.

use crate::args::{ProblemArgs, RunArgs, TrainerArgs};
use crate::console::{Console, Exit, counted, rounded};
use lehr::{Engine, Result, SearchMethod, Trace, Verdict, VerifyOptions, Written};
use serde::Serialize;
use std::fmt::Display;
use std::path::PathBuf;

/// Run hardware and the golden model in step, and compare all states after every sweep
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr verify examples/torus.txt --engine verilator --vcd torus.vcd")]
#[command(mut_arg("file", |file| file.required(false)))]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Check the files in this folder as they now are, under icarus (the default here) or verilator
    #[arg(long, value_name = "DIR")]
    verilog: Option<PathBuf>,
    /// Drive a board's top level through its UART pins
    #[arg(long)]
    uart: bool,
    /// Where a simulation that fails leaves a short waveform [default: mismatch.vcd]
    #[arg(long, value_name = "FILE")]
    mismatch_vcd: Option<PathBuf>,
    #[command(flatten)]
    runs: RunArgs,
    /// Go on with so many generations, and compare the states that each keeps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Runs")]
    generations: Option<u32>,
    #[command(flatten)]
    trainer: TrainerArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let plan_options = self.verilog.as_ref().map(Written::plan_options).transpose()?.unwrap_or_default();
        let mut options = VerifyOptions::default();
        if self.verilog.is_some() {
            options.runs.engine = Engine::Icarus;
        }
        self.runs.apply(&mut options.runs);
        options.runs.method = self.generations.map(|_| SearchMethod::Generations);
        options.runs.rounds = self.generations.unwrap_or(0);
        options.verilog = self.verilog;
        options.uart = self.uart;
        options.mismatch_vcd = self.mismatch_vcd.or(Some("mismatch.vcd".into()));
        let core = options.runs.hardware.core;
        let file = self.problem.file.as_deref();
        if let Some(trainer) = self.trainer.for_core(core, file, options.verilog.as_deref(), console)? {
            let verdict = trainer.verify(&options, console)?;
            let mismatch = verdict.first_mismatch.as_ref();
            let mismatch =
                mismatch.map(|at| mismatch_text(at.run, at.sweep, &at.what, [at.expected, at.actual]));
            return Ok(print(&verdict, "every weight and the energy", "energy", mismatch, console));
        }
        let annealer = self.problem.annealer(plan_options, console)?;
        self.runs.anneal.load(annealer.problem(), &mut options.runs, console)?;
        let verdict = annealer.verify(&options, console)?;
        let mismatch = verdict.first_mismatch.map(|at| {
            mismatch_text(at.run, at.sweep, &format!("unit {}", at.unit), [at.expected, at.actual])
        });
        Ok(print(&verdict, "every bit", "objective", mismatch, console))
    }
}

/// `compared` says what was compared, and `objective` is the word for the verdict's objective.
fn print(
    verdict: &Verdict<impl Serialize>,
    compared: &str,
    objective: &str,
    mismatch: Option<String>,
    console: &Console,
) -> Exit {
    let Verdict { seed, cycles, seconds, .. } = *verdict;
    let sweeps = counted(verdict.sweeps_compared, "sweep");
    let outcome = match verdict.matched {
        true => format!("match: hardware and golden model agree on {compared} after each of {sweeps}"),
        false => format!("no match after {sweeps}"),
    };
    let best = verdict.objective.map_or(String::new(), |best| format!("{objective} {}, ", rounded(best, 15)));
    let text = || format!("{outcome}\n{best}seed {seed}, {cycles} cycles in {} s", rounded(seconds, 2));
    console.print_check(verdict, text, with_trace(mismatch.or(verdict.fault.clone()), verdict.trace.as_ref()))
}

fn mismatch_text(run: u32, sweep: u64, what: &str, [expected, actual]: [impl Display; 2]) -> String {
    format!(
        "mismatch in run {run}, sweep {sweep}, {what}: the golden model has {expected} and hardware {actual}"
    )
}

fn with_trace(failure: Option<String>, trace: Option<&Trace>) -> Option<String> {
    let Some(Trace { waveform, cycle, signal, expected, actual, may_be_earlier, .. }) = trace else {
        return failure;
    };
    let difference = signal.as_ref().zip(expected.as_ref().zip(actual.as_ref())).map(|(signal, (expected, actual))| {
        let when = if *may_be_earlier { "by" } else { "in" };
        format!("\nthe first signal to differ from lehr's own Verilog is {signal}, {when} cycle {cycle}: {actual}, not {expected}")
    });
    Some(format!(
        "{}{}\n{} shows the cycles around cycle {cycle}",
        failure?,
        difference.unwrap_or_default(),
        waveform.display()
    ))
}
