//! Annealing and the search at T = 0, on any learner.

use crate::learner::{Learner, Status};
use crate::plan::real_energy;
use crate::schedule::{self, Step, Temperature};
use serde::Serialize;

/// The search at T = 0 starts afresh after this many sweeps in which the energy has not fallen.
pub const PATIENCE: u32 = 20;

/// A run at the end of one of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracePoint {
    /// The presentations so far.
    pub presentations: u64,
    /// The temperature of the step.
    pub temperature: f64,
    /// The energy after the step.
    pub energy: f64,
}

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunResult {
    pub values: Vec<i32>,
    pub status: Status,
    pub trace: Vec<TracePoint>,
    /// The random starts of a search at T = 0.
    pub starts: Option<u64>,
    /// The temperatures at which the mean field did not settle.
    pub unsettled: Option<usize>,
}

impl RunResult {
    pub(crate) fn mark(&mut self, temperature: f64, energy: f64) {
        self.trace.push(TracePoint { presentations: self.status.presentations, temperature, energy });
    }
}

/// Is told the sweeps made since its last call, and returns whether to go on.
pub type Watcher<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Follows the steps, `stride` at a time, to their end or to an energy of zero.
pub fn anneal<L: Learner + ?Sized>(
    learner: &mut L,
    steps: &[Step],
    stride: usize,
    watcher: Watcher,
) -> Result<RunResult, L::Error> {
    let mut result = RunResult { status: learner.follow(&[Step::RANDOM_START])?, ..RunResult::default() };
    for steps in steps.chunks(stride) {
        result.status = learner.follow(steps)?;
        result.mark(steps[steps.len() - 1].temp.to_f64(), real_energy(result.status.energy));
        if !watcher(schedule::sweeps(steps)) || result.status.energy == 0 {
            break;
        }
    }
    result.values = learner.values()?;
    Ok(result)
}

/// Greedy descent with random restarts, for a total of `sweeps`. It keeps the best net.
pub fn greedy<L: Learner + ?Sized>(
    learner: &mut L,
    mut sweeps: u64,
    watcher: Watcher,
) -> Result<RunResult, L::Error> {
    let mut result =
        RunResult { status: Status { energy: u64::MAX, presentations: 0 }, ..RunResult::default() };
    while result.starts.is_none() || (sweeps > 0 && result.status.energy > 0) {
        *result.starts.get_or_insert(0) += 1;
        let mut now = learner.follow(&[Step::RANDOM_START])?;
        let mut idle = 0;
        while idle < PATIENCE && sweeps > 0 && now.energy > 0 {
            let before =
                std::mem::replace(&mut now, learner.follow(&[Step { temp: Temperature::ZERO, sweeps: 1 }])?);
            idle = if now.energy < before.energy { 0 } else { idle + 1 };
            sweeps = if watcher(1) { sweeps - 1 } else { 0 };
        }
        result.status.presentations = now.presentations;
        result.mark(0.0, real_energy(now.energy));
        if now.energy < result.status.energy {
            result.status.energy = now.energy;
            result.values = learner.values()?;
        }
    }
    Ok(result)
}
