//! Native terms against the energy that they stand for.

use crate::chi_square::{ABSURD, PLAUSIBLE, p_value};
use crate::nets::{beta, plan_of_terms, random_terms, rng};
use lehr_model::golden::Golden;
use lehr_model::recipe::Recipe;
use lehr_model::score::{highest, score};
use lehr_model::term::Term;

fn energy(terms: &[Term<f64>], state: usize) -> f64 {
    terms.iter().filter(|term| term.is_active(|unit| state >> unit & 1 == 1)).map(|term| term.cost).sum()
}

#[test]
fn a_run_samples_the_boltzmann_distribution_of_its_terms() {
    let terms = random_terms(&mut rng(3), 5, 16, 2);
    let plan = plan_of_terms(5, &terms, 14);
    assert!(plan.network.terms().len() >= 3);
    let mut golden = Golden::start(&plan, &Recipe::new(1, Vec::new()), 0);
    let mut counts = [0; 32];
    let step = beta(&plan, 2.5);
    for _ in 0..40_000 {
        (0..8).for_each(|_| golden.sweep(step));
        counts[golden.levels().iter().rev().fold(0, |state, &level| 2 * state + level as usize)] += 1;
    }
    let fit = |temperature: f64| {
        p_value(
            &counts,
            &(0..32).map(|state| (-energy(&terms, state) / temperature).exp()).collect::<Vec<_>>(),
        )
    };
    assert!(fit(2.5) > PLAUSIBLE && fit(3.0) < ABSURD, "{:e} and {:e}", fit(2.5), fit(3.0));
}

#[test]
fn the_score_falls_as_the_energy_rises() {
    for seed in 0..20 {
        let terms = random_terms(&mut rng(seed), 7, 20, 9);
        let plan = plan_of_terms(7, &terms, 12);
        let total = |state: usize| {
            let score = score(&plan.network, &(0..7).map(|unit| state >> unit & 1 == 1).collect::<Vec<_>>());
            assert!(score <= highest(&plan.network));
            energy(&terms, state) + plan.quantisation.scale * score as f64
        };
        assert!((0..128).all(|state| (total(state) - total(0)).abs() < 1e-9), "seed {seed}");
    }
}

#[test]
fn units_that_share_a_term_are_never_probed_together() {
    let plan = plan_of_terms(60, &random_terms(&mut rng(1), 60, 50, 3), 12);
    assert!(plan.has_terms() && plan.colours.len() < 20);
    for (colour, term) in
        plan.colours.iter().flat_map(|colour| plan.network.terms().iter().map(move |it| (colour, it)))
    {
        assert!(term.bits.iter().filter(|bit| colour.contains(&bit.unit)).count() <= 1);
    }
}
