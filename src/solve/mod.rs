//! Anneals on any engine and scores the runs.

mod forecast;
mod on_chip;
mod portfolio;
mod real_terms;
mod replay;
mod results;
mod score_scale;
mod search;
mod solution;
mod solver;

pub use solution::{Run, Solution, Timing};

use crate::design::Runner;
use crate::error::{Error, Result};
use crate::options::{Engine, Job, RunOptions, Schedule};
use crate::output::RESULT_VERSION;
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_model::plan::UnitKind;
use results::Results;
use solver::Solver;

impl Annealer {
    /// Anneals, and returns the score of every run and the state of the best.
    pub fn solve(&self, options: &RunOptions, progress: &dyn Progress) -> Result<Solution> {
        if options.target.is_some_and(|target| !target.is_finite()) {
            return Err(Error::input("a target is a finite number"));
        }
        let (annealer, options) = self.ready_for(options, Runner::software_solving(), progress)?;
        // Hopfield units and a listed schedule set the length of a run themselves.
        let has_choice = options.engine == Engine::Software
            && annealer.plan.options.unit != UnitKind::Hopfield
            && !matches!(options.schedule, Schedule::Temperatures(_));
        match options.time_limit.filter(|_| options.search && has_choice) {
            Some(limit) => annealer.search(&options, limit, progress),
            None => annealer.solve_as_planned(&options, progress),
        }
    }

    fn solve_as_planned(&self, options: &RunOptions, progress: &dyn Progress) -> Result<Solution> {
        let job = Job::new(self, options)?;
        let results = Results::new(self, &job, options, progress)?;
        let solver = Solver::new(self, options, &job, &results, progress);
        let (timing, cycles) = match options.engine {
            Engine::Software => (solver.in_software()?, None),
            _ => match solver.in_hardware() {
                Ok((timing, cycles)) => (timing, Some(cycles)),
                Err(error) if results.survive(&error) => (Timing::default(), None),
                Err(error) => return Err(error),
            },
        };
        let interrupted = results.interrupted();
        let (runs, (assignment, score)) = results.finish();
        let is_best = |run: &&Run| (run.objective, run.valid) == (score.objective, score.valid);
        let best_run = runs.iter().find(is_best).map(|best| best.run);
        let sweeps = || runs.iter().map(|run| run.sweeps);
        Ok(Solution {
            format_version: RESULT_VERSION,
            plan_version: self.plan.version(),
            plan_options: self.plan.options,
            format: self.problem.format(),
            kind: self.problem.kind(),
            sense: self.problem.sense(),
            engine: options.engine,
            noise: self.plan.noise(),
            encoding: self.plan.encoding(),
            units: self.plan.units(),
            variables: self.problem.variables(),
            seed: job.recipe.seed,
            sweeps: sweeps().max().unwrap_or(job.recipe.sweeps()),
            temp: [job.temp.hot, job.temp.cold],
            steered: job.recipe.steered,
            objective: score.objective,
            valid: score.valid,
            broken: self.problem.broken(&assignment)?,
            assignment,
            replay: best_run.map(|run| replay::arguments(&self.plan, options, &job, run)),
            best_run,
            tabu: options.tabu,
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
