//! The kernel for native terms against the golden model, bit for bit.

use crate::nets::{plan_of_terms, random_terms, rng};
use crate::software::{final_levels, random_recipe};
use lehr_engine::software::{Instructions, Kernel, Software};
use lehr_model::golden::Golden;
use lehr_model::rule::Rule;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::collections::HashSet;

#[test]
fn terms_of_any_kind_length_and_weight_give_the_golden_bits() {
    let mut rng = rng(1);
    let mut lane_widths = HashSet::new();
    for prob_bits in 6..=16 {
        for largest in [1, 3, 100, 8000, 250_000_000] {
            let units = rng.random_range(6..30);
            let mut terms = random_terms(&mut rng, units, 60, largest);
            // A unit with a tiny field alone makes the weights as wide as they can be.
            terms.extend(random_terms(&mut rng, 1, 8, 1).into_iter().map(|mut term| {
                term.bits = vec![units.into()];
                term
            }));
            let mut plan = plan_of_terms(units + 1, &terms, prob_bits);
            plan.options.rule = *Rule::ALL.choose(&mut rng).unwrap();
            lane_widths.insert([15, 31].map(|bits| plan.largest_gap() >> bits == 0));
            let recipe = random_recipe(&mut rng, &plan, largest.into());
            let runs = 250..285;
            let golden: Vec<_> = runs.clone().map(|run| Golden::finish(&plan, &recipe, run)).collect();
            for set in Instructions::available() {
                assert!(Software::new(&plan, set).by(Kernel::Lanes, &recipe).is_none());
                let software = Software::new(&plan, set).by(Kernel::Terms, &recipe).unwrap();
                let same = final_levels(&software, &recipe, runs.clone()) == golden;
                assert!(same, "{set} differs: costs up to {largest}, {recipe:?}");
            }
        }
    }
    assert_eq!(lane_widths.len(), 3);
}
