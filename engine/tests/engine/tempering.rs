//! Tempering moves and scores whole batches of states, which each kernel does in its own way.

use crate::nets::{Net, beta, plan_of_terms, random_terms, rng};
use lehr_engine::sample::{Sampling, Swaps, temper};
use lehr_engine::software::{Instructions, Kernel, Software};
use lehr_engine::{GoldenReplicas, Replicas};
use lehr_model::plan::UnitKind;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::Step;

/// The levels and the score of every sample, and the swaps that were accepted.
fn history(replicas: &mut dyn Replicas, recipe: &Recipe, runs: u32) -> (Vec<(Vec<u32>, u64)>, u64) {
    let mut samples = Vec::new();
    let mut swaps = [Swaps::default(); 2];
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
    let mut rng = rng(1);
    let mut tried = std::collections::HashSet::new();
    let mut plans = Vec::from([(2, 30), (30_000, 140), (1 << 30, 20)].map(|(largest, units)| {
        (Net::random(&mut rng, units, 0.3, largest).plan(UnitKind::BOLTZMANN), f64::from(largest))
    }));
    plans.push((plan_of_terms(20, &random_terms(&mut rng, 20, 40, 3), 12), 3.0));
    for (plan, scale) in plans {
        let steps = [2.0, 2.2, 2.4].map(|temp| Step { beta: beta(&plan, temp * scale), sweeps: 2 });
        let mut recipe = Recipe::new(5, steps.into());
        // In the largest net, that is a whole block of the dense kernel's gaps.
        recipe.clamps = plan.probe_order().take(plan.units() / 128 * 127 + 1).map(|unit| (unit, 1)).collect();
        let batches = [
            (Kernel::Solo, 1),
            (Kernel::Dense, 1),
            (Kernel::Lanes, 27),
            (Kernel::Sliced, 70),
            (Kernel::Terms, 9),
        ];
        for (kernel, runs) in batches {
            let golden = history(&mut GoldenReplicas::new(&plan), &recipe, runs);
            assert!(golden.0.len() == 3 * 6 * runs as usize && golden.1 > 0);
            for set in Instructions::available() {
                let Some(software) = Software::new(&plan, set).by(kernel, &recipe) else { continue };
                assert!(
                    history(&mut *software.replicas(&recipe), &recipe, runs) == golden,
                    "{kernel:?} with {set}"
                );
                tried.insert(kernel);
            }
        }
    }
    assert_eq!(tried.len(), 5);
}
