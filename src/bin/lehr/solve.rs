//! `lehr solve`.

use crate::args::{ProblemArgs, RunArgs};
use crate::console::{Console, Exit, counted, rounded};
use lehr::{PlanOptions, Result, RunOptions, Solution};

/// Anneal a problem and print the best solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr solve examples/torus.txt --runs 64 --sweeps 2000")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    runs: RunArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let mut options = RunOptions::default();
        self.runs.apply(&mut options);
        let solution = self.problem.annealer(PlanOptions::default(), console)?.solve(&options, console)?;
        Ok(console.print(&solution, || text(&solution), Exit::Done))
    }
}

fn text(solution: &Solution) -> String {
    let Solution { runs, seed, temp: [hot, cold], .. } = solution;
    let mean = runs.iter().filter_map(|run| run.objective).sum::<f64>() / runs.len() as f64;
    let values: Vec<_> = solution.assignment.iter().map(i32::to_string).collect();
    format!(
        "cut          {}\nruns         {} of {}, mean {}, in {} s\ntemperature  {} to {}\nseed         {seed}\nassignment   {}",
        rounded(solution.objective.unwrap_or(f64::NAN), 15),
        runs.len(),
        counted(solution.sweeps, "sweep"),
        rounded(mean, 7),
        rounded(solution.seconds, 2),
        rounded(*hot, 3),
        rounded(*cold, 3),
        values.join(" ")
    )
}
