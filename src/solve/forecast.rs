//! How long a job and a good answer should take on each core of a board, and in software on this machine.

use super::score_scale::ScoreScale;
use crate::design::fit::{self, Answer, Estimate, Fit, Workload};
use crate::design::plan_for_new_core;
use crate::error::Result;
use crate::options::{HardwareOptions, Job, RunOptions};
use crate::problem::Annealer;
use lehr_engine::methods::SearchMethod;
use lehr_engine::slices::SLICE_RUNS;
use lehr_engine::threads;
use lehr_model::plan::{Noise, UnitKind};
use lehr_model::rule::Rule;
use std::time::Duration;

/// A trial of the software engine grows fourfold until it lasts this long.
const TRIAL_SECONDS: f64 = 0.03;

/// A good answer is the best of a search of this length. The methods of a core get twice as long to equal it.
const SEARCH_TIME: Duration = Duration::from_millis(150);

impl Fit {
    /// The runs of the job that is estimated when none is named. It has the usual number of sweeps.
    pub const USUAL_RUNS: u32 = 1024;
}

impl Annealer {
    /// Tries each annealing core against a board's name or file.
    pub fn fit(&self, board: &str) -> Result<Fit> {
        fit_runs(self, board, &RunOptions { runs: Fit::USUAL_RUNS, ..RunOptions::default() })
    }

    /// Like [`Self::fit`], for the runs and sweeps of `job`. It also times the software engine, and compares the
    /// time to a good answer, which takes up to a second or so.
    pub fn forecast(&self, board: &str, job: &RunOptions) -> Result<Fit> {
        let mut fit = fit_runs(self, board, job)?;
        if !fit.cores.is_empty() {
            let job = RunOptions { runs: fit.runs, sweeps: fit.sweeps as u32, ..job.clone() };
            fit.software_seconds = Some(software_seconds(self, &job)?);
            compare_answers(self, board, job.threads, &mut fit)?;
        }
        Ok(fit)
    }
}

/// A core has the bits of software, so the probes that its own methods need can be counted here.
fn compare_answers(annealer: &Annealer, board: &str, threads: Option<usize>, fit: &mut Fit) -> Result<()> {
    let search =
        RunOptions { seed: Some(0), time_limit: Some(SEARCH_TIME), threads, ..RunOptions::default() };
    if fit.cores.iter().all(|estimate| estimate.penalties) || annealer.plan.options.unit == UnitKind::Hopfield
    {
        return Ok(());
    }
    let found = annealer.solve(&search, &())?;
    let Some(objective) = found.objective else { return Ok(()) };
    fit.answer =
        Some(Answer { objective, software_seconds: found.found_after, threads: threads::count(threads) });
    for estimate in fit.cores.iter_mut().filter(|estimate| !estimate.penalties) {
        let Estimate { core, build_units: units, generation_cycles, .. } = *estimate;
        let hardware =
            HardwareOptions { core: Some(core), board: Some(board.into()), units, ..Default::default() };
        let plan = |annealer: &Annealer| plan_for_new_core(annealer, &hardware);
        let with_metropolis = annealer.changed(|it| it.rule = it.rule.or(Some(Rule::Metropolis)));
        let planned = with_metropolis.and_then(|it| plan(&it)).or_else(|_| plan(annealer))?.annealer;
        let choices = planned.plan.options.to_request();
        let method =
            if generation_cycles.is_some() { SearchMethod::Generations } else { SearchMethod::Anneal };
        let trial = RunOptions {
            method: Some(method),
            target: Some(objective),
            time_limit: Some(2 * SEARCH_TIME),
            ..search.clone()
        };
        let trial = planned.replanned(choices)?.solve(&trial, &())?;
        let busy = trial.probes as f64 / estimate.probes_per_ns / 1e9;
        let has_reached =
            trial.objective.is_some_and(|reached| annealer.problem.sense().reaches(reached, objective));
        estimate.answer_seconds = has_reached.then_some(estimate.load_seconds + busy);
        estimate.speed_up = (trial.probes > 0).then(|| trial.seconds / busy);
    }
    Ok(())
}

fn fit_runs(annealer: &Annealer, board: &str, job: &RunOptions) -> Result<Fit> {
    let units = job.hardware.units;
    let job = Job::new(annealer, job)?;
    let workload = Workload { runs: job.runs.len() as u32, sweeps: job.recipe.sweeps() };
    fit::fit(annealer, board, units, workload, |it| ScoreScale::of(it).is_some())
}

/// With shared noise if that is open and there are runs to share it, since it is the faster;
/// but not if it would turn rows or clauses into penalties.
fn software_seconds(annealer: &Annealer, job: &RunOptions) -> Result<f64> {
    let may_share = annealer.options.unit == UnitKind::BOLTZMANN && job.runs > 1;
    let shared = annealer.changed(|it| it.noise = it.noise.or(may_share.then_some(Noise::Shared)));
    let annealer = shared
        .ok()
        .filter(|it| it.plan.encoding() == annealer.plan.encoding())
        .unwrap_or_else(|| annealer.clone());
    let runs = job.runs.min(SLICE_RUNS.saturating_mul(threads::count(job.threads) as u32));
    let time = |sweeps| {
        let trial = RunOptions { seed: Some(0), runs, sweeps, threads: job.threads, ..RunOptions::default() };
        annealer.solve(&trial, &()).map(|solution| solution.seconds)
    };
    let setup = time(1)?;
    let mut sweeps = 1;
    let mut seconds = setup;
    while sweeps < job.sweeps && (sweeps == 1 || seconds < setup + TRIAL_SECONDS) {
        sweeps = sweeps.saturating_mul(4).min(job.sweeps);
        seconds = time(sweeps)?;
    }
    // A trial that a busy machine held up must not make the sweeps look free.
    let a_sweep = (seconds - setup).max(seconds / 4.0) / f64::from(sweeps);
    Ok((seconds + a_sweep * f64::from(job.sweeps - sweeps)) * f64::from(job.runs) / f64::from(runs))
}
