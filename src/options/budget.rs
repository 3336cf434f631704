//! How much work solving may do.

use super::{Engine, RunOptions, Schedule};
use lehr_model::plan::UnitKind;
use lehr_model::shared::GROUP_RUNS;
use std::time::Duration;

/// A target may be out of reach, so runs of a given length end after this many unless the user says otherwise.
const RUNS_FOR_A_TARGET: u32 = 1024;

/// A target ends any budget early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// So many runs of one length, or those of them that end within the time limit.
    Runs(u32),
    /// A search with an amount of work that follows from the problem, so that a seed gives one answer everywhere.
    Work,
    /// A search for this long, which boards may join.
    Time(Duration),
}

impl Budget {
    /// The budget that these options ask for, with units of this kind.
    pub fn of(options: &RunOptions, unit: UnitKind) -> Self {
        // Hopfield units and a listed schedule set the length of a run themselves.
        let is_sized = options.runs > 0
            || options.sweeps > 0
            || options.rounds > 0
            || unit == UnitKind::Hopfield
            || matches!(options.schedule, Schedule::Temperatures(_));
        let searches = options.engine == Engine::Software && !is_sized;
        let searches_with_boards = options.engine == Engine::Board && !is_sized;
        match options.time_limit {
            Some(limit) if searches || searches_with_boards => Self::Time(limit),
            None if searches => Self::Work,
            _ if options.runs > 0 => Self::Runs(options.runs),
            Some(_) => Self::Runs(RunOptions::MOST_RUNS.min(u32::MAX - options.first_run)),
            None if options.target.is_some() => Self::Runs(RUNS_FOR_A_TARGET),
            None if options.rounds > 0 => Self::Runs(GROUP_RUNS),
            None => Self::Runs(1),
        }
    }
}
