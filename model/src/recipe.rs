//! What is chosen at run time, on a machine that is already built.

use crate::schedule::Step;
use crate::sigmoid::Beta;

/// The seed, the schedule and the starting conditions that the runs of a job share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    pub seed: u64,
    pub steps: Vec<Step>,
    /// Levels in place of the random start. Run `k` takes start `k` modulo their number.
    pub starts: Vec<Vec<u32>>,
    /// Units that keep a level. They still draw their random words, so the other units' words do not move.
    pub clamps: Vec<(usize, u32)>,
    /// Each sweep probes the units in a new order, which the seed and the run decide.
    pub shuffled: bool,
    /// Runs of a plan with rows steer their own temperature, in every step but a quench.
    pub steered: bool,
    /// The rounds that follow the schedule in a method that has them, such as [generations](crate::generations).
    pub rounds: u32,
    /// The schedule of each round.
    pub round_steps: Vec<Step>,
}

impl Recipe {
    pub fn new(seed: u64, steps: Vec<Step>) -> Self {
        Self { seed, steps, ..Self::default() }
    }

    /// The sweeps of the schedule.
    pub fn sweeps(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.sweeps)).sum()
    }

    /// Whether rounds may follow. A search gives their schedule, but asks for them one by one.
    pub fn has_rounds(&self) -> bool {
        self.rounds > 0 || !self.round_steps.is_empty()
    }

    /// The sweeps of one round.
    pub fn round_sweeps(&self) -> u64 {
        self.round_steps.iter().map(|step| u64::from(step.sweeps)).sum()
    }

    /// The inverse temperature of each sweep of the schedule.
    pub fn betas(&self) -> impl Iterator<Item = Beta> {
        self.steps.iter().flat_map(|step| std::iter::repeat_n(step.beta, step.sweeps as usize))
    }

    /// One sweep at infinite temperature ahead of the schedule, called sweep 0. A warm start has none.
    pub fn random_start(&self) -> Option<Step> {
        self.starts.is_empty().then_some(Step { beta: Beta::ZERO, sweeps: 1 })
    }

    /// Whether a run begins with other levels than the zeros that seeding leaves.
    pub fn sets_levels(&self) -> bool {
        !(self.starts.is_empty() && self.clamps.is_empty())
    }

    /// The levels of a run before any sweep, sweep 0 included.
    pub fn initial_levels(&self, units: usize, run: u32) -> Vec<u32> {
        let start = (run as usize).checked_rem(self.starts.len());
        let mut levels = start.map_or_else(|| vec![0; units], |index| self.starts[index].clone());
        self.clamps.iter().for_each(|&(unit, level)| levels[unit] = level);
        levels
    }

    /// The same recipe for a core, all of whose replicas take the start of one run.
    pub fn with_start_of(&self, units: usize, run: u32) -> Self {
        let start = (!self.starts.is_empty()).then(|| self.initial_levels(units, run));
        Self { starts: start.into_iter().collect(), ..self.clone() }
    }

    /// Whether each unit is clamped.
    pub fn clamped(&self, units: usize) -> Vec<bool> {
        let mut clamped = vec![false; units];
        self.clamps.iter().for_each(|&(unit, _)| clamped[unit] = true);
        clamped
    }
}
