//! The engine for plans with linear rows. No circuit has it, so its own code defines its bits.
//!
//! A run's levels are those of the best state that it has seen. It uses whole numbers and the operations on
//! floats that IEEE 754 defines exactly, so a seed gives the same run on every machine.

mod best;
mod multipliers;
mod one_hot;
mod pools;
mod presolve;
mod run;
mod start;
mod state;
mod steps;
mod tables;
mod thermostat;
mod weights;

use crate::random::Random;
use crate::{Replicas, Result};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::rows::kept_share;
use lehr_model::schedule::{Step, StepQueue};
use lehr_model::sigmoid::Sigmoid;
use run::Run;
use std::ops::Range;
use std::sync::OnceLock;
use tables::Tables;

/// Progress is reported after about this many units, entries of rows and links.
const WORK_PER_REPORT: usize = 1 << 15;

/// The tables of a plan for each set of clamps that has been asked for.
#[derive(Debug, Default)]
pub(crate) struct TableCache(OnceLock<Box<(Tables, TableCache)>>);

impl TableCache {
    fn get(&self, plan: &Plan, clamps: &[(usize, u32)]) -> &Tables {
        let make = || Box::new((Tables::new(&plan.network, &plan.rows, clamps), Self::default()));
        let (tables, others) = &**self.0.get_or_init(make);
        if tables.clamps == clamps { tables } else { others.get(plan, clamps) }
    }
}

pub(crate) struct RowReplicas<'a> {
    plan: &'a Plan,
    cache: &'a TableCache,
    sigmoid: Sigmoid,
    runs: Vec<Run<'a>>,
    /// The replicas that have paused within the present sweep.
    sweeping: Vec<usize>,
    steps: StepQueue,
    steered: bool,
    /// Without an objective, nothing beats a run's first feasible state.
    has_objective: bool,
    /// The share of a steered run's cooling that a warm start leaves out.
    skipped: f64,
    made: u64,
    sweeps: u64,
}

impl<'a> RowReplicas<'a> {
    pub fn new(plan: &'a Plan, cache: &'a TableCache) -> Self {
        Self {
            plan,
            cache,
            sigmoid: plan.sigmoid(),
            runs: Vec::new(),
            sweeping: Vec::new(),
            steps: StepQueue::default(),
            steered: false,
            has_objective: plan.network.largest_gap() > 0,
            skipped: 0.0,
            made: 0,
            sweeps: 0,
        }
    }

    /// Gives the runs the temperature of the next sweep. Returns false if the schedule has ended.
    fn begin_sweep(&mut self) -> bool {
        let mut temperature = 0.0;
        if self.steps.take(1, |step| temperature = self.sigmoid.temperature(step.beta)) == 0 {
            return false;
        }
        let progress = self.skipped + (1.0 - self.skipped) * self.made as f64 / self.sweeps as f64;
        let share = (self.steered && temperature > 0.0).then(|| kept_share(progress));
        self.made += 1;
        for (replica, run) in self.runs.iter_mut().enumerate() {
            match share {
                Some(share) => run.thermostat.steer_to(share),
                None => run.thermostat.hold_at(temperature),
            }
            self.sweeping.extend((self.has_objective || !run.is_feasible()).then_some(replica));
        }
        true
    }
}

impl Replicas for RowReplicas<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    /// It takes a batch of any size, but gains nothing by one.
    fn batch_size(&self, _: &Recipe, _: u32) -> u32 {
        1
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let plan = self.plan;
        let tables = self.cache.get(self.plan, &recipe.clamps);
        let warm = !recipe.starts.is_empty();
        let begin = |run| {
            let given = warm.then(|| recipe.initial_levels(plan.units(), run));
            let random = Random::new(recipe.seed, run);
            Run::new(&plan.network, tables, given.as_deref(), random, recipe)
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

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        Ok(self.runs[replica as usize].best().iter().map(|&on| on.into()).collect())
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.runs[replica as usize].restart(levels);
        Ok(())
    }

    fn stride(&self) -> u64 {
        let entries = self.runs.first().map_or(0, Run::entries);
        (WORK_PER_REPORT / (self.plan.units() + entries + self.plan.network.link_count() / 8)).max(1) as u64
    }

    fn nominal_seconds(&self) -> Option<f64> {
        Some(self.runs.iter().map(Run::nominal_seconds).sum())
    }

    fn steered_temperature(&self, replica: u32) -> Option<f64> {
        self.steered.then(|| self.runs[replica as usize].thermostat.temperature * self.plan.gap_step())
    }
}
