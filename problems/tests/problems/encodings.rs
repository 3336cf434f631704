//! The energy of each encoding, against the objective that it stands for, by enumeration.

use crate::samples::rows;
use lehr_model::distances::{Distances, Metric};
use lehr_model::energy::Energy;
use lehr_problems::encodings::{
    Colouring, Edge, Formula, Formulation, HigherOrder, Quadratic, Sense, Tour, Vartype,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;

/// The energy of every state of the units.
fn energies(problem: &dyn Formulation) -> BTreeMap<Vec<bool>, f64> {
    energies_of(problem.energy())
}

fn energies_of(mut energy: Energy) -> BTreeMap<Vec<bool>, f64> {
    let terms = energy.take_native_terms();
    let (couplings, fields) = energy.into_terms();
    let entry = |row: Vec<i32>| {
        let spin = |unit: usize| f64::from(2 * row[unit] - 1);
        let pairs = couplings
            .iter()
            .map(|pair| pair.weight * spin(pair.ends.0 as usize) * spin(pair.ends.1 as usize));
        let energy =
            -pairs.chain(fields.iter().enumerate().map(|(unit, field)| field * spin(unit))).sum::<f64>();
        let active = terms.iter().filter(|term| term.is_active(|unit| row[unit] == 1));
        (row.iter().map(|&bit| bit == 1).collect(), energy + active.map(|term| term.cost).sum::<f64>())
    };
    rows(fields.len(), 2).map(entry).collect()
}

/// The encoded assignments differ in energy as they do in objective, and every ground state is an optimum.
#[track_caller]
fn check(problem: &dyn Formulation, assignments: impl Iterator<Item = Vec<i32>>) {
    let energies = energies(problem);
    let cost = |assignment: &[i32]| problem.sense().sign() * problem.score(assignment).objective.unwrap();
    let mut constant = None;
    let mut best = f64::INFINITY;
    for assignment in assignments {
        let units = problem.encode(&assignment);
        assert_eq!(problem.decode(&units), assignment);
        let difference = energies[&units] - cost(&assignment);
        assert!((difference - *constant.get_or_insert(difference)).abs() < 1e-9, "{assignment:?}");
        best = best.min(cost(&assignment));
    }
    let ground = energies.values().copied().fold(f64::INFINITY, f64::min);
    assert!((ground - constant.unwrap() - best).abs() < 1e-9, "some state lies below the optimum");
    for (units, _) in energies.iter().filter(|&(_, energy)| energy - ground < 1e-9) {
        assert!((cost(&problem.decode(units)) - best).abs() < 1e-9, "{units:?}");
    }
}

/// Natively, each variable has a unit and no other is needed.
#[track_caller]
fn check_both_forms(problem: &dyn Formulation) {
    let off = problem.values().lowest();
    let assignments =
        || rows(6, 2).map(|row| row.iter().map(|&bit| if bit == 1 { 1 } else { off }).collect::<Vec<_>>());
    check(problem, assignments());
    let native = energies_of(problem.native_energy().unwrap_or_else(|| problem.energy()));
    let differences: Vec<_> = assignments()
        .map(|it| native[&problem.encode(&it)[..6]] - problem.score(&it).objective.unwrap())
        .collect();
    assert!(differences.iter().all(|difference| (difference - differences[0]).abs() < 1e-9));
}

fn random_literals(rng: &mut ChaCha8Rng, longest: &[usize]) -> Vec<i32> {
    let mut literals = Vec::new();
    for &longest in longest {
        for _ in 0..rng.random_range(longest / 2..=longest) {
            literals.push(rng.random_range(1..=6) * if rng.random_bool(0.8) { 1 } else { -1 });
        }
        literals.push(0);
    }
    literals
}

#[test]
fn parities_and_weighted_clauses_in_both_forms() {
    for mut rng in seeds(30) {
        let clauses = random_literals(&mut rng, &[2, 3]);
        let parities = random_literals(&mut rng, &[1, 2, 3, 6]);
        check_both_forms(&Formula::with_parities(6, clauses, parities).unwrap());
        let clauses = random_literals(&mut rng, &[1, 1, 2, 3, 3, 6]);
        let weights = (0..6).map(|_| rng.random_range(0.0..5.0)).collect();
        check_both_forms(&Formula::weighted(6, clauses, weights, None).unwrap());
    }
    check_both_forms(&Formula::with_parities(6, Vec::new(), vec![1, -2, 3, 4, 5, 6, 0]).unwrap());
}

#[test]
fn polynomials_of_either_vartype_in_both_forms() {
    for (mut rng, &vartype) in seeds(40).zip(Vartype::ALL.iter().cycle()) {
        let monomial =
            |order| ((0..order).map(|_| rng.random_range(0..6)).collect(), rng.random_range(-3.0..3.0));
        check_both_forms(&HigherOrder::new(6, vartype, [0, 1, 2, 3, 4, 5].map(monomial).into()).unwrap());
    }
}

#[test]
fn no_soft_weight_pays_for_a_hard_clause() {
    // Hard clauses chain the variables together, and soft ones pull the two ends apart.
    let chain = (1..6).flat_map(|variable| [variable, -variable - 1, 0, -variable, variable + 1, 0]);
    let literals = chain.chain([1, 0, 2, 0, -5, 0, -6, 0]).collect();
    let formula =
        Formula::weighted(6, literals, [[f64::INFINITY; 10].as_slice(), &[7.0; 4]].concat(), None).unwrap();
    let lowest = energies(&formula).into_iter().min_by(|one, other| one.1.total_cmp(&other.1)).unwrap();
    let score = formula.score(&formula.decode(&lowest.0));
    assert_eq!((score.objective, score.valid), (Some(14.0), true));
    let broken = formula.score(&[1, 1, 1, 0, 0, 0]);
    assert_eq!((broken.objective, broken.valid), (Some(0.0), false));
}

#[test]
fn a_clause_too_long_to_be_a_term_has_a_unit_that_follows_it() {
    let clause = |length: i32| Formula::new(length as usize, (1..=length).chain([0]).collect()).unwrap();
    let has_terms = |length| clause(length).native_energy().unwrap().has_native_terms();
    assert!(has_terms(1000) && !has_terms(100_000));
}

fn seeds(count: u64) -> impl Iterator<Item = ChaCha8Rng> {
    (0..count).map(ChaCha8Rng::seed_from_u64)
}

#[test]
fn quadratic_models_in_either_form_and_sense() {
    for mut rng in seeds(40) {
        let term = |_| Edge {
            ends: (rng.random_range(0..6), rng.random_range(0..6)),
            weight: rng.random_range(-3.0..3.0),
        };
        let terms = (0..15).map(term).collect();
        let (vartype, off) = if rng.random() { (Vartype::Spin, -1) } else { (Vartype::Binary, 0) };
        let sense = if rng.random() { Sense::Min } else { Sense::Max };
        let model = Quadratic { sense, offset: 2.5, ..Quadratic::new(6, vartype, terms) };
        check(&model, rows(6, 2).map(|row| row.iter().map(|&bit| if bit == 1 { 1 } else { off }).collect()));
    }
}

#[test]
fn clauses_of_any_length_with_repeated_and_opposite_literals() {
    for mut rng in seeds(60) {
        let mut literals = Vec::new();
        for longest in [1, 2, 2, 3, 3, 9] {
            for _ in 0..rng.random_range(0..=longest) {
                literals.push(rng.random_range(1..=6) * if rng.random_bool(0.8) { 1 } else { -1 });
            }
            literals.push(0);
        }
        check(&Formula::new(6, literals).unwrap(), rows(6, 2));
    }
}

#[test]
fn the_helpers_of_a_failed_clause_cannot_hide_it() {
    for length in 1..=7 {
        let formula = Formula::new(length, (1..=length as i32).chain([0]).collect()).unwrap();
        let energies = energies(&formula);
        let least = |failed: bool| {
            let states = energies.iter().filter(|(units, _)| units[..length].contains(&true) != failed);
            states.map(|(_, &energy)| energy).fold(f64::INFINITY, f64::min)
        };
        assert_eq!(least(true) - least(false), 1.0);
    }
}

#[test]
fn colourings_with_enough_colours_and_with_too_few() {
    for mut rng in seeds(30) {
        let (vertices, colours) = [(4, 3), (6, 2), (9, 1)][rng.random_range(0..3)];
        let pairs = (0..vertices as u32).flat_map(|i| (0..i).map(move |j| (i, j)));
        let edges = pairs.filter(|_| rng.random_bool(0.7)).collect();
        // With one colour, the busiest vertex sets what the penalty has to be.
        let penalty = (colours == 1).then_some(9.0);
        check(&Colouring::new(vertices, edges, colours, penalty).unwrap(), rows(vertices, colours));
    }
}

#[test]
fn tours_both_ways_and_one_way() {
    for mut rng in seeds(3) {
        let plane = Tour::new(
            Distances::Points((0..4).map(|_| rng.random()).collect(), Metric::Euclidean),
            Some(4.0),
        );
        let from = |city| (0..4).map(|to| if to == city { 0.0 } else { rng.random() }).collect();
        for tour in [plane, Tour::new(Distances::Matrix((0..4).map(from).collect()), Some(3.0))] {
            let energies = energies(&tour);
            let tours = || rows(4, 4).filter(|order| (0..4).all(|city| order.contains(&city)));
            let excess = |order: Vec<i32>| {
                assert_eq!(tour.decode(&tour.encode(&order)), order);
                let legs = (0..4)
                    .map(|leg| tour.distances().between(order[leg] as usize, order[(leg + 1) % 4] as usize));
                assert_eq!(tour.score(&order).objective, Some(legs.clone().sum()));
                energies[&tour.encode(&order)] - legs.sum::<f64>()
            };
            let excesses: Vec<_> = tours().map(excess).collect();
            assert!(excesses.iter().all(|excess| (excess - excesses[0]).abs() < 1e-9));
            assert_eq!(energies.keys().filter(|units| tour.score(&tour.decode(units)).valid).count(), 24);
        }
    }
}
