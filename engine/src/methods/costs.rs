//! The [nominal](super::Strategy) time of a sweep in each of the ways that software makes one.

use super::definition::{Growth, Request, Strategy};
use crate::permutations;
use lehr_model::plan::{Encoding, Noise, Plan, UnitKind};
use lehr_model::rule::Rule;
use lehr_model::shared::GROUP_RUNS;

const NANOSECOND: f64 = 1e-9;
/// The runs that are made side by side with private noise.
const PRIVATE_RUNS: u32 = 32;
/// A first attempt lasts about this long, within these numbers of sweeps.
const FIRST_SECONDS: f64 = 0.001;
const FIRST_SWEEPS: [u32; 2] = [16, 64];
/// An anneal of fewer sweeps is seldom worth making many times over.
const USEFUL_SWEEPS: f64 = 4000.0;
/// A net is dense if a sweep of a group takes as long as so many of a single run. Groups then begin with this share.
const SINGLE_SWEEPS_OF_A_DENSE_GROUP: f64 = 25.0;
const SHARE_OF_A_DENSE_GROUP: f64 = 0.1;

/// What the time of a sweep depends on.
pub(super) struct Costs<'a> {
    plan: &'a Plan,
    units: f64,
    /// The links and the other units of terms that all gaps take in.
    inputs: f64,
    weight_bits: f64,
}

impl<'a> Costs<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let of_terms = plan.network.terms().iter().map(|term| term.bits.len() * (term.bits.len() - 1));
        Self {
            plan,
            units: plan.units() as f64,
            inputs: (2 * plan.network.link_count() + of_terms.sum::<usize>()) as f64,
            weight_bits: plan.weight_bits().into(),
        }
    }

    /// One group, or two if a vector holds them, under the Metropolis rule unless the user chose.
    pub fn shared(&self, request: Request) -> Strategy {
        Strategy {
            share: if self.is_dense() { SHARE_OF_A_DENSE_GROUP } else { 1.0 },
            noise: Noise::Shared,
            rule: request.rule.unwrap_or(Rule::Metropolis),
            encoding: Encoding::Pairwise,
            ..self.strategy(GROUP_RUNS << u32::from(request.has_wide_vectors), self.shared_nanoseconds())
        }
    }

    /// Runs side by side, a whole number a run.
    pub fn lanes(&self) -> Strategy {
        self.strategy(PRIVATE_RUNS, self.lanes_nanoseconds())
    }

    /// One run. Few Boltzmann units change in a sweep, and a dense net mends its gaps a vector at a time.
    pub fn single(&self) -> Strategy {
        let in_vectors = self.units * self.units * (0.002 + 0.0005 * self.weight_bits);
        let is_boltzmann = self.plan.options.unit == UnitKind::BOLTZMANN;
        let mending = if is_boltzmann { in_vectors.min(0.1 * self.inputs) } else { self.inputs };
        let alone = self.units * (8.0 + f64::from(self.plan.draws_per_probe())) + mending;
        self.strategy(1, if self.plan.has_terms() { 0.8 * self.lanes_nanoseconds() } else { alone })
    }

    /// One run of the golden model, which alone probes in random order.
    pub fn golden(&self) -> Strategy {
        self.strategy(1, self.lanes_nanoseconds())
    }

    /// One run with rows, or on a permutation. Its engine counts what a sweep really took.
    pub fn with_rows(&self) -> Strategy {
        let entries = self.plan.rows.entries() as f64;
        match self.plan.rows.permutation.as_ref().map(permutations::nominal_nanoseconds) {
            Some([sweep, setup]) => Strategy { setup_seconds: setup * NANOSECOND, ..self.strategy(1, sweep) },
            None => self.strategy(1, 60.0 * self.units + 40.0 * entries + 0.05 * self.inputs),
        }
    }

    /// The time to make another plan of the problem.
    pub fn planning_seconds(&self) -> f64 {
        2000.0 * (self.units + self.inputs) * NANOSECOND
    }

    /// Whether a single run, which pays only for its flips, gets on much faster than a group.
    pub fn is_dense(&self) -> bool {
        self.shared_nanoseconds() * NANOSECOND > SINGLE_SWEEPS_OF_A_DENSE_GROUP * self.single().sweep_seconds
    }

    /// A weight has a binary digit that is not zero for about every third bit.
    fn shared_nanoseconds(&self) -> f64 {
        let columns = self.weight_bits - 2.0;
        self.units * (11.0 + 5.0 * columns) + 0.72 * self.inputs * (1.0 + columns / 3.0)
    }

    fn lanes_nanoseconds(&self) -> f64 {
        let draws = f64::from(self.plan.draws_per_probe());
        self.units * (50.0 + 5.0 * draws) + self.inputs * (1.5 + self.weight_bits / 8.0)
    }

    /// So many runs with the plan's own choices, whose sweep takes so long.
    pub fn strategy(&self, runs: u32, nanoseconds: f64) -> Strategy {
        let sweep_seconds = nanoseconds * NANOSECOND;
        Strategy {
            noise: self.plan.noise(),
            rule: self.plan.rule(),
            encoding: self.plan.encoding(),
            runs,
            share: 1.0,
            first_sweeps: ((FIRST_SECONDS / sweep_seconds) as u32).clamp(FIRST_SWEEPS[0], FIRST_SWEEPS[1]),
            useful_sweeps: USEFUL_SWEEPS,
            setup_seconds: (50.0 * self.units + 10.0 * self.inputs) * NANOSECOND,
            growth: Growth::USUAL,
            sweep_seconds,
            round_share: 0.0,
        }
    }
}
