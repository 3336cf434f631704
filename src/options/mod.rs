//! What is chosen at run time.

mod board_link;
mod engine;
pub(crate) mod job;

pub use board_link::{BoardLink, ports};
pub(crate) use board_link::{SLOWEST_BAUD, TRIED_BAUDS, USUAL_BAUD, fastest_baud_up_to};
pub use engine::{CoreKind, Engine, HardwareOptions, Replicas};
pub(crate) use job::Job;

use crate::error::{OrBlame, Result};
use crate::progress::Progress;
use std::path::Path;
use std::time::Duration;

/// How to anneal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// Where the runs are made.
    pub engine: Engine,
    /// Drawn at random when left out.
    pub seed: Option<u64>,
    /// The sweeps of each run, unless the schedule lists them.
    pub sweeps: u32,
    /// The number of independent runs, up to [`RunOptions::MOST_RUNS`].
    pub runs: u32,
    /// The number of the first run. A run depends on the seed and its number alone.
    pub first_run: u32,
    /// The first and last temperature, in the units of the objective. Chosen from the problem when left out.
    pub temp: Option<[f64; 2]>,
    /// The way from the first temperature to the last.
    pub schedule: Schedule,
    /// The order of the probes of a sweep.
    pub order: Order,
    /// Assignments to start from, in place of random states: run `k` takes number `k % starts.len()`.
    /// With them, the default schedule begins halfway down.
    pub starts: Vec<Vec<i32>>,
    /// Variables, from 0, that keep a value. The value of a city is its position in the tour.
    pub clamps: Vec<(usize, i32)>,
    /// Solving returns the runs up to the lowest-numbered one whose objective is at least this good.
    pub target: Option<f64>,
    /// Solving returns the first so many whole runs that fit this time.
    pub time_limit: Option<Duration>,
    /// With a `time_limit`, solving in software chooses the method, the sweeps and the number of its runs, and
    /// the noise unless the plan's options name one. `sweeps` and `runs` are then not used.
    pub search: bool,
    /// Solving makes tabu searches in place of anneals, of `sweeps` flips for each unit. In software alone.
    pub tabu: bool,
    /// Solving returns the assignment of every run, and not only that of the best.
    pub all_assignments: bool,
    /// The threads of the software engine; all cores when left out. It never changes a result.
    pub threads: Option<usize>,
    /// The circuit of every engine but the software one.
    pub hardware: HardwareOptions,
}

impl RunOptions {
    /// The most runs of one call.
    pub const MOST_RUNS: u32 = 10_000_000;
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            engine: Engine::Software,
            seed: None,
            sweeps: 1000,
            runs: 1,
            first_run: 0,
            temp: None,
            schedule: Schedule::Geometric,
            order: Order::Fixed,
            starts: Vec::new(),
            clamps: Vec::new(),
            target: None,
            time_limit: None,
            search: false,
            tabu: false,
            all_assignments: false,
            threads: None,
            hardware: HardwareOptions::default(),
        }
    }
}

/// How the temperature falls.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Schedule {
    /// By equal ratios, and then a short quench.
    Geometric,
    /// By equal differences, and then a short quench.
    Linear,
    /// One sweep at each of these, which may be 0 or infinite, and no quench.
    Temperatures(Vec<f64>),
}

impl Schedule {
    /// Reads a file with one temperature a line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with_notes(path, &())
    }

    /// Reads such a file, and tells `progress` of a title that it skips.
    pub fn read_with_notes(path: impl AsRef<Path>, progress: &dyn Progress) -> Result<Self> {
        let (temperatures, note) = lehr_problems::formats::read_temperatures(path.as_ref()).or_blame()?;
        note.inspect(|note| progress.note(&format!("{}: {note}", path.as_ref().display())));
        Ok(Self::Temperatures(temperatures))
    }
}

/// The order of the probes of a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Order {
    /// One colour of units after another, as hardware probes.
    Fixed,
    /// Shuffled anew for each sweep, in software alone.
    Random,
}
