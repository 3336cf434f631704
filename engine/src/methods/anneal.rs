//! Simulated annealing: independent runs that cool once.

use super::definition::{Definition, Request, Strategy};
use lehr_model::plan::{Encoding, Noise, Plan, UnitKind};
use lehr_model::shared::GROUP_RUNS;

/// The runs of an attempt with shared noise, and with private noise.
const SHARED_RUNS: u32 = 2 * GROUP_RUNS;
const PRIVATE_RUNS: u32 = 32;
const NANOSECOND: f64 = 1e-9;

pub(super) const DEFINITION: Definition = Definition {
    name: "anneal",
    has_temperature: true,
    in_hardware: true,
    lacks: |_| None,
    replicas: |software, recipe| software.replicas(recipe),
    strategies,
};

fn strategies(plan: &Plan, request: Request) -> Vec<Strategy> {
    let size = Size::of(plan);
    let private = |runs, share, sweep_nanoseconds: f64| Strategy {
        noise: Noise::Private,
        encoding: plan.encoding(),
        runs,
        share,
        setup_seconds: (100.0 * size.units + 20.0 * size.inputs) * NANOSECOND,
        sweep_seconds: sweep_nanoseconds * NANOSECOND,
    };
    let shared = Strategy {
        noise: Noise::Shared,
        encoding: Encoding::Pairwise,
        ..private(SHARED_RUNS, 1.0, size.shared_sweep())
    };
    let single = private(1, Strategy::MINOR_SHARE, size.single_sweep());
    if plan.has_rows() {
        let with_rows = private(1, 1.0, size.row_sweep());
        // Penalties for a choice of one among a few are mild, and hundreds of runs then find some colourings sooner.
        let planning = 2000.0 * (size.units + size.inputs) * NANOSECOND;
        let with_penalties = Strategy { share: Strategy::MINOR_SHARE, setup_seconds: planning, ..shared };
        let is_open = request.noise.is_none() && request.encoding.is_none() && !request.shuffled;
        let tries_penalties = is_open && plan.rows.are_disjoint_choices(plan.units());
        return [with_rows].into_iter().chain(tries_penalties.then_some(with_penalties)).collect();
    }
    if request.shuffled {
        // The golden model makes such runs, one at a time.
        return vec![Strategy { noise: plan.noise(), ..private(1, 1.0, size.lanes_sweep()) }];
    }
    let may_share = plan.options.unit == UnitKind::BOLTZMANN && plan.encoding() == Encoding::Pairwise;
    match request.noise {
        Some(Noise::Shared) => vec![shared],
        None if may_share => vec![shared, single],
        _ => vec![private(PRIVATE_RUNS, 1.0, size.lanes_sweep()), single],
    }
}

/// What the time of a sweep depends on. Its methods give nominal nanoseconds.
struct Size {
    units: f64,
    /// The links and the other units of terms that all gaps take in.
    inputs: f64,
    row_entries: f64,
    weight_bits: f64,
    draws: f64,
    has_terms: bool,
    is_boltzmann: bool,
}

impl Size {
    fn of(plan: &Plan) -> Self {
        let of_terms = plan.network.terms().iter().map(|term| term.bits.len() * (term.bits.len() - 1));
        Self {
            units: plan.units() as f64,
            inputs: (2 * plan.network.link_count() + of_terms.sum::<usize>()) as f64,
            row_entries: plan.rows.rows.iter().map(|row| row.terms.len()).sum::<usize>() as f64,
            weight_bits: plan.weight_bits().into(),
            draws: plan.draws_per_probe().into(),
            has_terms: plan.has_terms(),
            is_boltzmann: plan.options.unit == UnitKind::BOLTZMANN,
        }
    }

    /// A weight has a binary digit that is not zero for about every third bit.
    fn shared_sweep(&self) -> f64 {
        let columns = self.weight_bits - 2.0;
        self.units * (16.0 + 10.0 * columns) + 1.25 * self.inputs * (1.0 + columns / 3.0)
    }

    fn lanes_sweep(&self) -> f64 {
        self.units * (50.0 + 5.0 * self.draws) + self.inputs * (1.5 + self.weight_bits / 8.0)
    }

    /// Few Boltzmann units change in a sweep, and a dense net mends its gaps a vector at a time.
    fn single_sweep(&self) -> f64 {
        let mending = match self.is_boltzmann {
            true => (0.1 * self.inputs).min(self.units * self.units * (0.002 + 0.0005 * self.weight_bits)),
            false => self.inputs,
        };
        if self.has_terms { 0.8 * self.lanes_sweep() } else { self.units * (8.0 + self.draws) + mending }
    }

    fn row_sweep(&self) -> f64 {
        60.0 * self.units + 40.0 * self.row_entries + 0.05 * self.inputs
    }
}
