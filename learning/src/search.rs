//! Annealing and the search at T = 0, on any learner.

use crate::heat::{self, Heat, Step};
use crate::learner::{Learner, Standing};
use crate::lesson::in_units;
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
    /// The energy after it.
    pub energy: f64,
}

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finish {
    pub values: Vec<i32>,
    pub standing: Standing,
    pub trace: Vec<TracePoint>,
    /// The random starts of a search at T = 0.
    pub starts: Option<u64>,
    /// The temperatures at which the mean field did not settle.
    pub unsettled: Option<usize>,
}

impl Finish {
    pub(crate) fn mark(&mut self, temperature: f64, energy: f64) {
        self.trace.push(TracePoint { presentations: self.standing.presentations, temperature, energy });
    }
}

/// Hears of so many more sweeps, and says whether to go on.
pub type Watcher<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Follows the steps, `stride` at a time, to their end or to an energy of zero.
pub fn anneal<L: Learner + ?Sized>(
    learner: &mut L,
    steps: &[Step],
    stride: usize,
    watcher: Watcher,
) -> Result<Finish, L::Error> {
    let mut finish = Finish { standing: learner.follow(&[Step::SCATTER])?, ..Finish::default() };
    for steps in steps.chunks(stride) {
        finish.standing = learner.follow(steps)?;
        finish.mark(steps[steps.len() - 1].heat.temperature(), in_units(finish.standing.energy));
        if !watcher(heat::sweeps(steps)) || finish.standing.energy == 0 {
            break;
        }
    }
    finish.values = learner.values()?;
    Ok(finish)
}

/// Descends from one random start after another, for so many sweeps in all, and keeps the best end.
pub fn greedy<L: Learner + ?Sized>(
    learner: &mut L,
    mut sweeps: u64,
    watcher: Watcher,
) -> Result<Finish, L::Error> {
    let mut finish =
        Finish { standing: Standing { energy: u64::MAX, presentations: 0 }, ..Finish::default() };
    while finish.starts.is_none() || (sweeps > 0 && finish.standing.energy > 0) {
        *finish.starts.get_or_insert(0) += 1;
        let (mut now, mut idle) = (learner.follow(&[Step::SCATTER])?, 0);
        while idle < PATIENCE && sweeps > 0 && now.energy > 0 {
            let before =
                std::mem::replace(&mut now, learner.follow(&[Step { heat: Heat::ZERO, sweeps: 1 }])?);
            idle = if now.energy < before.energy { 0 } else { idle + 1 };
            sweeps = if watcher(1) { sweeps - 1 } else { 0 };
        }
        finish.standing.presentations = now.presentations;
        finish.mark(0.0, in_units(now.energy));
        if now.energy < finish.standing.energy {
            (finish.standing.energy, finish.values) = (now.energy, learner.values()?);
        }
    }
    Ok(finish)
}
