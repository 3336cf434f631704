//! The ways to make runs, and which is the fastest for a plan.

use super::{Software, dense, lanes, shared, sliced, terms};
use crate::threads::BatchSizes;
use lehr_model::plan::{Noise, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::shared::GROUP_RUNS;

/// The share of probes that change a unit, over a default schedule.
const FLIP_SHARE: f64 = 0.05;
/// With more random sources than this, those of a sliced batch no longer stay in the cache.
const CACHED_SLOTS: f64 = 1024.0;
/// Lanes take so much longer where their vector fills more than one register.
const SPLIT_VECTORS: f64 = 1.3;

/// A way to make runs. All that serve a plan give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// One run, which keeps every gap.
    Solo,
    /// The same for Boltzmann units with many links.
    Dense,
    /// A whole number a run.
    Lanes,
    /// A bit a run, for two-state units with small weights.
    Sliced,
    /// A bit a run, for shared noise.
    Shared,
    /// A whole number a run, for native terms.
    Terms,
}

impl Method {
    pub const ALL: [Self; 6] =
        [Self::Solo, Self::Dense, Self::Lanes, Self::Sliced, Self::Shared, Self::Terms];
}

impl Software<'_> {
    pub(super) fn serves(&self, method: Method, recipe: &Recipe) -> bool {
        let plan = self.plan;
        match method {
            _ if plan.noise() == Noise::Shared => method == Method::Shared,
            _ if plan.has_terms() => method == Method::Terms,
            Method::Solo | Method::Lanes => true,
            Method::Dense => plan.options.unit == UnitKind::BOLTZMANN && dense::is_dense(plan),
            Method::Sliced => self.sums(recipe).is_some(),
            Method::Shared | Method::Terms => false,
        }
    }

    pub(super) fn sizes(&self, method: Method) -> BatchSizes {
        match method {
            Method::Solo | Method::Dense => BatchSizes::fixed(1),
            Method::Lanes => BatchSizes::fixed(lanes::RUNS as u32),
            Method::Terms => BatchSizes::fixed(terms::RUNS as u32),
            Method::Sliced => BatchSizes::fixed(sliced::RUNS as u32),
            Method::Shared => {
                BatchSizes { least: GROUP_RUNS, most: shared::most_runs(self.instructions), aligned: true }
            }
        }
    }

    /// The fastest way to make the first of so many runs. With `at_once`, it has to take them all.
    pub(super) fn method(&self, recipe: &Recipe, runs: u32, at_once: bool) -> Method {
        let taken = |method| runs.min(self.sizes(method).most);
        let time_a_run = |method| self.probe_time(method) / f64::from(taken(method).max(1));
        let mut methods = Method::ALL;
        methods.sort_by(|&one, &other| time_a_run(one).total_cmp(&time_a_run(other)));
        let holds = |method| !at_once || method == Method::Shared || taken(method) == runs;
        match self.method {
            Some(method) => method,
            // Runs of Hopfield units end after a few sweeps, each at its own time.
            None if self.plan.options.unit == UnitKind::Hopfield => Method::Solo,
            None => (methods.into_iter().find(|&method| holds(method) && self.serves(method, recipe)))
                .expect("a batch is no larger than its size"),
        }
    }

    /// Roughly the nanoseconds that a method takes to probe one unit in a whole batch, as measured with AVX-512.
    fn probe_time(&self, method: Method) -> f64 {
        let (plan, draws) = (self.plan, f64::from(self.plan.draws_per_probe()));
        let (units, degree) =
            (plan.units() as f64, 2.0 * plan.network.link_count() as f64 / plan.units() as f64);
        let gap_bytes = f64::from(lanes::gap_bytes(self));
        // Other units than Boltzmann's look up a threshold in each lane, and change at almost every probe.
        let boltzmann = plan.options.unit == UnitKind::BOLTZMANN;
        match method {
            Method::Solo => 8.0 + draws + degree * if boltzmann { FLIP_SHARE } else { 1.0 },
            Method::Dense => 3.0 + FLIP_SHARE * units * gap_bytes / 100.0,
            Method::Lanes => {
                let time = 20.0 + 5.0 * draws + 0.5 * degree * gap_bytes + if boltzmann { 0.0 } else { 50.0 };
                time * if self.instructions.has_512_bits() { 1.0 } else { SPLIT_VECTORS }
            }
            Method::Sliced => {
                let sources = 25.0 * (plan.slots() as f64 / CACHED_SLOTS).clamp(1.0, 10.0);
                // Wider gaps have more terms to count, and more thresholds to choose from.
                let digits = (self.largest_gap as f64 / degree.max(1.0)).log(4.0).max(1.0);
                sources + 0.7 * degree * digits + 2.0 * (self.largest_gap.min(128) as f64).sqrt()
            }
            // No other method serves their plans.
            Method::Shared | Method::Terms => 0.0,
        }
    }
}
