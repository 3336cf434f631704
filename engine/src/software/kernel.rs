//! The kernels, their tables, and the choice of the fastest for a batch.

use super::batch::Batch;
use super::context::Context;
use super::wavefront::Wavefront;
use super::{dense, lanes, sliced, solo, terms};
use crate::threads::BatchSizes;
use lehr_model::plan::{Noise, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::rule::Rule;
use std::ops::Range;
use std::sync::OnceLock;

/// The share of probes that change a unit, over a default schedule.
const FLIP_SHARE: f64 = 0.05;
/// With more random sources than this, those of a sliced batch no longer stay in the cache.
const CACHED_SLOTS: f64 = 1024.0;
/// Lanes take so much longer where their vector fills more than one register.
const SPLIT_VECTORS: f64 = 1.3;

/// An inner loop that makes runs with private noise. All that serve a plan give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// One run, which keeps every gap.
    Solo,
    /// The same for Boltzmann units with many links.
    Dense,
    /// A whole number a run.
    Lanes,
    /// A bit a run, for two-state units with small weights.
    Sliced,
    /// A whole number a run, for native terms.
    Terms,
}

impl Kernel {
    pub const ALL: [Self; 5] = [Self::Solo, Self::Dense, Self::Lanes, Self::Sliced, Self::Terms];
}

/// The kernels of one plan. Each makes its table when it is first used.
#[derive(Debug)]
pub(super) struct Kernels<'a> {
    pub context: Context<'a>,
    /// The one kernel to use, in place of the fastest.
    pub only: Option<Kernel>,
    tables: Tables,
}

#[derive(Debug, Default)]
struct Tables {
    /// None if the plan cannot be sliced.
    sliced: OnceLock<Option<sliced::Sums>>,
    lanes: OnceLock<Wavefront>,
    dense: OnceLock<dense::Matrix>,
    terms: OnceLock<terms::Program>,
}

impl<'a> Kernels<'a> {
    pub fn new(context: Context<'a>) -> Self {
        Self { context, only: None, tables: Tables::default() }
    }

    /// Seeds a batch of these runs in the fastest kernel that takes them all.
    pub fn seeded(&self, recipe: &Recipe, runs: Range<u32>) -> Box<dyn Batch + '_> {
        let Self { context, tables, .. } = self;
        let Context { plan, largest_gap, .. } = *context;
        let seed = recipe.seed;
        match self.fastest(recipe, runs.len() as u32, true) {
            Kernel::Solo => solo::batch(context, seed, runs.start),
            Kernel::Lanes => {
                lanes::batch(context, tables.lanes.get_or_init(|| Wavefront::new(plan)), seed, runs.start)
            }
            Kernel::Dense => {
                let matrix = tables.dense.get_or_init(|| dense::Matrix::new(plan, largest_gap));
                dense::batch(context, matrix, seed, runs.start)
            }
            Kernel::Sliced => {
                sliced::batch(context, self.sums(recipe).expect("the plan can be sliced"), seed, runs.start)
            }
            Kernel::Terms => {
                terms::batch(context, tables.terms.get_or_init(|| terms::Program::new(plan)), seed, runs)
            }
        }
    }

    fn sums(&self, recipe: &Recipe) -> Option<&sliced::Sums> {
        recipe.steps.iter().all(|step| sliced::has_table_for(&self.context, step.beta)).then_some(())?;
        self.tables.sliced.get_or_init(|| sliced::Sums::new(&self.context)).as_ref()
    }

    /// The batches in which one thread makes so many runs soonest.
    pub fn batch_sizes(&self, recipe: &Recipe, runs: u32) -> BatchSizes {
        self.sizes(self.fastest(recipe, runs, false))
    }

    pub fn serves(&self, kernel: Kernel, recipe: &Recipe) -> bool {
        let plan = self.context.plan;
        match kernel {
            _ if plan.noise() == Noise::Shared => false,
            _ if plan.has_terms() => kernel == Kernel::Terms,
            Kernel::Solo | Kernel::Lanes => true,
            Kernel::Dense => plan.options.unit == UnitKind::BOLTZMANN && dense::is_dense(plan),
            Kernel::Sliced => plan.rule() == Rule::Boltzmann && self.sums(recipe).is_some(),
            Kernel::Terms => false,
        }
    }

    fn sizes(&self, kernel: Kernel) -> BatchSizes {
        match kernel {
            Kernel::Solo | Kernel::Dense => BatchSizes::fixed(1),
            Kernel::Lanes => BatchSizes::fixed(lanes::RUNS as u32),
            Kernel::Terms => BatchSizes::fixed(terms::RUNS as u32),
            Kernel::Sliced => BatchSizes::fixed(sliced::RUNS as u32),
        }
    }

    /// The fastest way to make the first of so many runs. With `at_once`, it has to take them all.
    fn fastest(&self, recipe: &Recipe, runs: u32, at_once: bool) -> Kernel {
        let taken = |kernel| runs.min(self.sizes(kernel).most);
        let time_a_run = |kernel| self.probe_time(kernel) / f64::from(taken(kernel).max(1));
        let mut kernels = Kernel::ALL;
        kernels.sort_by(|&one, &other| time_a_run(one).total_cmp(&time_a_run(other)));
        let holds = |kernel| !at_once || taken(kernel) == runs;
        match self.only {
            Some(kernel) => kernel,
            // Runs of Hopfield units end after a few sweeps, each at its own time.
            None if self.context.plan.options.unit == UnitKind::Hopfield => Kernel::Solo,
            None => (kernels.into_iter().find(|&kernel| holds(kernel) && self.serves(kernel, recipe)))
                .expect("a batch is no larger than its size"),
        }
    }

    /// Roughly the nanoseconds that a kernel takes to probe one unit in a whole batch, as measured with AVX-512.
    fn probe_time(&self, kernel: Kernel) -> f64 {
        let plan = self.context.plan;
        let draws = f64::from(self.context.plan.draws_per_probe());
        let units = plan.units() as f64;
        let degree = 2.0 * plan.network.link_count() as f64 / plan.units() as f64;
        let gap_bytes = f64::from(lanes::gap_bytes(&self.context));
        // Other units than Boltzmann's look up a threshold in each lane, and change at almost every probe.
        let boltzmann = plan.options.unit == UnitKind::BOLTZMANN;
        match kernel {
            Kernel::Solo => 8.0 + draws + degree * if boltzmann { FLIP_SHARE } else { 1.0 },
            Kernel::Dense => 3.0 + FLIP_SHARE * units * gap_bytes / 100.0,
            Kernel::Lanes => {
                let time = 20.0 + 5.0 * draws + 0.5 * degree * gap_bytes + if boltzmann { 0.0 } else { 50.0 };
                time * if self.context.instructions.has_512_bits() { 1.0 } else { SPLIT_VECTORS }
            }
            Kernel::Sliced => {
                let sources = 25.0 * (plan.slots() as f64 / CACHED_SLOTS).clamp(1.0, 10.0);
                // Wider gaps have more terms to count, and more thresholds to choose from.
                let digits = (self.context.largest_gap as f64 / degree.max(1.0)).log(4.0).max(1.0);
                sources + 0.7 * degree * digits + 2.0 * (self.context.largest_gap.min(128) as f64).sqrt()
            }
            // No other kernel serves its plans.
            Kernel::Terms => 0.0,
        }
    }
}
