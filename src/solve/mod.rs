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

pub use solution::{BoardWork, Run, Solution, Timing};

use crate::connect;
use crate::design::TargetLimits;
use crate::error::{Error, Result};
use crate::options::{Budget, Engine, Job, RunOptions};
use crate::problem::{Annealer, Score};
use crate::progress::Progress;
use lehr_model::plan::Noise;
use lehr_model::shared::GROUP_RUNS;
use results::Results;
use solver::Solver;
use std::collections::BTreeSet;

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
    let has_rounds = options.method.is_some_and(|method| method.definition().rounds.is_some());
    let annealer =
        &annealer.changed(|plan| plan.noise = plan.noise.or(has_rounds.then_some(Noise::Shared)))?;
    let budget = Budget::of(options, annealer.plan.options.unit);
    let mut boards = Vec::new();
    let (annealer, mut options) = match (budget, options.engine) {
        (Budget::Time(_), Engine::Board) => {
            boards = connect::plan_for_boards(annealer, options, progress)?;
            (connect::noted(TargetLimits::solving().plan(annealer)?, progress), options.clone())
        }
        _ => connect::plan_for_engine(annealer, options, TargetLimits::solving(), progress)?,
    };
    if let Budget::Runs(count) = budget {
        options.runs = count;
        options.all_assignments |= options.keep_best.is_some();
    }
    let job = Job::new(&annealer, &options)?;
    options.seed = Some(job.recipe.seed);
    let start = best_start(&annealer, &job);
    let mut solution = match budget {
        Budget::Runs(_) => make_runs(&annealer, &options, &job, progress)?,
        _ => search::search(
            &annealer,
            &options,
            budget,
            start.as_ref().map(|start| start.1),
            &boards,
            progress,
        )?,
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
    let (runs, (assignment, score), improvements) = results.finish()?;
    let best_runs = || runs.iter().filter(|run| (run.objective, run.valid) == (score.objective, score.valid));
    let solution =
        Solution::of_run(annealer, options, job, best_runs().next().map(|best| best.run), assignment)?;
    // Runs that share their noise are not independent, so a group counts once.
    let together = if solution.noise == Noise::Shared { GROUP_RUNS } else { 1 };
    let independent: BTreeSet<_> = best_runs().map(|run| run.run / together).collect();
    let of_rounds = u64::from(job.recipe.rounds) * job.recipe.round_sweeps();
    let all_sweeps = runs.iter().map(|run| run.sweeps + of_rounds).fold(0, u64::saturating_add);
    Ok(Solution {
        sweeps: runs.iter().map(|run| run.sweeps).max().unwrap_or(solution.sweeps),
        probes: all_sweeps.saturating_mul(annealer.plan.units() as u64),
        found_after: improvements.last().map_or(timing.anneal, |best| best.seconds),
        found_times: independent.len() as u32,
        seconds: timing.anneal,
        runs,
        improvements,
        interrupted,
        timing,
        cycles,
        ..solution
    })
}

/// The best of the assignments that the runs start from, with the clamps applied.
fn best_start(annealer: &Annealer, job: &Job) -> Option<(Vec<i32>, Score)> {
    let sense = annealer.problem.sense();
    let starts = (0..job.recipe.starts.len() as u32)
        .map(|run| annealer.decode(&job.recipe.initial_levels(annealer.plan.units(), run)));
    starts.reduce(|best, next| if sense.ranks_above(next.1, best.1) { next } else { best })
}
