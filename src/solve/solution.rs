//! What solving returns.

use super::replay;
use crate::error::Result;
use crate::options::{Engine, Job, RunOptions};
use crate::output::RESULT_VERSION;
use crate::problem::{Annealer, Format, Kind, Label, Problem, Score, Sense};
use lehr_engine::methods::SearchMethod;
use lehr_model::plan::{Encoding, Noise, PLAN_VERSION, PlanOptions};
use lehr_model::rule::Rule;
use serde::Serialize;
use std::path::PathBuf;

/// The outcome of [`Annealer::solve`](crate::Annealer::solve). It serialises as `lehr solve --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    pub(super) format_version: u32,
    /// The version of the arithmetic, which fixes what a seed gives.
    pub plan_version: u32,
    /// The options that make these runs again on any engine, with what lehr chose filled in.
    #[serde(skip)]
    pub plan_options: PlanOptions,
    /// The layout of the problem's file, if it came from one.
    pub format: Option<Format>,
    /// What the objective and the assignment mean.
    pub kind: Kind,
    /// Which way is better.
    pub sense: Sense,
    /// What made the runs.
    pub engine: Engine,
    /// Whether the runs drew their noise alone or in groups.
    pub noise: Noise,
    /// How the units were updated.
    pub rule: Rule,
    /// Native if the plan held clauses, parities, products or rows as they are.
    pub encoding: Encoding,
    /// The units of the net.
    pub units: usize,
    /// The names of the variables, in the order of the assignment, or of the cities.
    pub variables: Vec<Label>,
    /// The seed that was given or drawn.
    pub seed: u64,
    /// The sweeps of each run; for Hopfield units, which stop when they settle, of the longest. After
    /// a search, this and the temperatures, noise and encoding are those of the best run.
    pub sweeps: u64,
    /// The first and last temperature.
    pub temp: [f64; 2],
    /// Whether each run steered its own temperature, so that `temp` is only an estimate.
    pub steered: bool,
    /// The objective of the best run, from the problem's own numbers. None without a valid tour.
    pub objective: Option<f64>,
    /// Whether every constraint holds in the best run.
    pub valid: bool,
    /// The constraints that the best run breaks, by name. Such a run is the best only if no run breaks fewer.
    pub broken: Vec<String>,
    /// The value of each variable in the best run, or the first of equal ones. A start that beats every run
    /// takes its place.
    pub assignment: Vec<i32>,
    /// The real variables of a constrained model, which the assignment leaves out, each with its value.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "by_name")]
    pub reals: Vec<(Label, f64)>,
    /// Every whole run, in the order of their numbers; after a search, the best run of each attempt. If none had
    /// time to end, the assignment is the best state so far, quenched.
    pub runs: Vec<Run>,
    /// The arguments after `lehr solve FILE` that make the best run again, alone. None if no run ended. The
    /// command adds its options for reading the file, and for a start, clamps or a listed schedule.
    pub replay: Option<Vec<String>>,
    #[serde(skip)]
    pub(super) best_run: Option<u32>,
    /// What the best run was made with.
    #[serde(skip)]
    pub(crate) job: Job,
    /// The method of the best run.
    pub method: SearchMethod,
    /// Whether the best run was a tabu search, and not an anneal.
    pub tabu: bool,
    /// The seconds until the best objective was first reached.
    pub found_after: f64,
    /// How many independent attempts reached it: the attempts of a search, and otherwise runs or groups of runs.
    pub found_times: u32,
    /// Each objective that beat all before it, with the seconds until then.
    #[serde(skip)]
    pub(crate) improvements: Vec<Improvement>,
    /// Whether [`Progress::cancelled`](crate::Progress::cancelled) cut the work short.
    pub interrupted: bool,
    /// The largest change that rounding made to a coefficient, as a share of the largest coefficient.
    pub quantisation_error: f64,
    /// The attempted updates of single units, in all runs that ended.
    pub probes: u64,
    /// The wall-clock time of annealing alone.
    pub seconds: f64,
    /// Where the wall-clock time went.
    pub timing: Timing,
    /// The cycles for which hardware was busy, seeding included.
    pub cycles: Option<u64>,
    /// What each board did in a search.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boards: Vec<BoardWork>,
}

impl Solution {
    /// The result of one run of a job, or with no `run` of a state that was cut short. It lists no runs and no times.
    pub(super) fn of_run(
        annealer: &Annealer,
        options: &RunOptions,
        job: &Job,
        run: Option<u32>,
        assignment: Vec<i32>,
    ) -> Result<Self> {
        let Annealer { problem, plan, .. } = annealer;
        let score = problem.evaluate(&assignment)?;
        let is_first_anneal = job.method.definition().rounds.is_some() && job.recipe.rounds == 0;
        Ok(Self {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            plan_options: plan.options.to_request(),
            format: problem.format(),
            kind: problem.kind(),
            sense: problem.sense(),
            engine: options.engine,
            noise: plan.noise(),
            rule: plan.rule(),
            encoding: plan.encoding(),
            units: plan.units(),
            variables: problem.variables(),
            seed: job.recipe.seed,
            sweeps: job.recipe.sweeps(),
            temp: [job.temp.hot, job.temp.cold],
            steered: job.recipe.steered,
            objective: score.objective,
            valid: score.valid,
            broken: problem.broken(&assignment)?,
            reals: problem.reals(&assignment)?,
            assignment,
            runs: Vec::new(),
            replay: run.map(|run| replay::arguments(annealer, options, job, run)),
            best_run: run,
            job: job.clone(),
            method: if is_first_anneal { SearchMethod::Anneal } else { job.method },
            tabu: job.method == SearchMethod::Tabu,
            found_after: 0.0,
            found_times: 0,
            improvements: Vec::new(),
            interrupted: false,
            quantisation_error: plan.quantisation.error,
            probes: 0,
            seconds: 0.0,
            timing: Timing::default(),
            cycles: None,
            boards: Vec::new(),
        })
    }

    /// Takes a start for the answer if it beats every run.
    pub(super) fn fall_back_on(&mut self, problem: &Problem, start: Vec<i32>, score: Score) -> Result<()> {
        if self.sense.ranks_above(score, problem.evaluate(&self.assignment)?) {
            self.objective = score.objective;
            self.valid = score.valid;
            self.broken = problem.broken(&start)?;
            self.reals = problem.reals(&start)?;
            self.assignment = start;
            self.best_run = None;
            self.found_after = 0.0;
            self.found_times = 0;
        }
        Ok(())
    }

    /// Lists only the best so many runs, the best first.
    pub(super) fn keep_best(&mut self, count: usize) {
        let energy =
            |run: &Run| run.objective.map_or(f64::INFINITY, |objective| objective * self.sense.sign());
        let is_other = |run: &Run| Some(run.run) != self.best_run;
        self.runs.sort_by(|one, other| {
            let by_validity = (is_other(one), !one.valid).cmp(&(is_other(other), !other.valid));
            by_validity.then(energy(one).total_cmp(&energy(other)))
        });
        self.runs.truncate(count);
    }

    /// Whether the assignment is a start, because no run beat it or equalled it.
    pub fn keeps_start(&self) -> bool {
        self.best_run.is_none() && !self.runs.is_empty()
    }

    /// The objectives of the runs, without those that were had by breaking a constraint that the best run keeps.
    pub fn comparable_objectives(&self) -> Vec<f64> {
        let comparable =
            self.runs.iter().filter(|run| run.valid || !self.valid || self.kind.counts_violations());
        comparable.filter_map(|run| run.objective).collect()
    }

    /// The run whose state is the assignment. None if no run ended, or if a start beat them all.
    pub fn best_run(&self) -> Option<&Run> {
        self.runs.iter().find(|run| Some(run.run) == self.best_run)
    }
}

fn by_name<S: serde::Serializer>(
    values: &[(Label, f64)],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(name, value)| (name.to_string(), value)))
}

/// A score that beat all before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Improvement {
    pub seconds: f64,
    pub score: Score,
}

/// How one run ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// Its number, which with the seed decides all its bits.
    pub run: u32,
    /// The objective of its final state. None without a valid tour.
    pub objective: Option<f64>,
    /// Whether every constraint holds.
    pub valid: bool,
    /// The sweeps that it made.
    #[serde(skip)]
    pub sweeps: u64,
    /// Its final state, if all were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Vec<i32>>,
}

/// A board's part in a search.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BoardWork {
    /// The board's serial port.
    pub port: PathBuf,
    /// The batches of runs that it annealed to their end.
    pub attempts: u32,
    /// The cycles for which it was busy with the attempts that it finished.
    pub cycles: u64,
    /// The best objective that it found.
    pub objective: Option<f64>,
    /// Why the search went on without it, if it did.
    pub failure: Option<String>,
}

/// Seconds of wall-clock time.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// Loading seeds and schedules.
    pub load: f64,
    /// Sweeping.
    pub anneal: f64,
    /// Reading states back.
    pub read_back: f64,
}
