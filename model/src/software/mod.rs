//! The software engine: the bits of the golden model, made fast in one of three ways.
//!
//! `sliced` gives each run one bit of a vector, and serves two-state units with small weights. `lanes` gives
//! each run a whole number, and serves every plan. `solo` makes one run at a time.

mod draws;
mod instructions;
mod lanes;
mod sliced;
mod solo;
mod thresholds;

pub use instructions::Instructions;

use crate::lfsr::{Lfsr, SEED_STEPS};
use crate::plan::Plan;
use crate::recipe::Recipe;
use crate::sigmoid::Beta;
use sliced::Sums;
use std::ops::Range;
use std::sync::OnceLock;

/// Up to this many runs are faster one by one than in mostly idle lanes.
const MOST_SOLO_RUNS: usize = 2;
/// While so few random sources stay in the cache, slicing is the fastest even with most of its bits idle.
const CACHED_SLOTS: usize = 2048;
/// The watcher hears of progress after about this many draws and links of one run.
const WORK_PER_REPORT: usize = 1 << 18;

/// Told of the sweeps done since it was last called, summed over runs. Returning false abandons the runs.
pub type Watcher<'a> = &'a mut dyn FnMut(u64) -> bool;
/// Takes the number and the levels of a run.
type Sink<'a> = &'a mut dyn FnMut(u32, &[u32]);

/// A way to make runs. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Solo,
    Lanes,
    Sliced,
}

impl Method {
    /// The most runs that advance together.
    pub fn width(self) -> usize {
        match self {
            Self::Solo => 1,
            Self::Lanes => lanes::RUNS,
            Self::Sliced => sliced::RUNS,
        }
    }
}

/// Runs that advance together. They begin seeded, with every level at zero.
trait Batch {
    fn set_levels(&mut self, lane: usize, levels: &[u32]);
    fn sweep(&mut self, beta: Beta, sweeps: u32);
    fn levels(&self, lane: usize) -> Vec<u32>;
}

/// A plan and a recipe, prepared for any number of runs on any number of threads.
#[derive(Debug)]
pub struct Software<'a> {
    plan: &'a Plan,
    recipe: &'a Recipe,
    starts: &'a [Vec<u32>],
    instructions: Instructions,
    method: Option<Method>,
    sigmoid_table: OnceLock<Vec<u16>>,
    largest_gap: u64,
    clamped: Vec<bool>,
    /// Each slot's seeding hash, as far as it is the same for every run.
    half_seeded: Vec<Lfsr>,
    /// None if the plan cannot be sliced at these temperatures.
    sums: OnceLock<Option<Sums>>,
}

impl<'a> Software<'a> {
    pub fn new(plan: &'a Plan, recipe: &'a Recipe) -> Self {
        let half_seed = |slot| {
            let mut lfsr = Lfsr::from_state(plan.taps, plan.taps.origin(slot));
            lfsr.absorb(recipe.seed, SEED_STEPS);
            lfsr
        };
        Self {
            plan,
            recipe,
            starts: recipe.start.as_slice(),
            instructions: Instructions::best(),
            method: None,
            sigmoid_table: OnceLock::new(),
            largest_gap: plan.largest_gap(),
            clamped: recipe.clamped(plan.units()),
            half_seeded: (0..plan.slots()).map(half_seed).collect(),
            sums: OnceLock::new(),
        }
    }

    pub fn using(self, instructions: Instructions) -> Self {
        Self { instructions, ..self }
    }

    /// Run `k` begins with start `k` modulo their number, in place of the recipe's. With none, it begins at random.
    pub fn starting_from(self, starts: &'a [Vec<u32>]) -> Self {
        Self { starts, ..self }
    }

    /// Makes any number of runs in one way. None if that cannot serve the plan and the recipe.
    pub fn by(self, method: Method) -> Option<Self> {
        (method != Method::Sliced || self.sums().is_some()).then_some(Self { method: Some(method), ..self })
    }

    /// The fastest way to make so many runs.
    pub fn method(&self, runs: usize) -> Method {
        if let Some(method) = self.method {
            method
        } else if runs <= MOST_SOLO_RUNS {
            Method::Solo
        } else if (runs > lanes::RUNS || self.plan.slots() <= CACHED_SLOTS) && self.sums().is_some() {
            Method::Sliced
        } else {
            Method::Lanes
        }
    }

    /// Anneals and makes a result of each run's final levels.
    ///
    /// If abandoned, it shows `result` the runs in progress as they stand, and returns None.
    pub fn anneal<R>(
        &self,
        runs: Range<u32>,
        watcher: Watcher,
        mut result: impl FnMut(u32, &[u32]) -> R,
    ) -> Option<Vec<R>> {
        let mut results = Vec::new();
        self.anneal_into(runs, watcher, &mut |run, levels| results.push(result(run, levels)))?;
        Some(results)
    }

    /// Not generic, so that the sweeps are compiled once, here, and with this crate's optimisation.
    fn anneal_into(&self, mut runs: Range<u32>, watcher: Watcher, sink: Sink) -> Option<()> {
        while !runs.is_empty() {
            let method = self.method(runs.len());
            let together = runs.start..runs.start + method.width().min(runs.len()) as u32;
            let mut batch = match (method, runs.start) {
                (Method::Solo, run) => solo::batch(self, run),
                (Method::Lanes, first) => lanes::batch(self, first),
                (Method::Sliced, first) => sliced::batch(self, self.sums().expect("it can be sliced"), first),
            };
            let ended = self.follow_recipe(&mut *batch, together.clone(), watcher);
            runs.start = together.end;
            together.enumerate().for_each(|(lane, run)| sink(run, &batch.levels(lane)));
            ended?;
        }
        Some(())
    }

    fn sums(&self) -> Option<&Sums> {
        self.sums.get_or_init(|| Sums::new(self)).as_ref()
    }

    fn follow_recipe(&self, batch: &mut dyn Batch, runs: Range<u32>, watcher: Watcher) -> Option<()> {
        let Self { plan, recipe, starts, .. } = self;
        if !starts.is_empty() || !recipe.clamps.is_empty() {
            for (lane, run) in runs.clone().enumerate() {
                let start = (run as usize).checked_rem(starts.len()).map(|index| starts[index].clone());
                let mut levels = start.unwrap_or_else(|| vec![0; plan.units()]);
                recipe.clamps.iter().for_each(|&(unit, level)| levels[unit] = level);
                batch.set_levels(lane, &levels);
            }
        }
        if let Some(scramble) = Recipe::default().scramble().filter(|_| starts.is_empty()) {
            batch.sweep(scramble.beta, scramble.sweeps);
        }
        let work = plan.units() * plan.draws_per_probe() as usize + plan.network.link_count();
        let stride = (WORK_PER_REPORT / work.max(1)).max(1) as u32;
        for &step in &recipe.steps {
            for done in (0..step.sweeps).step_by(stride as usize) {
                let sweeps = stride.min(step.sweeps - done);
                batch.sweep(step.beta, sweeps);
                watcher(u64::from(sweeps) * runs.len() as u64).then_some(())?;
            }
        }
        Some(())
    }
}
