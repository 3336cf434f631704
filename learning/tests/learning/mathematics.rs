//! The trainers against mathematics and against each other.

use lehr_learning::fast::FastTrainer;
use lehr_learning::golden::GoldenTrainer;
use lehr_learning::layout::{Layout, Span};
use lehr_learning::learner::Learner;
use lehr_learning::patterns::Patterns;
use lehr_learning::plan::{ENERGY_SCALE, Objective, Rules, TrainingPlan, real_energy};
use lehr_learning::schedule::{self, Cooling, Step, Temperature};
use lehr_learning::streams::RandomStreams;
use lehr_learning::task::Task;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::HashMap;

fn ternary(inputs: usize, hidden: usize) -> Layout {
    Layout { inputs, hidden, weights: Span::TERNARY, thresholds: Span::TERNARY }
}

#[test]
fn the_tasks_are_the_papers() {
    let targets = |task: Task| task.patterns().iter().map(|(_, target)| target).collect::<Vec<_>>();
    assert_eq!(targets(Task::XOR), [0, 1, 1, 0]);
    assert_eq!(targets(Task::Clumps(4)), [0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1, 0, 0]);
    assert_eq!(Task::Parity(3).patterns().get(6), (&[-1, 1, 1][..], 0));
}

#[test]
fn the_energy_counts_wrong_answers_ties_and_weights() {
    let rules = Rules { tie_penalty: 3, weight_cost: 100, ..Rules::PAPER };
    let plan = TrainingPlan { patterns: Task::XOR.patterns(), layout: ternary(2, 1), rules };
    // The hidden unit ties where the inputs differ, which counts as off, and the output is its opposite.
    assert_eq!(plan.energy(&[1, 1, 0, -1, 0]), 4 * ENERGY_SCALE + 2 * 3 + 3 * 100);
    // Every unit ties, so the output is always -1.
    assert_eq!(plan.energy(&[0; 5]), 2 * 4 * ENERGY_SCALE + 8 * 3);
}

#[test]
fn a_rise_passes_with_the_chance_of_metropolis() {
    let mut streams = RandomStreams::new(1, 0);
    let draws = 200_000;
    for (rise, temperature) in [(4, 1.0), (4, 33.0), (1, 0.3), (40, 7.5), (0, 0.0), (1, 0.0)] {
        let passed = (0..draws)
            .filter(|_| streams.accepts(500, 500 + rise * ENERGY_SCALE, Temperature::of(temperature)))
            .count();
        let chance = if rise == 0 { 1.0 } else { (-(rise as f64) / temperature).exp() };
        let allowed = 4.0 * (chance * (1.0 - chance) / f64::from(draws)).sqrt() + chance.min(1.0 / 8192.0);
        assert!(
            (passed as f64 / f64::from(draws) - chance).abs() <= allowed,
            "{rise} at {temperature}: {passed}"
        );
    }
}

/// A bias in any proposal, large moves included, would show here.
#[test]
fn a_constant_temperature_samples_the_boltzmann_distribution() {
    let temperature = 3.0;
    let sweeps = 400_000;
    for move_size in [1, 4] {
        let rules = Rules { tie_penalty: 8, weight_cost: 24, move_size, stop_at_zero: false };
        let plan = TrainingPlan { patterns: Task::XOR.patterns(), layout: ternary(2, 1), rules };
        let fast = FastTrainer::new(&plan);
        let mut run = fast.run(7, 0);
        let mut visits = HashMap::new();
        run.follow(&[Step::RANDOM_START]).unwrap();
        for _ in 0..sweeps {
            run.follow(&[Step { temp: Temperature::of(temperature), sweeps: 1 }]).unwrap();
            *visits.entry(run.values().unwrap()).or_insert(0.0) += 1.0 / f64::from(sweeps);
        }
        let nets: Vec<Vec<i32>> =
            (0..243).map(|net| (0..5).map(|place| net / 3i32.pow(place) % 3 - 1).collect()).collect();
        let odds = |net: &Vec<i32>| (-real_energy(plan.energy(net)) / temperature).exp();
        let total: f64 = nets.iter().map(odds).sum();
        let distance: f64 =
            nets.iter().map(|net| (visits.get(net).unwrap_or(&0.0) - odds(net) / total).abs() / 2.0).sum();
        assert!(distance < 0.015, "moves of {move_size}: {distance}");
    }
}

fn random_plan(random: &mut ChaCha8Rng) -> TrainingPlan {
    let inputs = random.random_range(1..12);
    let mut patterns = Patterns::new(inputs);
    for _ in 0..[1, 7, 64, 65, 150, 300][random.random_range(0..6)] {
        patterns.push(
            &(0..inputs).map(|_| random.random_range(-1..=1)).collect::<Vec<_>>(),
            random.random::<bool>().into(),
        );
    }
    let mut span = |reaches: [i32; 4]| {
        let reach = reaches[random.random_range(0..4)];
        let low = random.random_range(-reach..=reach);
        if random.random() {
            Span::around_zero(reach)
        } else {
            Span { low, high: random.random_range(low..=reach) }
        }
    };
    let weights = span([1, 1, 3, 127]);
    let thresholds = span([1, 4, 20, 4095]);
    let rules = Rules {
        tie_penalty: [0, 5][random.random_range(0..2)],
        weight_cost: [0, 24][random.random_range(0..2)],
        move_size: random.random_range(1..=8),
        stop_at_zero: random.random(),
    };
    TrainingPlan {
        patterns,
        layout: Layout { inputs, hidden: random.random_range(1..6), weights, thresholds },
        rules,
    }
}

#[test]
fn the_fast_trainer_has_the_golden_bits_after_every_step() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let cooled = Cooling { hot: 20.0, cold: 0.5, factor: 0.5, sweeps_per_step: 2 }.steps();
    let steps = [&[Step::RANDOM_START], &cooled[..], &[Step::RANDOM_START], &cooled[..]].concat();
    for run in 0..300 {
        let plan = random_plan(&mut random);
        let packed = FastTrainer::new(&plan);
        let mut golden = GoldenTrainer::new(&plan, 5, run);
        let mut fast = packed.run(5, run);
        for &step in &steps {
            assert_eq!(
                (fast.follow(&[step]), fast.values()),
                (golden.follow(&[step]), golden.values()),
                "{plan:?}"
            );
        }
        let Layout { weights, thresholds, .. } = plan.layout;
        let net = plan.layout.net(&fast.values().unwrap());
        let within = |span: Span| move |value: &i32| (span.low..=span.high).contains(value);
        assert!(net.hidden_weights.iter().flatten().chain(&net.output_weights).all(within(weights)));
        assert!(net.hidden_thresholds.iter().chain([&net.output_threshold]).all(within(thresholds)));
    }
}

#[test]
fn cooling_multiplies_the_temperature_and_ends_with_a_quench() {
    let cooling = Cooling { hot: 8.0, cold: 1.0, factor: 0.5, sweeps_per_step: 3 };
    let listed =
        |steps: Vec<Step>| steps.iter().map(|step| (step.temp.to_f64(), step.sweeps)).collect::<Vec<_>>();
    assert_eq!(listed(cooling.steps()), [(8.0, 3), (4.0, 3), (2.0, 3), (1.0, 3), (0.0, 3)]);
    assert_eq!(listed(cooling.cut(4)), [(8.0, 3), (4.0, 1)]);
    assert_eq!(listed(Cooling { cold: 8.0, ..cooling }.steps()), [(8.0, 3)]);
    assert!((1..40).all(|sweeps| schedule::sweeps(&cooling.spread(sweeps)) == u64::from(sweeps)));
    assert!(Cooling { cold: 0.0, ..cooling }.steps().len() < 20);
}

#[test]
fn folds_are_even_in_size_and_in_class() {
    let patterns = Task::Clumps(6).patterns();
    let folds = patterns.folds(5, 1).unwrap();
    for fold in 0..5 {
        let part = patterns.only(|pattern| folds[pattern] == fold);
        assert!((12..=13).contains(&part.count()));
        assert!((8..=9).contains(&part.iter().filter(|&(_, target)| target == 1).count()));
    }
    assert_ne!(folds, patterns.folds(5, 2).unwrap());
}
