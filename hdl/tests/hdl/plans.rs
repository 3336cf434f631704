//! Small plans that between them reach every form of core.

use lehr_model::energy::{Bit, Energy};
use lehr_model::plan::{Plan, PlanOptions, UnitKind};
use lehr_model::term::{Term, TermKind};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

pub const UNIT_KINDS: [UnitKind; 4] =
    [UnitKind::Hopfield, UnitKind::BOLTZMANN, UnitKind::Ensemble(5), UnitKind::HopfieldTank];

pub fn plan(energy: Energy, unit: UnitKind, prob_bits: u32) -> Plan {
    let mut options = PlanOptions::default();
    options.unit = unit;
    options.prob_bits = Some(prob_bits);
    Plan::new(energy, options).unwrap()
}

/// Weights of +1 and -1.
pub fn torus(rows: u32, columns: u32) -> Energy {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut energy = Energy::new((rows * columns) as usize);
    for unit in 0..rows * columns {
        let right = unit - unit % columns + (unit + 1) % columns;
        for neighbour in [right, (unit + columns) % (rows * columns)] {
            energy.add_spin_pair(unit, neighbour, if random.random() { 1.0 } else { -1.0 });
        }
    }
    energy
}

/// Only the first `linked` units have links.
pub fn random_graph(units: u32, linked: u32, density: f64, weights: RangeInclusive<i32>) -> Energy {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut energy = Energy::new(units as usize);
    for (i, j) in (0..linked).flat_map(|i| (0..i).map(move |j| (i, j))) {
        if random.random_bool(density) {
            energy.add_spin_pair(i, j, random.random_range(weights.clone()).into());
        }
    }
    energy
}

fn with_fields(mut energy: Energy, fields: &[f64]) -> Energy {
    (0..).zip(fields).for_each(|(unit, &field)| energy.add_spin(unit, field));
    energy
}

/// Its hub needs two layers of adders.
fn star(leaves: u32) -> Energy {
    let mut energy = Energy::new(leaves as usize + 1);
    (1..=leaves).for_each(|leaf| energy.add_spin_pair(0, leaf, f64::from(leaf % 5) - 2.5));
    energy
}

/// Each hub has votes of every age, too many for one count, and more outcomes than one signal holds.
pub fn hubs(leaves: u32) -> Energy {
    let mut energy = random_graph(leaves + 2, leaves, 0.15, -1..=1);
    for leaf in 0..leaves {
        energy.add_spin_pair(leaves, leaf, if leaf % 7 == 0 { -2.0 } else { 1.0 });
        energy.add_spin_pair(leaves + 1, leaf, -f64::from(leaf % 3 % 2));
    }
    with_fields(energy, &[1.0, -3.0])
}

/// Products and parities of three bits or more, on top of a sparse graph.
pub fn with_terms(units: u32, count: u32, longest: u32, largest: f64) -> Energy {
    let mut energy = random_graph(units, units.min(9), 0.2, -1..=1);
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for index in 0..count {
        let first = random.random_range(0..units);
        let length = if index < 2 { longest } else { 3 };
        energy.add_term(Term {
            kind: if index % 3 == 1 { TermKind::Parity } else { TermKind::Product },
            bits: (0..length)
                .map(|place| Bit { unit: (first + place) % units, negated: random.random() })
                .collect(),
            cost: 2.0 * random.random_range(1.0..=largest).round() * if random.random() { 1.0 } else { -1.0 },
        });
    }
    energy
}

fn graphs() -> Vec<(&'static str, Energy)> {
    vec![
        ("a torus", torus(6, 6)),
        ("an odd torus with fields", with_fields(torus(3, 3), &[1.0, -2.0])),
        ("a sparse graph", random_graph(12, 10, 0.3, 1..=1)),
        ("a dense graph", random_graph(12, 12, 0.7, 1..=1)),
        ("a weighted graph", random_graph(10, 8, 0.6, -100..=100)),
        ("the widest weights", with_fields(random_graph(4, 4, 1.0, -32767..=32767), &[5.0, -60001.0])),
        ("a star", star(33)),
        ("one edge", random_graph(2, 2, 1.0, 1..=1)),
        ("one vertex", Energy::new(1)),
        ("no edges", Energy::new(3)),
        ("fields alone", with_fields(Energy::new(3), &[1.0, -3.0])),
    ]
}

/// Every graph with every kind of unit, each with a name for failures.
pub fn every_plan(prob_bits: u32) -> impl Iterator<Item = (String, Plan)> {
    graphs().into_iter().flat_map(move |(graph, energy)| {
        UNIT_KINDS
            .map(|unit| (format!("{graph}, {unit}, {prob_bits} bits"), plan(energy.clone(), unit, prob_bits)))
    })
}

/// One plan for each `Form`, in the order of its variants.
pub fn plan_of_each_form() -> [Plan; 4] {
    let dense = random_graph(9, 9, 0.9, 1..=1);
    let weighted = random_graph(6, 5, 0.8, -100..=100);
    let one = UnitKind::BOLTZMANN;
    [(torus(4, 4), one), (dense.clone(), one), (dense, UnitKind::Ensemble(2)), (weighted, one)]
        .map(|(energy, unit)| plan(energy, unit, 12))
}
