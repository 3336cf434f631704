//! Runs that keep constraints: with rows, on permutations, and by branching. No circuit has them, so their own code
//! defines their bits.
//!
//! A run's levels are those of the best state that it has seen. It uses whole numbers and the operations on
//! floats that IEEE 754 defines exactly, so a seed gives the same run on every machine.

mod cache;
mod thermostat;

pub use cache::Cache;
pub use thermostat::{Heat, Thermostat};

use crate::random::Random;
use crate::{Replicas, Result};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::rows::kept_share;
use lehr_model::schedule::{Step, StepQueue};
use lehr_model::score::score;
use lehr_model::sigmoid::Sigmoid;
use std::ops::Range;

/// Progress is reported after about this many units, entries of rows and links.
const WORK_PER_REPORT: usize = 1 << 15;

/// Why a run needs no more sweeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// No state that keeps the rows has a lower energy than its best.
    Optimal,
    /// No state keeps the rows.
    Infeasible,
}

/// One run.
pub trait Walk: Send {
    /// None if it has no temperature.
    fn thermostat(&self) -> Option<&Thermostat> {
        None
    }

    /// Before each sweep.
    fn set_heat(&mut self, _heat: Heat) {}

    /// Makes the next moves of a sweep, and says whether the sweep has ended.
    fn go_on(&mut self, is_last_sweep: bool) -> bool;

    fn ending(&self) -> Option<Ending> {
        None
    }

    /// The levels of the best state so far.
    fn levels(&self) -> Vec<u32>;

    /// Goes on from other levels, and forgets the best state so far.
    fn restart(&mut self, levels: &[u32]);

    /// The time of the run so far, counted from its steps.
    fn nominal_seconds(&self) -> f64;
}

/// Begins a run of a recipe, from the given levels if there are any.
type Begin<'a> = dyn Fn(&Recipe, Option<&[u32]>, Random) -> Box<dyn Walk + 'a> + Send + 'a;

pub struct Walks<'a> {
    plan: &'a Plan,
    begin: Box<Begin<'a>>,
    sigmoid: Sigmoid,
    runs: Vec<Box<dyn Walk + 'a>>,
    /// The replicas that have paused within the present sweep.
    sweeping: Vec<usize>,
    steps: StepQueue,
    steered: bool,
    /// The share of a steered run's cooling that a warm start leaves out.
    skipped: f64,
    made: u64,
    sweeps: u64,
    stride: u64,
}

impl<'a> Walks<'a> {
    pub fn new(
        plan: &'a Plan,
        begin: impl Fn(&Recipe, Option<&[u32]>, Random) -> Box<dyn Walk + 'a> + Send + 'a,
    ) -> Self {
        let moves = if plan.rows.permutation.is_some() { plan.units().pow(2) } else { plan.units() };
        let work = moves + plan.rows.entries() + plan.network.link_count() / 8;
        Self {
            plan,
            begin: Box::new(begin),
            sigmoid: plan.sigmoid(),
            runs: Vec::new(),
            sweeping: Vec::new(),
            steps: StepQueue::default(),
            steered: false,
            skipped: 0.0,
            made: 0,
            sweeps: 0,
            stride: (WORK_PER_REPORT / work).max(1) as u64,
        }
    }

    /// Gives the runs the temperature of the next sweep. Returns false if the schedule has ended.
    fn begin_sweep(&mut self) -> bool {
        let mut temperature = 0.0;
        if self.steps.take(1, |step| temperature = self.sigmoid.temperature(step.beta)) == 0 {
            return false;
        }
        let progress = self.skipped + (1.0 - self.skipped) * self.made as f64 / self.sweeps as f64;
        let is_steered = self.steered && temperature > 0.0;
        let heat =
            if is_steered { Heat::Share(kept_share(progress)) } else { Heat::Temperature(temperature) };
        self.made += 1;
        for (replica, run) in self.runs.iter_mut().enumerate() {
            run.set_heat(heat);
            self.sweeping.extend(run.ending().is_none().then_some(replica));
        }
        true
    }

    fn have_ended(&self) -> bool {
        self.sweeping.is_empty() && self.runs.iter().all(|run| run.ending().is_some())
    }
}

impl Replicas for Walks<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    /// It takes a batch of any size, but gains nothing by one.
    fn batch_size(&self, _: &Recipe, _: u32) -> u32 {
        1
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let warm = !recipe.starts.is_empty();
        let begin = |run| {
            let given = warm.then(|| recipe.initial_levels(self.plan.units(), run));
            (self.begin)(recipe, given.as_deref(), Random::new(recipe.seed, run))
        };
        self.runs = runs.map(begin).collect();
        self.steps = StepQueue::new(&recipe.steps);
        self.steered = recipe.steered;
        self.skipped = if warm { 0.5 } else { 0.0 };
        self.made = 0;
        self.sweeps = recipe.sweeps();
        self.sweeping.clear();
        Ok(())
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.steps = StepQueue::new(steps);
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        if self.have_ended() {
            let made = self.steps.take(sweeps, |_| {});
            self.made += made;
            return Ok(made);
        }
        let mut made = 0;
        while made < sweeps && (!self.sweeping.is_empty() || self.begin_sweep()) {
            let is_last = self.made == self.sweeps;
            self.sweeping.retain(|&replica| !self.runs[replica].go_on(is_last));
            if !self.sweeping.is_empty() {
                break;
            }
            made += 1;
        }
        Ok(made)
    }

    fn rounds_are_futile(&mut self) -> bool {
        self.runs.iter().any(|run| run.ending().is_some())
    }

    fn is_optimal(&self, replica: u32) -> bool {
        self.runs[replica as usize].ending() == Some(Ending::Optimal)
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        Ok(self.runs[replica as usize].levels())
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.runs[replica as usize].restart(levels);
        Ok(())
    }

    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        let rate = |levels: Vec<u32>| match &self.plan.rows.permutation {
            Some(permutation) => permutation.score(&levels),
            None => score(&self.plan.network, &self.plan.round(&levels)),
        };
        Ok(self.runs[..replicas as usize].iter().map(|run| rate(run.levels())).collect())
    }

    fn stride(&self) -> u64 {
        if self.have_ended() { u64::MAX } else { self.stride }
    }

    fn nominal_seconds(&self) -> Option<f64> {
        Some(self.runs.iter().map(|run| run.nominal_seconds()).sum())
    }

    fn steered_temperature(&self, replica: u32) -> Option<f64> {
        let thermostat = self.runs[replica as usize].thermostat().filter(|_| self.steered);
        thermostat.map(|thermostat| thermostat.temperature * self.plan.gap_step())
    }
}
