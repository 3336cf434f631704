//! Tempering moves and scores whole batches of states, which each method does in its own way.

use crate::nets::{Net, beta, plan_of_terms, random_terms, rng};
use lehr_engine::sample::{Sampling, Swaps, temper};
use lehr_engine::software::{Instructions, Method, Software};
use lehr_engine::{GoldenReplicas, Replicas};
use lehr_model::plan::UnitKind;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::Step;

/// The levels and the score of every sample, and the swaps that were accepted.
fn history(replicas: &mut dyn Replicas, recipe: &Recipe, runs: u32) -> (Vec<(Vec<u32>, u64)>, u64) {
    let (mut samples, mut swaps) = (Vec::new(), [Swaps::default(); 2]);
    let mut sink = |_, _, replicas: &mut dyn Replicas| {
        for (run, score) in (0..).zip(replicas.scores(runs)?) {
            samples.push((replicas.levels(run)?, score));
        }
        Ok(())
    };
    let sampling = Sampling { burn_in: 3, thin: 3, samples: 6 };
    temper(replicas, recipe, 3..3 + runs, sampling, &mut swaps, &mut |_| true, &mut sink).unwrap();
    (samples, swaps.iter().map(|pair| pair.accepted).sum())
}

#[test]
fn every_method_tempers_to_the_golden_bits() {
    let (mut rng, mut tried) = (rng(1), std::collections::HashSet::new());
    let mut plans = Vec::from([(2, 30), (30_000, 140), (1 << 30, 20)].map(|(largest, units)| {
        (Net::random(&mut rng, units, 0.3, largest).plan(UnitKind::BOLTZMANN), f64::from(largest))
    }));
    plans.push((plan_of_terms(20, &random_terms(&mut rng, 20, 40, 3), 12), 3.0));
    for (plan, scale) in plans {
        let steps = [2.0, 2.2, 2.4].map(|temp| Step { beta: beta(&plan, temp * scale), sweeps: 2 });
        let mut recipe = Recipe::new(5, steps.into());
        // In the largest net, that is a whole block of the dense method's gaps.
        recipe.clamps = plan.probe_order().take(plan.units() / 128 * 127 + 1).map(|unit| (unit, 1)).collect();
        let batches = [
            (Method::Solo, 1),
            (Method::Dense, 1),
            (Method::Lanes, 27),
            (Method::Sliced, 70),
            (Method::Terms, 9),
        ];
        for (method, runs) in batches {
            let golden = history(&mut GoldenReplicas::new(&plan), &recipe, runs);
            assert!(golden.0.len() == 3 * 6 * runs as usize && golden.1 > 0);
            for set in Instructions::available() {
                let Some(software) = Software::new(&plan, set).by(method, &recipe) else { continue };
                assert!(
                    history(&mut *software.replicas(&recipe), &recipe, runs) == golden,
                    "{method:?} with {set}"
                );
                tried.insert(method);
            }
        }
    }
    assert_eq!(tried.len(), 5);
}
