//! What is chosen at run time, on a machine that is already built.

use crate::schedule::Step;
use crate::sigmoid::Beta;

/// The seed, the schedule and the starting conditions that a batch of runs shares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    pub seed: u64,
    pub steps: Vec<Step>,
    /// A level for every unit, in place of the random start.
    pub start: Option<Vec<u32>>,
    /// Units that keep a level. They still draw their random words, so the other units' words do not move.
    pub clamps: Vec<(usize, u32)>,
}

impl Recipe {
    pub fn new(seed: u64, steps: Vec<Step>) -> Self {
        Self { seed, steps, ..Self::default() }
    }

    /// The sweeps of the schedule.
    pub fn sweeps(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.sweeps)).sum()
    }

    /// The inverse temperature of each sweep of the schedule.
    pub fn betas(&self) -> impl Iterator<Item = Beta> {
        self.steps.iter().flat_map(|step| std::iter::repeat_n(step.beta, step.sweeps as usize))
    }

    /// The random start: one sweep at infinite temperature ahead of the schedule, called sweep 0.
    pub fn scramble(&self) -> Option<Step> {
        self.start.is_none().then_some(Step { beta: Beta::ZERO, sweeps: 1 })
    }

    /// The levels before any sweep, the scramble included.
    pub fn initial_levels(&self, units: usize) -> Vec<u32> {
        let mut levels = self.start.clone().unwrap_or_else(|| vec![0; units]);
        for &(unit, level) in &self.clamps {
            levels[unit] = level;
        }
        levels
    }

    /// Whether each unit is clamped.
    pub fn clamped(&self, units: usize) -> Vec<bool> {
        let mut clamped = vec![false; units];
        for &(unit, _) in &self.clamps {
            clamped[unit] = true;
        }
        clamped
    }
}
