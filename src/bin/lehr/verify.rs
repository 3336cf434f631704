//! `lehr verify`.

use crate::args::{ProblemArgs, RunArgs};
use crate::console::{Console, Exit, counted, rounded};
use crate::train_text;
use crate::trainer_args::TrainerArgs;
use lehr::{Engine, Mismatch, Result, Verdict, VerifyOptions, Written};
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
    #[command(flatten)]
    runs: RunArgs,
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
        options.verilog = self.verilog;
        options.uart = self.uart;
        let (core, file) = (options.runs.hardware.core, self.problem.file.as_deref());
        if let Some(trainer) = self.trainer.for_core(core, file, options.verilog.as_deref(), console)? {
            let verdict = trainer.verify(&options, console)?;
            return Ok(console.print_check(
                &verdict,
                || train_text::verdict(&verdict),
                train_text::failure(&verdict),
            ));
        }
        let annealer = self.problem.annealer(plan_options, console)?;
        self.runs.recipe.load(annealer.problem(), &mut options.runs)?;
        let verdict = annealer.verify(&options, console)?;
        let failure = verdict.first_mismatch.map(mismatch).or(verdict.fault.clone());
        Ok(console.print_check(&verdict, || text(&verdict), failure))
    }
}

fn mismatch(Mismatch { run, sweep, unit, expected, actual, .. }: Mismatch) -> String {
    format!(
        "mismatch in run {run}, sweep {sweep}, unit {unit}: the golden model has {expected} and hardware {actual}"
    )
}

fn text(verdict: &Verdict) -> String {
    let Verdict { seed, cycles, .. } = verdict;
    let sweeps = counted(verdict.sweeps_compared, "sweep");
    let outcome = if verdict.matched {
        format!("match: hardware and golden model agree on every bit after each of {sweeps}")
    } else {
        format!("no match after {sweeps}")
    };
    let objective =
        verdict.objective.map_or(String::new(), |best| format!("objective {}, ", rounded(best, 15)));
    format!("{outcome}\n{objective}seed {seed}, {cycles} cycles in {} s", rounded(verdict.seconds, 2))
}
