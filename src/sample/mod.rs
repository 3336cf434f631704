//! Draws from the Boltzmann distribution, and says how far the averages can be trusted.

mod chains;
mod options;
mod quantities;
mod record;
mod sampler;
mod summary;

pub use chains::Chains;
pub use options::SampleOptions;
pub use summary::Summary;

use crate::design::Runner;
use crate::error::{Error, OrBlame, Result};
use crate::options::{Engine, Job};
use crate::output::RESULT_VERSION;
use crate::problem::{Annealer, Label};
use crate::progress::{Progress, survives, watcher};
use lehr_engine::sample::ladder;
use lehr_engine::software::Instructions;
use lehr_model::plan::{Noise, UnitKind};
use lehr_problems::words::rounded;
use quantities::Quantities;
use sampler::Sampler;
use serde::Serialize;

/// A chosen temperature is rounded to so many digits, so that it can be typed again.
const LADDER_DIGITS: usize = 5;

/// The outcome of [`Annealer::sample`]. It serialises as `lehr sample --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Samples {
    format_version: u32,
    pub(crate) plan_version: u32,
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
    /// Those of the coldest temperature, chain after chain: a row a sample and a value a variable. An ensemble
    /// gives the mean of its constituents; a colouring or a tour gives its assignment.
    pub samples: Vec<Vec<f64>>,
    /// How many of the rows each chain made, which differs only after an interruption. Empty if none are kept.
    pub rows_of_chains: Vec<usize>,
    /// Of each variable at the coldest temperature; empty without samples.
    pub mean: Vec<f64>,
    /// For each temperature, in the order in which they were given, or from the coldest up if lehr chose them.
    pub summary: Vec<Summary>,
    /// Reasons to doubt the summary, each a sentence for the user.
    pub warnings: Vec<String>,
    /// Whether [`Progress::cancelled`] cut the work short.
    pub interrupted: bool,
    /// The largest change that rounding made to a coefficient, as a share of the largest coefficient.
    pub quantisation_error: f64,
}

impl Annealer {
    /// Holds chains at constant temperatures and records their states. Every engine gives the same result.
    pub fn sample(&self, options: &SampleOptions, progress: &dyn Progress) -> Result<Samples> {
        self.check_for(options)?;
        let mut temps = options.sorted_temps()?;
        let run = options.runs_at(temps[0], self.problem.model().variables())?;
        let (annealer, run) = self.ready_for(&run, Runner::software_sampling(), progress)?;
        // A core may have brought its own noise.
        annealer.check_for(options)?;
        let (job, instructions) = (Job::new(&annealer, &run)?, Instructions::chosen().map_err(Error::input)?);
        if options.tempering && temps.len() == 1 {
            progress.begin("choosing temperatures", None);
            let (clamps, most) = (&job.recipe.clamps, options.most_temps());
            let chosen = ladder(&annealer.plan, instructions, clamps, temps[0], most, &mut watcher(progress));
            let above = chosen.or_blame()?.into_iter().flatten().skip(1);
            temps.extend(above.filter_map(|temp| rounded(temp, LADDER_DIGITS).parse::<f64>().ok()));
            temps.dedup_by(|next, kept| next <= kept);
        }
        let real = quantities::real_energy(&annealer);
        let quantities = Quantities::new(&annealer, instructions, real.as_ref(), &job);
        let sampler = Sampler::new(&quantities, options, &job, &temps, progress);
        let outcome = match run.engine {
            Engine::Software => sampler.in_software(run.threads),
            _ => sampler.in_hardware(&run),
        };
        let record = sampler.finish();
        outcome
            .or_else(|error| if survives(progress, &error, record.made > 0) { Ok(()) } else { Err(error) })?;
        let (mut summary, warnings) = summary::summarise(&annealer, options, &temps, &record);
        summary
            .sort_by_key(|at| options.temps.iter().position(|&temp| temp == at.temp).unwrap_or(usize::MAX));
        Ok(Samples {
            format_version: RESULT_VERSION,
            plan_version: annealer.plan.version(),
            engine: run.engine,
            variables: self.problem.variables(),
            seed: job.recipe.seed,
            temp: temps[0],
            chains: options.chains,
            mean: record.mean(&quantities),
            interrupted: record.made
                < u64::from(options.samples) * u64::from(options.chains) * temps.len() as u64,
            rows_of_chains: record.rows.iter().map(Vec::len).collect(),
            samples: record.rows.into_iter().flatten().collect(),
            summary,
            warnings,
            quantisation_error: annealer.plan.quantisation.error,
        })
    }

    fn check_for(&self, options: &SampleOptions) -> Result<()> {
        if self.plan.noise() == Noise::Shared {
            return Err(Error::input(
                "sampling needs private noise: runs that share noise, as those of the array core do, are not \
                 independent, which would mislead error bars",
            ));
        }
        match self.plan.options.unit {
            unit if options.tempering && unit != UnitKind::BOLTZMANN => {
                Err(Error::input(format!("--tempering is for Boltzmann units, not for {unit}")))
            }
            _ => Ok(()),
        }
    }
}
