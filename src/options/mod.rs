//! What is chosen at run time.

mod board_link;
mod budget;
mod engine;
pub(crate) mod job;

pub use board_link::{BoardLink, ports};
pub(crate) use board_link::{SLOWEST_BAUD, TRIED_BAUDS, USUAL_BAUD, usual_baud};
pub use budget::Budget;
pub use engine::{CoreKind, Engine, HardwareOptions, Replicas};
pub(crate) use job::Job;

use crate::error::{OrError, Result};
use crate::progress::Progress;
use lehr_engine::methods::SearchMethod;
use std::path::Path;
use std::time::Duration;

/// How to anneal.
///
/// If `sweeps` and `runs` are both left out, solving in software is a search: it chooses the methods and the runs,
/// and spends the `time_limit` or else a fixed amount of work. With a `time_limit`, [`Engine::Board`] searches too,
/// beside the host's threads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// Where the runs are made.
    pub engine: Engine,
    /// Drawn at random when left out.
    pub seed: Option<u64>,
    /// The sweeps of each run, unless the schedule lists them. 0, the default, leaves them out: lehr then
    /// searches, or takes [`RunOptions::USUAL_SWEEPS`].
    pub sweeps: u32,
    /// The number of independent runs, up to [`RunOptions::MOST_RUNS`]. 0, the default, leaves it out: lehr then
    /// searches, or makes one run, or as many as a `target` or a `time_limit` calls for.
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
    /// With them, the default schedule begins halfway down, and the result is no worse than any of them.
    pub starts: Vec<Vec<i32>>,
    /// Variables, from 0, that keep a value. The value of a city is its position in the tour.
    pub clamps: Vec<(usize, i32)>,
    /// Solving stops at the first run that reaches this objective.
    pub target: Option<f64>,
    /// Solving stops after this time.
    pub time_limit: Option<Duration>,
    /// The only method that solving may use. When left out, a search chooses, and other runs anneal.
    pub method: Option<SearchMethod>,
    /// The generations, or the rounds of renormalisation, that follow each anneal of such a `method`. With 0, the
    /// default, a search chooses.
    pub rounds: u32,
    /// Solving returns the assignment of every run, and not only that of the best.
    pub all_assignments: bool,
    /// Solving returns only the best so many runs, the best first, each with its assignment.
    pub keep_best: Option<usize>,
    /// The threads of the software engine; all cores when left out. It never changes a result.
    pub threads: Option<usize>,
    /// The circuit of every engine but the software one.
    pub hardware: HardwareOptions,
}

impl RunOptions {
    /// The most runs of one call.
    pub const MOST_RUNS: u32 = 10_000_000;
    /// The sweeps of a run that is no part of a search, if they are left out.
    pub const USUAL_SWEEPS: u32 = 1000;
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            engine: Engine::Software,
            seed: None,
            sweeps: 0,
            runs: 0,
            first_run: 0,
            temp: None,
            schedule: Schedule::Geometric,
            order: Order::Fixed,
            starts: Vec::new(),
            clamps: Vec::new(),
            target: None,
            time_limit: None,
            method: None,
            rounds: 0,
            all_assignments: false,
            keep_best: None,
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
        let (temperatures, note) = lehr_problems::formats::read_temperatures(path.as_ref()).or_error()?;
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
