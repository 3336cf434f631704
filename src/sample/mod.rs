//! Draws from the Boltzmann distribution, and says how far the averages can be trusted.

mod assignments;
mod chains;
mod options;
mod quantities;
mod record;
mod records;
mod sampler;
mod summary;
mod units;

pub use chains::Chains;
pub use options::SampleOptions;
pub use summary::Summary;

use crate::connect;
use crate::design::TargetLimits;
use crate::error::{Error, Result};
use crate::options::{CoreKind, Engine, Job, Order};
use crate::output::RESULT_VERSION;
use crate::problem::{Annealer, Label};
use crate::progress::Progress;
use lehr_model::plan::{Noise, PLAN_VERSION, UnitKind};
use lehr_model::shared::GROUP_RUNS;
use lehr_problems::encodings::Problem;
use serde::Serialize;

/// The outcome of [`Annealer::sample`]. It serialises as `lehr sample --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Samples {
    format_version: u32,
    plan_version: u32,
    /// What drew them.
    pub engine: Engine,
    /// The names of the variables.
    pub variables: Vec<Label>,
    /// The seed that was given or drawn.
    pub seed: u64,
    /// The coldest temperature, in the units of the objective.
    pub temp: f64,
    /// The number of chains at each temperature.
    pub chains: u32,
    /// The samples of the coldest temperature, chain after chain, each with a value for each variable. An ensemble
    /// gives the mean of its constituents; a colouring or a tour gives its assignment.
    pub samples: Vec<Vec<f64>>,
    /// How many of the rows each chain made, which differs only after an interruption. Empty if none are kept.
    pub rows_of_chains: Vec<usize>,
    /// The mean of each variable at the coldest temperature; empty without samples. It is that of the samples,
    /// unless flipping every variable changes no energy and nothing is clamped: then it is exactly the midpoint.
    pub mean: Vec<f64>,
    /// The statistics of each temperature, in the order given, or from the coldest up if lehr chose them.
    pub summary: Vec<Summary>,
    /// Reasons to doubt the summary, each a sentence for the user.
    pub warnings: Vec<String>,
    /// Whether [`Progress::cancelled`] cut the work short.
    pub interrupted: bool,
    /// The largest change that rounding made to a coefficient, as a share of the largest coefficient.
    pub quantisation_error: f64,
}

impl Annealer {
    /// Holds chains at constant temperatures and records their states. Each valid assignment comes up with its
    /// Boltzmann weight. With [`prob_bits`](crate::PlanOptions::prob_bits) given, every engine
    /// that takes the problem gives the same result.
    pub fn sample(&self, options: &SampleOptions, progress: &dyn Progress) -> Result<Samples> {
        validate(self, options)?;
        let mut temps = options.sorted_temps()?;
        let run = options.runs_at(temps[0], self.problem.model().variables())?;
        let dithered = units::chooses_precision(self, options);
        // The annealer whose units are sampled, or None to sample the assignments themselves.
        let (by_units, run) = if units::distortion(self).is_some() {
            (None, run)
        } else if dithered {
            (units::refined(self, run.order, &temps)?, run)
        } else {
            let (annealer, run) = connect::plan_for_engine(self, &run, TargetLimits::sampling(), progress)?;
            // A core may have brought its own noise, or helper units.
            validate(&annealer, options)?;
            (Some(annealer), run)
        };
        let annealer = by_units.as_ref().unwrap_or(self);
        let group_runs = if annealer.plan.noise() == Noise::Shared { GROUP_RUNS } else { 1 };
        let options = &SampleOptions { group_runs, ..options.clone() };
        let job = Job::new(annealer, &run)?;
        let dithered = dithered && run.order == Order::Fixed;
        let (record, mut mean) = if by_units.is_some() {
            units::draw(annealer, options, (&run, &job), &mut temps, dithered, progress)?
        } else {
            let record = assignments::draw(&self.problem, options, &job, &mut temps, progress)?;
            let mean = record.mean(|total, count| total as f64 / count as f64);
            (record, mean)
        };
        // A cold chain keeps the sign that it fell into, so the mean of its rows would be far from the true one.
        let is_thermal = matches!(annealer.plan.options.unit, UnitKind::Ensemble(_));
        if is_thermal && units::distortion(annealer).is_none() && quantities::is_symmetric(annealer, &job) {
            mean.fill(f64::from(annealer.problem.model().values().lowest() + 1) / 2.0);
        }
        let (mut summary, warnings) = summary::summarise(annealer, options, &temps, &record, dithered);
        summary
            .sort_by_key(|at| options.temps.iter().position(|&temp| temp == at.temp).unwrap_or(usize::MAX));
        Ok(Samples {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            engine: run.engine,
            variables: self.problem.variables(),
            seed: job.recipe.seed,
            temp: temps[0],
            chains: options.chains,
            mean,
            interrupted: record.made
                < u64::from(options.samples) * u64::from(options.chains) * temps.len() as u64,
            rows_of_chains: record.rows.iter().map(Vec::len).collect(),
            samples: record.rows.into_iter().flatten().collect(),
            summary,
            warnings,
            quantisation_error: by_units.as_ref().map_or(0.0, |annealer| annealer.plan.quantisation.error),
        })
    }
}

/// Refuses a plan or an engine whose samples would not follow the problem's distribution.
fn validate(annealer: &Annealer, options: &SampleOptions) -> Result<()> {
    if annealer.plan.noise() == Noise::Shared && !annealer.plan.options.dense {
        return Err(Error::input(
            "sampling needs private noise, or ‹core=programmable›: hundreds of runs that share noise, as those of the \
             array core do, are not independent, and tell no more than one",
        ));
    }
    if matches!(annealer.problem.model(), Problem::Constrained(model) if model.is_truncated()) {
        return Err(Error::input(
            "sampling needs every valid assignment: give each integer both bounds, and pin \
             each real variable by an equality",
        ));
    }
    let needs = |way: &str| {
        units::distortion(annealer).map_or(Ok(()), |cause| {
                Err(Error::input(format!(
                    "a problem with {cause} is sampled {way} alone, since others would follow its encoding and not its \
                     own distribution"
                )))
            })
    };
    if options.run.engine != Engine::Software || options.run.hardware.core == Some(CoreKind::Programmable) {
        needs("by the software engine")?;
    }
    match annealer.plan.options.unit {
        UnitKind::BOLTZMANN => Ok(()),
        unit if options.tempering => {
            Err(Error::input(format!("‹tempering› is for Boltzmann units, not for {unit}")))
        }
        _ => needs("with Boltzmann units"),
    }
}
