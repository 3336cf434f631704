//! Anneals on any engine and scores the runs.

mod forecast;
mod on_chip;
mod quench;
mod real_terms;
mod replay;
mod results;
mod score_scale;
mod search;
mod solution;
mod solver;

pub use solution::{Run, Solution, Timing};

use crate::connect;
use crate::design::TargetLimits;
use crate::error::{Error, Result};
use crate::options::{Budget, Engine, Job, RunOptions};
use crate::problem::{Annealer, Score};
use crate::progress::Progress;
use results::Results;
use solver::Solver;

impl Annealer {
    /// Looks for the best assignment, and returns it with the score of each run.
    pub fn solve(&self, options: &RunOptions, progress: &dyn Progress) -> Result<Solution> {
        solve(self, options, progress)
    }
}

fn solve(annealer: &Annealer, options: &RunOptions, progress: &dyn Progress) -> Result<Solution> {
    if options.target.is_some_and(|target| !target.is_finite()) {
        return Err(Error::input("a target is a finite number"));
    }
    let (annealer, mut options) =
        connect::plan_for_engine(annealer, options, TargetLimits::solving(), progress)?;
    let budget = Budget::of(&options, annealer.plan.options.unit);
    if let Budget::Runs(count) = budget {
        options.runs = count;
        options.all_assignments |= options.keep_best.is_some();
    }
    let job = Job::new(&annealer, &options)?;
    options.seed = Some(job.recipe.seed);
    let start = best_start(&annealer, &job);
    let mut solution = match budget {
        Budget::Runs(_) => make_runs(&annealer, &options, &job, progress)?,
        _ => search::search(&annealer, &options, budget, start.as_ref().map(|start| start.1), progress)?,
    };
    if let Some(count) = options.keep_best {
        solution.keep_best(count);
    }
    if let Some((assignment, score)) = start {
        solution.fall_back_on(&annealer.problem, assignment, score)?;
    }
    Ok(solution)
}

fn make_runs(
    annealer: &Annealer,
    options: &RunOptions,
    job: &Job,
    progress: &dyn Progress,
) -> Result<Solution> {
    let results = Results::new(annealer, job, options, progress)?;
    let solver = Solver::new(annealer, options, job, &results, progress);
    let (timing, cycles) = match options.engine {
        Engine::Software => (solver.in_software()?, None),
        _ => match solver.in_hardware() {
            Ok((timing, cycles)) => (timing, Some(cycles)),
            Err(error) if results.survive(&error) => (Timing::default(), None),
            Err(error) => return Err(error),
        },
    };
    let interrupted = results.interrupted();
    let (runs, (assignment, score)) = results.finish()?;
    let is_best = |run: &&Run| (run.objective, run.valid) == (score.objective, score.valid);
    let best_run = runs.iter().find(is_best).map(|best| best.run);
    let probes = runs.iter().map(|run| run.sweeps).sum::<u64>().saturating_mul(annealer.plan.units() as u64);
    let solution = Solution::of_run(annealer, options, job, best_run, assignment)?;
    let sweeps = runs.iter().map(|run| run.sweeps).max().unwrap_or(solution.sweeps);
    Ok(Solution { runs, sweeps, probes, interrupted, seconds: timing.anneal, timing, cycles, ..solution })
}

/// The best of the assignments that the runs start from, with the clamps applied.
fn best_start(annealer: &Annealer, job: &Job) -> Option<(Vec<i32>, Score)> {
    let sense = annealer.problem.sense();
    let starts = (0..job.recipe.starts.len() as u32)
        .map(|run| annealer.decode(&job.recipe.initial_levels(annealer.plan.units(), run)));
    starts.reduce(|best, next| if sense.ranks_above(next.1, best.1) { next } else { best })
}
