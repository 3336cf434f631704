//! The fast engine against the golden model, bit for bit.

use crate::nets::{Net, beta, rng};
use lehr_model::golden::Golden;
use lehr_model::plan::{MAX_ENSEMBLE, Plan, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::Step;
use lehr_model::software::{LANES, Software};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;
use std::ops::Range;

fn assert_same_bits(plan: &Plan, recipe: &Recipe, runs: Range<u32>) {
    let mut sweeps = 0;
    let mut count = |more| {
        sweeps += more;
        true
    };
    let fast =
        Software::new(plan, recipe).anneal(runs.clone(), &mut count, |run, levels| (run, levels.to_vec()));
    let golden: Vec<_> = runs.clone().map(|run| (run, Golden::finish(plan, recipe, run))).collect();
    assert_eq!(fast.unwrap(), golden, "{:?}, {recipe:?}", plan.options);
    assert_eq!(sweeps, recipe.sweeps() * runs.len() as u64);
}

/// Temperatures in no order, from zero to infinite, in units of `scale`.
fn random_recipe(rng: &mut ChaCha8Rng, plan: &Plan, scale: f64) -> Recipe {
    let mut recipe = Recipe::new(rng.random(), Vec::new());
    for _ in 0..rng.random_range(0..5) {
        let temperature = scale * [0.0, 0.01, 0.3, 1.0, 3.0, 100.0, f64::INFINITY].choose(rng).unwrap();
        recipe.steps.push(Step { beta: beta(plan, temperature), sweeps: rng.random_range(0..4) });
    }
    let level = |rng: &mut ChaCha8Rng| rng.random_range(0..=plan.top_level());
    if rng.random() {
        recipe.start = Some((0..plan.units()).map(|_| level(rng)).collect());
    }
    for _ in 0..rng.random_range(0..3) {
        recipe.clamps.push((rng.random_range(0..plan.units()), level(rng)));
    }
    recipe
}

#[test]
fn random_problems_give_the_golden_bits() {
    let mut rng = rng(1);
    let ensembles = [1, 2, 5, 100].map(UnitKind::Ensemble);
    let mut lane_widths = HashSet::new();
    for kind in ensembles.into_iter().chain([UnitKind::Hopfield, UnitKind::HopfieldTank]) {
        for prob_bits in 6..=16 {
            for largest in [1, 100, 32_767, 1_000_000] {
                for runs in [1, 2, 3, LANES as u32] {
                    let (units, density) = (rng.random_range(1..24), rng.random());
                    let plan = Net::random(&mut rng, units, density, largest).plan_with(kind, prob_bits);
                    let first = *[0, 250, u32::MAX - runs].choose(&mut rng).unwrap();
                    assert_same_bits(
                        &plan,
                        &random_recipe(&mut rng, &plan, largest.into()),
                        first..first + runs,
                    );
                    lane_widths.insert([15, 31].map(|bits| plan.largest_gap() >> bits == 0));
                }
            }
        }
    }
    assert_eq!(lane_widths.len(), 3, "gaps of 16, 32 and 64 bits were all tried");
}

#[test]
fn gaps_and_counts_at_the_edge_of_a_lane_do_not_overflow() {
    let star = |costs: &[f64]| Net {
        pairs: (1..).zip(costs).map(|(leaf, &cost)| (0, leaf, cost)).collect(),
        singles: vec![0.0; costs.len() + 1],
    };
    for (costs, kind, prob_bits) in [
        (&[32_766.0, 1.0][..], UnitKind::BOLTZMANN, 12),
        (&[32_767.0, 1.0], UnitKind::BOLTZMANN, 12),
        (&[32_766.0, 1.0], UnitKind::HopfieldTank, 16),
        (&[32_767.0, 1.0], UnitKind::HopfieldTank, 16),
        (&[1.0], UnitKind::Ensemble(32_767), 12),
        (&[1.0], UnitKind::Ensemble(MAX_ENSEMBLE), 12),
        (&[], UnitKind::Ensemble(MAX_ENSEMBLE), 12),
        (&[], UnitKind::HopfieldTank, 15),
    ] {
        let plan = star(costs).plan_with(kind, prob_bits);
        let steps =
            [0.0, 30_000.0, 0.0].map(|temperature| Step { beta: beta(&plan, temperature), sweeps: 2 });
        assert_same_bits(&plan, &Recipe::new(3, steps.into()), 0..8);
    }
}

#[test]
fn a_long_step_is_reported_in_parts_and_can_be_abandoned() {
    let plan = Net::random(&mut rng(2), 40, 0.1, 5).plan(UnitKind::BOLTZMANN);
    let recipe = Recipe::new(4, vec![Step { beta: beta(&plan, 8.0), sweeps: 5000 }]);
    assert_same_bits(&plan, &recipe, 0..4);
    let mut reported = 0;
    let mut stop = |sweeps| {
        reported += sweeps;
        false
    };
    assert!(Software::new(&plan, &recipe).anneal(0..4, &mut stop, |_, _| ()).is_none());
    assert!((1..4 * 5000).contains(&reported));
}
