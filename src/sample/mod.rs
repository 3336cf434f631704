//! Draws from the distribution at one temperature.

use crate::design::Runner;
use crate::error::{Error, OrBlame, Result};
use crate::options::{Engine, Job, RunOptions, Schedule};
use crate::output::{MOST_VALUES, RESULT_VERSION};
use crate::problem::{Annealer, Label};
use crate::progress::{Progress, survives, watcher};
use lehr_engine::{Replicas, sample};
use lehr_model::plan::Noise;
use lehr_problems::encodings::Values;
use serde::Serialize;

const MOST_SAMPLES: u64 = 10_000_000;

/// What to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SampleOptions {
    /// In the units of the objective.
    pub temp: f64,
    /// How many to draw.
    pub samples: u32,
    /// The sweeps that are left out at the start.
    pub burn_in: u32,
    /// The sweeps from one sample to the next.
    pub thin: u32,
    /// The samples come from the first run of this: its engine, seed, order, start and clamps count.
    pub run: RunOptions,
}

impl SampleOptions {
    /// So many samples at a temperature, five sweeps apart, after a thousand sweeps.
    pub fn new(temp: f64, samples: u32) -> Self {
        Self { temp, samples, burn_in: 1000, thin: 5, run: RunOptions::default() }
    }

    /// The one run that makes all the samples.
    fn chain(&self, variables: usize) -> Result<RunOptions> {
        let most = MOST_SAMPLES.min(MOST_VALUES / variables.max(1) as u64);
        if !(1..=most).contains(&u64::from(self.samples)) {
            return Err(Error::input(format!(
                "this problem takes 1 to {most} samples, not {}",
                self.samples
            )));
        }
        if self.thin == 0 {
            return Err(Error::input("--thin is at least 1, which keeps every sweep"));
        }
        let sweeps = self.samples.checked_mul(self.thin).and_then(|sweeps| sweeps.checked_add(self.burn_in));
        let sweeps = sweeps.ok_or_else(|| Error::input(format!("a run has up to {} sweeps", u32::MAX)))?;
        let temp = Some([self.temp; 2]);
        Ok(RunOptions {
            sweeps,
            temp,
            runs: 1,
            tabu: false,
            schedule: Schedule::Geometric,
            ..self.run.clone()
        })
    }
}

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
    /// In the units of the objective.
    pub temp: f64,
    /// A row a sample and a value a variable. An ensemble gives the mean of its constituents; a colouring
    /// or a tour gives its assignment.
    pub samples: Vec<Vec<f64>>,
    /// Of each column; empty without samples.
    pub mean: Vec<f64>,
    /// Whether [`Progress::cancelled`] cut the work short.
    pub interrupted: bool,
    /// The largest change that rounding made to a coefficient, as a share of the largest coefficient.
    pub quantisation_error: f64,
}

impl Annealer {
    /// Holds one run at a temperature and records its states. Every engine gives the same samples.
    pub fn sample(&self, options: &SampleOptions, progress: &dyn Progress) -> Result<Samples> {
        if self.plan.noise() == Noise::Shared {
            return Err(Error::input(
                "sampling needs private noise: runs that share noise are not independent, which would mislead error bars",
            ));
        }
        let run = options.chain(self.problem.model().variables())?;
        let (annealer, run) = self.ready_for(&run, Runner::software_sampling(), progress)?;
        annealer.sample_as_planned(options, run, progress)
    }

    fn sample_as_planned(
        &self,
        options: &SampleOptions,
        run: RunOptions,
        progress: &dyn Progress,
    ) -> Result<Samples> {
        let job = Job::new(self, &run)?;
        let mut samples = Vec::new();
        let mut record = |replicas: &mut dyn Replicas| {
            progress.begin("sampling", Some(job.sweeps()));
            let waits = [options.burn_in].into_iter().chain(std::iter::repeat(0));
            let intervals = waits.map(|wait| u64::from(wait + options.thin)).take(options.samples as usize);
            let mut keep = |levels: &[u32]| samples.push(self.row(levels));
            replicas.begin(&job.recipe, job.runs.clone()).or_blame()?;
            sample::record(replicas, intervals, &mut watcher(progress), &mut keep).or_blame()
        };
        let outcome = match run.engine {
            Engine::Software => record(&mut *self.software()?.replicas(&job.recipe)),
            _ => self.with_driver(&run, &job, progress, |driver| record(driver)),
        };
        outcome.or_else(
            |error| if survives(progress, &error, !samples.is_empty()) { Ok(()) } else { Err(error) },
        )?;
        let column_mean = |column| samples.iter().map(|row| row[column]).sum::<f64>() / samples.len() as f64;
        Ok(Samples {
            format_version: RESULT_VERSION,
            plan_version: self.plan.version(),
            engine: run.engine,
            variables: self.problem.variables(),
            seed: job.recipe.seed,
            temp: job.temp.hot,
            mean: (0..samples.first().map_or(0, Vec::len)).map(column_mean).collect(),
            interrupted: samples.len() < options.samples as usize,
            samples,
            quantisation_error: self.plan.quantisation.error,
        })
    }

    fn row(&self, levels: &[u32]) -> Vec<f64> {
        let (model, top) = (self.problem.model(), f64::from(self.plan.top_level()));
        if let Values::OneOf(_) = model.values() {
            return self.decode(levels).0.into_iter().map(f64::from).collect();
        }
        let off = f64::from(model.values().lowest());
        let mean = |&on: &u32| (f64::from(on) + off * (top - f64::from(on))) / top;
        levels[..model.variables()].iter().map(mean).collect()
    }
}
