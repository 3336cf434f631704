//! What is chosen at run time.

use crate::engine::{Engine, HardwareOptions};
use crate::error::{Error, Result};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{self, TempRange};
use std::ops::Range;

/// The most runs of one call.
const MOST_RUNS: u32 = 10_000_000;
/// A drawn seed survives any JSON reader.
const DRAWN_SEEDS: Range<u64> = 0..1 << 53;

/// How to anneal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// Where the runs are made.
    pub engine: Engine,
    /// Drawn at random when left out.
    pub seed: Option<u64>,
    /// The sweeps of each run.
    pub sweeps: u32,
    /// The number of independent runs.
    pub runs: u32,
    /// The first and last temperature, in the units of the objective. Chosen from the problem when left out.
    pub temp: Option<[f64; 2]>,
    /// The threads of the software engine; all cores when left out. It never changes a result.
    pub threads: Option<usize>,
    /// The circuit of every engine but the software one.
    pub hardware: HardwareOptions,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            engine: Engine::Software,
            seed: None,
            sweeps: 1000,
            runs: 1,
            temp: None,
            threads: None,
            hardware: HardwareOptions::default(),
        }
    }
}

/// Run options that have been checked, with every default filled in.
pub(crate) struct Job {
    pub recipe: Recipe,
    pub runs: Range<u32>,
    pub temp: TempRange,
}

impl Job {
    pub fn new(plan: &Plan, options: &RunOptions) -> Result<Self> {
        if !(1..=MOST_RUNS).contains(&options.runs) {
            return Err(Error::input(format!(
                "the number of runs is 1 to {MOST_RUNS}, not {}",
                options.runs
            )));
        }
        if options.sweeps == 0 {
            return Err(Error::input("a run needs at least one sweep"));
        }
        let temp = options.temp.map_or_else(|| Ok(TempRange::default_for(plan)), checked)?;
        let seed = options.seed.unwrap_or_else(|| rand::random_range(DRAWN_SEEDS));
        let recipe = Recipe::new(seed, schedule::cooling(plan, temp, options.sweeps));
        Ok(Self { recipe, runs: 0..options.runs, temp })
    }

    /// The runs in order, in groups of up to `size`.
    pub fn batches(&self, size: u32) -> impl Iterator<Item = Range<u32>> + use<> {
        let end = self.runs.end;
        self.runs.clone().step_by(size as usize).map(move |first| first..end.min(first.saturating_add(size)))
    }

    /// The sweeps of all runs.
    pub fn sweeps(&self) -> u64 {
        self.recipe.sweeps() * self.runs.len() as u64
    }
}

fn checked([hot, cold]: [f64; 2]) -> Result<TempRange> {
    if let Some(bad) = [hot, cold].into_iter().find(|temp| !(temp.is_finite() && *temp >= 0.0)) {
        Err(Error::input(format!("a temperature is a finite number, 0 or more, not {bad}")))
    } else if hot < cold {
        Err(Error::input(format!("cooling goes from hot to cold, and {hot} is colder than {cold}")))
    } else if cold == 0.0 && hot > 0.0 {
        Err(Error::input("geometric cooling never reaches 0; end above it, and a quench at 0 follows"))
    } else {
        Ok(TempRange { hot, cold })
    }
}
