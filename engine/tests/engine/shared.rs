//! Shared noise in the fast engine, against the golden model and against enumeration.

use crate::nets::{Net, beta, rng};
use crate::software::{final_levels, random_recipe};
use lehr_engine::slices::{Gate, Term, sums};
use lehr_engine::software::{Instructions, Software};
use lehr_model::golden::Golden;
use lehr_model::plan::{Noise, Plan, PlanOptions};
use lehr_model::recipe::Recipe;
use lehr_model::rule::Rule;
use lehr_model::schedule::Step;
use lehr_model::score::score;
use lehr_model::shared::GROUP_RUNS;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::ops::Range;

pub fn planned(net: &Net, noise: Noise, rule: Rule) -> Plan {
    let mut options = PlanOptions::default();
    options.noise = Some(noise);
    options.rule = Some(rule);
    Plan::new(net.terms(), options).unwrap()
}

/// Compares the state, the slice and the score of every `step`th run of one batch, with each set of instructions.
fn assert_golden(plan: &Plan, recipe: &Recipe, runs: Range<u32>, step: usize) {
    let checked = (0..runs.len() as u32).rev().step_by(step);
    let golden: Vec<_> = checked.map(|at| (at, Golden::finish(plan, recipe, runs.start + at))).collect();
    for set in Instructions::available() {
        let software = Software::new(plan, set);
        let mut replicas = software.replicas(recipe);
        replicas.begin(recipe, runs.clone()).unwrap();
        replicas.sweep(u64::MAX).unwrap();
        let scores = replicas.scores(runs.len() as u32).unwrap();
        let slices = replicas.slices().unwrap();
        for (replica, levels) in &golden {
            assert!(
                replicas.levels(*replica).unwrap() == *levels,
                "{replica} of {runs:?}, {set}: {recipe:?}"
            );
            let at = *replica as usize;
            let on = plan.round(levels);
            assert_eq!(scores[at], score(&plan.network, &on), "{set}");
            assert!(slices.iter().map(|slice| slice[at / 64] >> (at % 64) & 1 == 1).eq(on), "{set}");
        }
    }
}

#[test]
fn any_weights_starts_and_runs_give_the_golden_bits() {
    let mut rng = rng(11);
    for largest in [1, 2, 7, 100, 32_767, 1_000_000, i32::MAX] {
        for units in [1, 2, 5, 9, 20, 45] {
            for runs in [1, 256, 300, 512] {
                let density = rng.random();
                let rule = *Rule::ALL.choose(&mut rng).unwrap();
                let plan = planned(&Net::random(&mut rng, units, density, largest), Noise::Shared, rule);
                let mut recipe = random_recipe(&mut rng, &plan, largest.into());
                if runs == 300 {
                    recipe.starts =
                        (0..7).map(|_| (0..units).map(|_| rng.random_range(0..2)).collect()).collect();
                }
                let first = *[0, 250, 1 << 20, 777_777, u32::MAX - runs].choose(&mut rng).unwrap();
                assert_golden(&plan, &recipe, first..first + runs, if units < 10 { 1 } else { 7 });
            }
        }
    }
}

/// The leaves are clamped so that the centre's gap is the largest that the plan allows, either way. That fills
/// its counter, and the degrees lie on both sides of each width.
#[test]
fn stars_fill_every_width_of_counter() {
    let degrees = [3, 4, 5, 6, 7, 8, 14, 15, 16, 31, 32, 63, 64, 127, 128, 254, 255, 256, 4095, 4096];
    for (leaves, cost) in degrees.into_iter().flat_map(|leaves| [1.0, -1.0, 3.0].map(|cost| (leaves, cost))) {
        let cost_of = |leaf| if leaf == 1 { f64::signum(cost) } else { cost };
        let pairs = (1..=leaves).map(|leaf| (0, leaf, cost_of(leaf))).collect();
        let plan = planned(&Net { pairs, singles: vec![0.0; leaves + 1] }, Noise::Shared, Rule::Boltzmann);
        for level in [0, 1] {
            let temperature = leaves as f64 * cost.abs();
            let mut recipe =
                Recipe::new(leaves as u64, vec![Step { beta: beta(&plan, temperature), sweeps: 1 }]);
            recipe.clamps = (1..=leaves).map(|leaf| (leaf, level)).collect();
            assert_golden(&plan, &recipe, 0..512, 61);
        }
    }
}

/// The total variation between the final states of many runs and the Boltzmann distribution, at the temperature of the
/// runs and at one that is a quarter higher.
fn variations(net: &Net, plan: &Plan, temperature: f64, runs: u32) -> [f64; 2] {
    let units = plan.units();
    let recipe = Recipe::new(13, vec![Step { beta: beta(plan, temperature), sweeps: 200 }]);
    let mut shares = vec![0.0; 1 << units];
    for levels in final_levels(&Software::new(plan, Instructions::best()), &recipe, 0..runs) {
        shares[levels.iter().rev().fold(0, |state, on| state << 1 | on) as usize] += 1.0 / f64::from(runs);
    }
    [temperature, 1.25 * temperature].map(|temperature| {
        let on = |state: usize| (0..units).map(|unit| (state >> unit & 1) as f64).collect::<Vec<_>>();
        let weights: Vec<_> =
            (0..1 << units).map(|state| (-net.energy(&on(state)) / temperature).exp()).collect();
        let total: f64 = weights.iter().sum();
        weights.iter().zip(&shares).map(|(weight, share)| (weight / total - share).abs()).sum::<f64>() / 2.0
    })
}

#[test]
fn final_states_follow_the_boltzmann_distribution_under_either_rule() {
    // Every gap of this ring is zero in four of its states, among which ties that are always taken would circle.
    let ring =
        Net { pairs: vec![(0, 1, -1.0), (1, 2, -1.0), (2, 3, -1.0), (0, 3, -1.0)], singles: vec![0.0; 4] };
    let random = |largest| Net::random(&mut rng(12), 5, 0.8, largest);
    for (net, temperature) in [(random(1), 1.5), (random(1000), 1200.0), (ring, 2.0)] {
        // The runs of a group are not independent, and under the Metropolis rule they soon all agree.
        for (noise, rule, runs) in [
            (Noise::Shared, Rule::Boltzmann, 2000 * GROUP_RUNS),
            (Noise::Shared, Rule::Metropolis, 8000 * GROUP_RUNS),
            (Noise::Private, Rule::Metropolis, 50_000),
        ] {
            let [right, wrong] = variations(&net, &planned(&net, noise, rule), temperature, runs);
            assert!(right < 0.02, "{right} with {noise:?} and {rule:?} at {temperature}");
            assert!(wrong > 0.04, "a wrong temperature would be noticed");
        }
    }
}

#[test]
fn real_sums_are_rounded_as_one_run_alone_would_round_them() {
    let mut rng = rng(14);
    let on: Vec<_> = (0..20).map(|_| std::array::from_fn(|_| rng.random::<u64>())).collect();
    let term = |_| Term {
        units: (rng.random_range(0..20), rng.random_range(0..20)),
        gate: *[Gate::And, Gate::Xor].choose(&mut rng).unwrap(),
        values: [rng.random_range(-1e-3..1e-3), rng.random_range(-1e9..1e9)],
    };
    let terms: Vec<_> = (0..300).map(term).collect();
    let alone = |run: usize| {
        terms.iter().fold(0.0, |sum, &Term { units: (i, j), gate, values }| {
            let [first, second] = [i, j].map(|unit| on[unit as usize][run / 64] >> (run % 64) & 1);
            sum + values[if gate == Gate::And { first & second } else { first ^ second } as usize]
        })
    };
    for set in Instructions::available() {
        assert_eq!(sums(set, &terms, &on, 500), (0..500).map(alone).collect::<Vec<_>>(), "{set}");
    }
}
