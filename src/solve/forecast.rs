//! How long a job should take on each core of a board, and in software on this machine.

use super::score_scale::ScoreScale;
use crate::design::fit::{self, Fit, Workload};
use crate::error::Result;
use crate::options::{Job, RunOptions};
use crate::problem::Annealer;
use lehr_engine::slices::SLICE_RUNS;
use lehr_engine::threads;
use lehr_model::plan::{Noise, UnitKind};

/// A trial of the software engine grows fourfold until it lasts this long.
const TRIAL_SECONDS: f64 = 0.03;

impl Fit {
    /// The runs of the job that is estimated when none is named. It has the usual number of sweeps.
    pub const USUAL_RUNS: u32 = 1024;
}

impl Annealer {
    /// Tries each annealing core against a board's name or file.
    pub fn fit(&self, board: &str) -> Result<Fit> {
        fit_runs(self, board, &RunOptions { runs: Fit::USUAL_RUNS, ..RunOptions::default() })
    }

    /// Like [`Self::fit`], for the runs and sweeps of `job`. It also times the software engine, briefly.
    pub fn forecast(&self, board: &str, job: &RunOptions) -> Result<Fit> {
        let mut fit = fit_runs(self, board, job)?;
        if !fit.cores.is_empty() {
            let job = RunOptions { runs: fit.runs, sweeps: fit.sweeps as u32, ..job.clone() };
            fit.software_seconds = Some(software_seconds(self, &job)?);
        }
        Ok(fit)
    }
}

fn fit_runs(annealer: &Annealer, board: &str, job: &RunOptions) -> Result<Fit> {
    let job = Job::new(annealer, job)?;
    let workload = Workload { runs: job.runs.len() as u32, sweeps: job.recipe.sweeps() };
    fit::fit(annealer, board, workload, |it| ScoreScale::of(it).is_some())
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
