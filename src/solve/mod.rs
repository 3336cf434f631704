//! Anneals on any engine and scores the runs.

mod hardware;
mod on_chip;
mod software;
mod solution;
mod tally;

pub(crate) use hardware::stride;
pub use solution::{Run, Solution, Timing};

use crate::annealer::Annealer;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::run_options::{Job, RunOptions};
use lehr_model::plan::{PLAN_VERSION, UnitKind};
use tally::Tally;

/// The version of the layout of every result that lehr prints as JSON.
pub(crate) const RESULT_VERSION: u32 = 1;
/// The most values that one result holds.
pub(crate) const MOST_VALUES: u64 = 100_000_000;

/// One call of [`Annealer::solve`], as an engine sees it.
struct Solving<'a> {
    annealer: &'a Annealer,
    options: &'a RunOptions,
    job: &'a Job,
    tally: &'a Tally<'a>,
    progress: &'a dyn Progress,
}

impl Solving<'_> {
    /// Whether a run ends at its first sweep that changes nothing, since no later one would.
    fn settles(&self) -> bool {
        self.annealer.plan.options.unit == UnitKind::Hopfield
    }
}

impl Annealer {
    /// Anneals, and returns the score of every run and the state of the best.
    pub fn solve(&self, options: &RunOptions, progress: &dyn Progress) -> Result<Solution> {
        let job = Job::new(self, options)?;
        if options.target.is_some_and(|target| !target.is_finite()) {
            return Err(Error::input("a target is a finite number"));
        }
        let tally = Tally::new(self, &job, options, progress)?;
        let solving = Solving { annealer: self, options, job: &job, tally: &tally, progress };
        let (timing, cycles) = match options.engine {
            Engine::Software => (solving.in_software()?, None),
            _ => match solving.in_hardware() {
                Ok((timing, cycles)) => (timing, Some(cycles)),
                // Ctrl-C ends an outside simulator too.
                Err(_) if tally.notice_interrupt() => (Timing::default(), None),
                Err(error) => return Err(error),
            },
        };
        let interrupted = tally.interrupted();
        let (runs, (assignment, score)) = tally.finish();
        let sweeps = || runs.iter().map(|run| run.sweeps);
        Ok(Solution {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            format: self.problem.format(),
            kind: self.problem.kind(),
            sense: self.problem.sense(),
            engine: options.engine,
            units: self.plan.units(),
            variables: self.problem.variables(),
            seed: job.recipe.seed,
            sweeps: sweeps().max().unwrap_or(job.recipe.sweeps()),
            temp: [job.temp.hot, job.temp.cold],
            objective: score.objective,
            valid: score.valid,
            assignment,
            interrupted,
            quantisation_error: self.plan.quantisation.error,
            probes: sweeps().sum::<u64>().saturating_mul(self.plan.units() as u64),
            runs,
            seconds: timing.anneal,
            timing,
            cycles,
        })
    }
}
