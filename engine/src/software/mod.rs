//! The software engine: the bits of the golden model, made fast in one of four ways.
//!
//! `sliced` gives each run one bit of a vector, and serves two-state units with small weights. `lanes` gives
//! each run a whole number, and serves every plan. `solo` makes one run at a time. Those three have
//! private noise, and `shared` serves every plan with shared noise. Plans with native terms go to `terms`.

mod counter;
mod draws;
mod instructions;
mod lanes;
mod plane;
mod shared;
mod sliced;
mod solo;
mod terms;
mod thresholds;

pub use instructions::Instructions;

use crate::replicas::scores_one_by_one;
use crate::rows::{RowReplicas, TableCache};
use crate::slices::{self, SLICE_RUNS, Slice};
use crate::tabu::TabuSearch;
use crate::threads::BatchSizes;
use crate::{GoldenReplicas, Replicas, Result};
use lehr_model::plan::{Noise, Plan, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, StepQueue};
use lehr_model::shared::GROUP_RUNS;
use lehr_model::sigmoid::Sigmoid;
use shared::Program;
use sliced::Sums;
use std::ops::Range;
use std::sync::OnceLock;

/// Up to this many runs are faster one by one than in mostly idle lanes.
const MOST_SOLO_RUNS: u32 = 2;
/// While so few random sources stay in the cache, slicing is the fastest even with most of its bits idle.
const CACHED_SLOTS: usize = 2048;

/// A way to make runs. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Solo,
    Lanes,
    Sliced,
    Shared,
    Terms,
}

/// The inner loop of a method. It begins seeded, with every level at zero.
trait Kernel {
    fn sweep(&mut self, step: Step, clamped: &[bool]);
    fn levels(&self, lane: usize) -> Vec<u32>;
    fn set_levels(&mut self, lane: usize, levels: &[u32]);

    /// Gives the first so many lanes the same levels.
    fn set_all_levels(&mut self, lanes: usize, levels: &[u32]) {
        (0..lanes).for_each(|lane| self.set_levels(lane, levels));
    }

    /// As [`Replicas::slices`].
    fn slices(&self) -> Option<Vec<Slice>> {
        None
    }
}

/// The tables of a plan, which all threads share.
#[derive(Debug)]
pub struct Software<'a> {
    plan: &'a Plan,
    instructions: Instructions,
    method: Option<Method>,
    sigmoid: Sigmoid,
    sigmoid_table: OnceLock<Vec<u16>>,
    largest_gap: u64,
    /// None if the plan cannot be sliced.
    sums: OnceLock<Option<Sums>>,
    program: OnceLock<Program>,
    rows: TableCache,
    terms: OnceLock<terms::Program>,
}

impl<'a> Software<'a> {
    pub fn new(plan: &'a Plan, instructions: Instructions) -> Self {
        let (sigmoid_table, sums, program, rows, terms) = Default::default();
        let (sigmoid, largest_gap) = (plan.sigmoid(), plan.largest_gap());
        Self {
            plan,
            instructions,
            method: None,
            sigmoid,
            sigmoid_table,
            largest_gap,
            sums,
            program,
            rows,
            terms,
        }
    }

    /// Makes any number of runs in one way. None if that cannot serve the plan and the recipe.
    pub fn by(self, method: Method, recipe: &Recipe) -> Option<Self> {
        let suits_noise = (method == Method::Shared) == (self.plan.noise() == Noise::Shared);
        let suits_terms = (method == Method::Terms) == self.plan.has_terms();
        (suits_noise && suits_terms && (method != Method::Sliced || self.sums(recipe).is_some()))
            .then_some(Self { method: Some(method), ..self })
    }

    /// An engine for one thread.
    pub fn replicas(&self, recipe: &Recipe) -> Box<dyn Replicas + '_> {
        if self.plan.has_rows() {
            return Box::new(RowReplicas::new(self.plan, &self.rows));
        }
        if recipe.tabu {
            return Box::new(TabuSearch::new(self.plan, self.instructions));
        }
        if recipe.shuffled {
            return Box::new(GoldenReplicas::new(self.plan));
        }
        Box::new(SoftwareReplicas {
            software: self,
            kernel: None,
            clamped: Vec::new(),
            steps: StepQueue::default(),
        })
    }

    /// The batches in which one thread makes so many runs soonest.
    pub fn batch_sizes(&self, recipe: &Recipe, runs: u32) -> BatchSizes {
        match self.method(recipe, runs) {
            _ if recipe.tabu || recipe.shuffled || self.plan.has_rows() => BatchSizes::fixed(1),
            Method::Solo => BatchSizes::fixed(1),
            Method::Terms => BatchSizes::fixed(terms::RUNS as u32),
            Method::Lanes => BatchSizes::fixed(lanes::RUNS as u32),
            Method::Sliced => BatchSizes::fixed(sliced::RUNS as u32),
            Method::Shared => {
                BatchSizes { least: GROUP_RUNS, most: shared::most_runs(self.instructions), aligned: true }
            }
        }
    }

    /// The fastest way to make so many runs.
    fn method(&self, recipe: &Recipe, runs: u32) -> Method {
        let fills_slices = runs as usize > lanes::RUNS || self.plan.slots() <= CACHED_SLOTS;
        match self.method {
            Some(method) => method,
            None if self.plan.noise() == Noise::Shared => Method::Shared,
            None if self.plan.has_terms() => Method::Terms,
            // Runs of Hopfield units end after a few sweeps, each at its own time.
            None if runs <= MOST_SOLO_RUNS || self.plan.options.unit == UnitKind::Hopfield => Method::Solo,
            None if fills_slices && self.sums(recipe).is_some() => Method::Sliced,
            None => Method::Lanes,
        }
    }

    fn sums(&self, recipe: &Recipe) -> Option<&Sums> {
        recipe.steps.iter().all(|step| sliced::has_table_for(self, step.beta)).then_some(())?;
        self.sums.get_or_init(|| Sums::new(self)).as_ref()
    }
}

struct SoftwareReplicas<'a> {
    software: &'a Software<'a>,
    kernel: Option<Box<dyn Kernel + 'a>>,
    clamped: Vec<bool>,
    steps: StepQueue,
}

const NOT_BEGUN: &str = "a batch was begun";

impl Replicas for SoftwareReplicas<'_> {
    fn plan(&self) -> &Plan {
        self.software.plan
    }

    fn batch_size(&self, recipe: &Recipe, runs: u32) -> u32 {
        runs.min(self.software.batch_sizes(recipe, runs).most)
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let (software, units) = (self.software, self.software.plan.units());
        // The last batch makes room first.
        self.kernel = None;
        let kernel = self.kernel.insert(match software.method(recipe, runs.len() as u32) {
            Method::Solo => solo::kernel(software, recipe.seed, runs.start),
            Method::Lanes => lanes::kernel(software, recipe.seed, runs.start),
            Method::Sliced => sliced::kernel(software, recipe, runs.start),
            Method::Terms => terms::kernel(software, recipe.seed, runs.clone()),
            Method::Shared => shared::kernel(software, recipe.seed, runs.clone()),
        });
        if recipe.starts.len() > 1 {
            runs.enumerate()
                .for_each(|(lane, run)| kernel.set_levels(lane, &recipe.initial_levels(units, run)));
        } else if recipe.sets_levels() {
            kernel.set_all_levels(runs.len(), &recipe.initial_levels(units, runs.start));
        }
        (self.clamped, self.steps) = (recipe.clamped(units), StepQueue::new(&recipe.steps));
        recipe.random_start().into_iter().for_each(|step| kernel.sweep(step, &self.clamped));
        Ok(())
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        let kernel = self.kernel.as_mut().expect(NOT_BEGUN);
        Ok(self.steps.take(sweeps, |step| kernel.sweep(step, &self.clamped)))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        Ok(self.kernel.as_ref().expect(NOT_BEGUN).levels(replica as usize))
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.kernel.as_mut().expect(NOT_BEGUN).set_levels(replica as usize, levels);
        Ok(())
    }

    fn scores(&mut self, replicas: u32) -> Result<Vec<u64>> {
        let Software { instructions, plan, .. } = *self.software;
        match self.slices().filter(|_| replicas <= SLICE_RUNS) {
            Some(on) => Ok(slices::scores(instructions, &plan.network, &on, replicas)),
            None => scores_one_by_one(self, replicas),
        }
    }

    fn slices(&self) -> Option<Vec<Slice>> {
        self.kernel.as_ref().expect(NOT_BEGUN).slices()
    }
}
