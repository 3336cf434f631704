//! Small nets, with their energy worked out in real numbers.

use lehr_model::energy::{Bit, Energy};
use lehr_model::plan::{Plan, PlanOptions, UnitKind};
use lehr_model::sigmoid::Beta;
use lehr_model::term::{Term, TermKind};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

/// A temperature in the units of the energy, as a plan's units take it.
pub fn beta(plan: &Plan, temperature: f64) -> Beta {
    plan.sigmoid().beta(temperature / plan.gap_step())
}

/// `E = sum cost * s_i * s_j + sum cost * s_i`, with spins from -1 to 1.
pub struct Net {
    pub pairs: Vec<(usize, usize, f64)>,
    pub singles: Vec<f64>,
}

impl Net {
    /// Whole costs of up to `largest` either way, on about `density` of the pairs.
    pub fn random(rng: &mut ChaCha8Rng, units: usize, density: f64, largest: i32) -> Self {
        let mut pairs = Vec::new();
        for (i, j) in (0..units).flat_map(|i| (0..i).map(move |j| (i, j))) {
            if rng.random_bool(density) {
                pairs.push((i, j, rng.random_range(-largest..=largest).into()));
            }
        }
        Self { pairs, singles: (0..units).map(|_| rng.random_range(-largest..=largest).into()).collect() }
    }

    /// A grid that wraps round both ways, with no fields.
    pub fn torus(rows: usize, columns: usize, mut cost: impl FnMut() -> f64) -> Self {
        let units = rows * columns;
        let onward = |i: usize| [(i, (i + columns) % units), (i, i - i % columns + (i + 1) % columns)];
        let pairs = (0..units).flat_map(onward).map(|(i, j)| (i, j, cost())).collect();
        Self { pairs, singles: vec![0.0; units] }
    }

    pub fn plan(&self, unit: UnitKind) -> Plan {
        self.plan_with(unit, lehr_model::plan::USUAL_PROB_BITS)
    }

    pub fn plan_with(&self, unit: UnitKind, prob_bits: u32) -> Plan {
        let mut options = PlanOptions::default();
        options.unit = unit;
        options.prob_bits = Some(prob_bits);
        Plan::new(self.terms(), options).unwrap()
    }

    pub fn terms(&self) -> Energy {
        let mut energy = Energy::new(self.singles.len());
        self.pairs.iter().for_each(|&(i, j, cost)| energy.add_spin_pair(i as u32, j as u32, cost));
        (0..).zip(&self.singles).for_each(|(i, &cost)| energy.add_spin(i, cost));
        energy
    }

    /// The energy with each unit so much on, from 0 to 1.
    pub fn energy(&self, shares: &[f64]) -> f64 {
        let spin = |i: usize| 2.0 * shares[i] - 1.0;
        let pairs = self.pairs.iter().map(|&(i, j, cost)| cost * spin(i) * spin(j));
        pairs.chain(self.singles.iter().enumerate().map(|(i, cost)| cost * spin(i))).sum()
    }

    /// How much lower the energy is with a unit on than off.
    pub fn gap(&self, shares: &[f64], unit: usize) -> f64 {
        let with = |share| {
            let mut shares = shares.to_vec();
            shares[unit] = share;
            self.energy(&shares)
        };
        with(0.0) - with(1.0)
    }
}

/// Products and parities of up to six bits, some of them repeated, with whole costs of up to `largest` either way.
pub fn random_terms(rng: &mut ChaCha8Rng, units: u32, count: usize, largest: i32) -> Vec<Term<f64>> {
    let term = |_| Term {
        kind: if rng.random_bool(0.7) { TermKind::Product } else { TermKind::Parity },
        bits: (0..rng.random_range(1..=6))
            .map(|_| Bit { unit: rng.random_range(0..units), negated: rng.random() })
            .collect(),
        cost: rng.random_range(-largest..=largest).into(),
    };
    (0..count).map(term).collect()
}

pub fn plan_of_terms(units: u32, terms: &[Term<f64>], prob_bits: u32) -> Plan {
    let mut energy = Energy::new(units as usize);
    let mut options = PlanOptions::default();
    terms.iter().for_each(|term| energy.add_term(term.clone()));
    options.prob_bits = Some(prob_bits);
    Plan::new(energy, options).unwrap()
}

pub fn shares(plan: &Plan, levels: &[u32]) -> Vec<f64> {
    levels.iter().map(|&level| f64::from(level) / f64::from(plan.top_level())).collect()
}
