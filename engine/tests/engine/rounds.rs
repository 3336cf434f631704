//! Generations against their golden model, and renormalisation against what it promises.

use crate::nets::{Net, rng};
use crate::shared::planned;
use crate::software::random_recipe;
use lehr_engine::anneal::anneal;
use lehr_engine::methods::SearchMethod;
use lehr_engine::software::{Instructions, Software};
use lehr_engine::{GoldenReplicas, Replicas};
use lehr_model::generations;
use lehr_model::plan::{Noise, Plan};
use lehr_model::recipe::Recipe;
use lehr_model::rule::Rule;
use lehr_model::schedule::{TempRange, cooling};
use lehr_model::score::score;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::ops::Range;

/// The levels of each run after its rounds, whose scores are checked.
fn finish(method: SearchMethod, software: &Software, recipe: &Recipe, runs: Range<u32>) -> Vec<Vec<u32>> {
    let mut replicas = (method.definition().replicas)(software, recipe);
    anneal(&mut *replicas, recipe, runs.clone(), &mut |_| true).unwrap().unwrap();
    checked_levels(&mut *replicas, runs.len() as u32)
}

fn checked_levels(replicas: &mut dyn Replicas, runs: u32) -> Vec<Vec<u32>> {
    let levels: Vec<_> = (0..runs).map(|replica| replicas.levels(replica).unwrap()).collect();
    assert_eq!(replicas.scores(runs).unwrap(), scores(replicas.plan(), &levels));
    levels
}

fn scores(plan: &Plan, runs: &[Vec<u32>]) -> Vec<u64> {
    runs.iter().map(|levels| score(&plan.network, &plan.round(levels))).collect()
}

fn with_rounds(plan: &Plan, sweeps: u32, rounds: u32) -> Recipe {
    let range = TempRange::default_for(plan);
    let round_steps = generations::cooling(plan, range, sweeps);
    Recipe { rounds, round_steps, ..Recipe::new(5, cooling(plan, range, sweeps)) }
}

/// A square lattice that wraps round, with weights up to `largest` and fields up to `field`.
fn lattice(side: usize, largest: i32, field: i32) -> Net {
    let mut rng = rng(side as u64);
    let onward = |unit: usize| [unit / side * side + (unit + 1) % side, (unit + side) % (side * side)];
    let ends = (0..side * side).flat_map(|unit| onward(unit).map(|other| (unit, other)));
    let mut weight = || f64::from(rng.random_range(1..=largest)) * if rng.random() { 1.0 } else { -1.0 };
    let pairs = ends.map(|(unit, other)| (unit, other, weight())).collect();
    Net { pairs, singles: (0..side * side).map(|_| rng.random_range(-field..=field).into()).collect() }
}

#[test]
fn generations_give_the_golden_bits() {
    let mut rng = rng(21);
    for largest in [1, 3, 1000, i32::MAX] {
        for (units, runs) in [(1, 40), (12, 1), (30, 70), (30, 300), (140, 33)] {
            let mut net = Net::random(&mut rng, units, 4.0 / units.max(4) as f64, largest);
            if rng.random() {
                net.singles.fill(0.0);
            }
            let plan = planned(&net, Noise::Shared, *Rule::ALL.choose(&mut rng).unwrap());
            let mut recipe = random_recipe(&mut rng, &plan, largest.into());
            recipe.rounds = 5;
            recipe.round_steps = random_recipe(&mut rng, &plan, largest.into()).steps;
            let first: u32 = *[0, 250, 777_777].choose(&mut rng).unwrap();
            let mut model = GoldenReplicas::new(&plan);
            anneal(&mut model, &recipe, first..first + runs, &mut |_| true).unwrap().unwrap();
            let golden = checked_levels(&mut model, runs);
            for set in Instructions::available() {
                let found = finish(
                    SearchMethod::Generations,
                    &Software::new(&plan, set),
                    &recipe,
                    first..first + runs,
                );
                assert!(found == golden, "{runs} runs from {first} with {set}: {recipe:?}");
            }
        }
    }
}

/// The scores of a group after its rounds, and after a plain anneal of `long` sweeps. No run may lose by its rounds, or
/// leave its clamps.
fn beside_an_anneal(net: &Net, method: SearchMethod, [sweeps, rounds, long]: [u32; 3]) -> [Vec<u64>; 2] {
    let plan = planned(net, Noise::Shared, Rule::Metropolis);
    let software = Software::new(&plan, Instructions::best());
    let has_fields = net.singles.iter().any(|&field| field != 0.0);
    let clamps = if has_fields { vec![(7, 1), (8, 0), (400, 1)] } else { Vec::new() };
    let run = |method, sweeps, rounds| {
        let recipe = Recipe { clamps: clamps.clone(), ..with_rounds(&plan, sweeps, rounds) };
        let runs = finish(method, &software, &recipe, 0..256);
        assert!(runs.iter().all(|levels| clamps.iter().all(|&(unit, level)| levels[unit] == level)));
        scores(&plan, &runs)
    };
    let before = run(SearchMethod::Anneal, sweeps, 0);
    let after = run(method, sweeps, rounds);
    assert!(after.iter().zip(&before).all(|(after, before)| after >= before));
    [after, run(SearchMethod::Anneal, long, 0)]
}

#[test]
fn on_a_lattice_renormalisation_beats_an_anneal_of_four_times_its_sweeps() {
    for (largest, field) in [(1, 0), (1000, 0), (1000, 300), (i32::MAX, 1 << 20)] {
        let [rounds, anneal] =
            beside_an_anneal(&lattice(50, largest, field), SearchMethod::Renormalise, [50, 10, 2200]);
        assert!(rounds.iter().max() > anneal.iter().max(), "weights up to {largest}");
    }
}

/// The best runs of both often tie, so all runs are compared.
#[test]
fn on_a_random_graph_generations_beat_an_anneal_of_four_times_their_sweeps() {
    let mut rng = rng(3);
    for largest in [1, 1000] {
        let net = Net::random(&mut rng, 500, 0.024, largest);
        let totals = beside_an_anneal(&net, SearchMethod::Generations, [160, 30, 6400]);
        let [rounds, anneal] = totals.map(|scores| scores.iter().sum::<u64>());
        assert!(rounds > anneal, "{rounds} and {anneal} with weights up to {largest}");
    }
}

#[test]
fn partners_make_the_rounds_of_one_thread() {
    let plan = planned(&lattice(20, 50, 0), Noise::Shared, Rule::Metropolis);
    let software = Software::new(&plan, Instructions::best());
    let recipe = with_rounds(&plan, 10, 1);
    let mut first = (SearchMethod::Renormalise.definition().replicas)(&software, &recipe);
    anneal(&mut *first, &recipe, 0..8, &mut |_| true).unwrap();
    let partners = [first.partner().unwrap(), first.partner().unwrap(), first];
    let ends = std::thread::scope(|scope| {
        let work = |mut replicas: Box<dyn Replicas + Send + '_>| {
            let rounds = (0..5).map(|_| replicas.round(1, &mut |_| true).unwrap().unwrap()).max().unwrap();
            (rounds, checked_levels(&mut *replicas, 8))
        };
        partners.map(|replicas| scope.spawn(move || work(replicas))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(ends.iter().map(|end| end.0).max(), Some(16));
    for (rounds, levels) in ends {
        assert!(
            levels == finish(SearchMethod::Renormalise, &software, &with_rounds(&plan, 10, rounds), 0..8)
        );
    }
}

#[test]
fn blocks_form_in_a_lattice_and_not_in_a_random_graph() {
    let mut random = Net::random(&mut rng(4), 900, 0.02, 1);
    random.singles.fill(0.0);
    for (net, is_futile) in [(lattice(30, 1, 0), false), (random, true)] {
        let plan = planned(&net, Noise::Shared, Rule::Metropolis);
        let software = Software::new(&plan, Instructions::best());
        let recipe = with_rounds(&plan, 100, 0);
        let mut replicas = (SearchMethod::Renormalise.definition().replicas)(&software, &recipe);
        anneal(&mut *replicas, &recipe, 0..256, &mut |_| true).unwrap();
        assert_eq!(replicas.rounds_are_futile(), is_futile);
    }
}
