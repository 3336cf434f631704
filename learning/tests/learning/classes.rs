//! Nets with one sum for each class.

use lehr_learning::classes::{ClassPlan, FastClassTrainer, Loss};
use lehr_learning::encoding::{Cutting, Kind, Labelled};
use lehr_learning::golden::GoldenTrainer;
use lehr_learning::layout::{Layout, Span};
use lehr_learning::learner::Learner;
use lehr_learning::patterns::Patterns;
use lehr_learning::plan::{ENERGY_SCALE, Objective, Rules};
use lehr_learning::schedule::{Cooling, Step};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn a_pattern_costs_what_its_lead_lacks_and_a_tie_goes_to_the_first_class() {
    let mut patterns = Patterns::new(2);
    [([1, -1], 0), ([1, 1], 1), ([-1, 0], 1)]
        .iter()
        .for_each(|(inputs, class)| patterns.push(inputs, *class));
    let layout = Layout { inputs: 2, hidden: 0, weights: Span::TERNARY, thresholds: Span::TERNARY };
    let rules = Rules { weight_cost: 5, ..Rules::PAPER };
    let plan = ClassPlan { patterns, classes: 3, layout, loss: Loss::Margin(3), rules };
    let values = [1, 0, 0, 0, 1, 0, -1, 0, -1];
    let net = plan.net(&values);
    let answers: Vec<_> =
        plan.patterns.iter().map(|(inputs, _)| (net.sums(inputs), net.class(inputs))).collect();
    assert_eq!(answers, [(vec![1, -1, 0], 0), (vec![1, 1, 0], 0), (vec![-1, 0, 2], 2)]);
    // The leads are 1, 0 and -2.
    assert_eq!(plan.energy(&values), (2 + 3 + 5) * ENERGY_SCALE + 3 * 5);
    assert_eq!(ClassPlan { loss: Loss::Errors, ..plan }.energy(&values), 2 * 4 * ENERGY_SCALE + 3 * 5);
}

fn pick<T: Copy>(random: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

fn random_plan(random: &mut ChaCha8Rng) -> ClassPlan {
    // With the widest weights, 150 inputs need sums of 32 bits. Over 1,024 patterns are added up in blocks.
    let (inputs, count) = pick(random, &[(1, 1), (2, 3), (5, 20), (11, 70), (150, 9), (2, 1100)]);
    let classes = random.random_range(2..6);
    let mut patterns = Patterns::new(inputs);
    for _ in 0..count {
        let row: Vec<_> = (0..inputs).map(|_| random.random_range(-1..=1)).collect();
        patterns.push(&row, random.random_range(0..classes));
    }
    let mut span = |reaches: &[i32]| {
        let reach = pick(random, reaches);
        Span { low: pick(random, &[-reach, -reach, 0, reach]), high: reach }
    };
    let weights = span(&[1, 3, 127]);
    let thresholds = span(&[1, 20, 4095]);
    let rules = Rules {
        tie_penalty: 0,
        weight_cost: pick(random, &[0, 24]),
        move_size: random.random_range(1..=8),
        stop_at_zero: random.random(),
    };
    let layout = Layout { inputs, hidden: pick(random, &[0, 0, 1, 3]), weights, thresholds };
    let loss = pick(random, &[Loss::Errors, Loss::Margin(1), Loss::Margin(6), Loss::Margin(4095)]);
    ClassPlan { patterns, classes, layout, loss, rules }
}

#[test]
fn the_fast_trainer_has_the_golden_bits_after_every_step() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let cooled = Cooling { hot: 20.0, cold: 0.5, factor: 0.25, sweeps_per_step: 2 }.steps();
    let steps = [&[Step::RANDOM_START], &cooled[..], &[Step::RANDOM_START], &cooled[..]].concat();
    for run in 0..200 {
        let plan = random_plan(&mut random);
        let packed = FastClassTrainer::new(&plan);
        let mut golden = GoldenTrainer::new(&plan, 5, run);
        let mut fast = packed.run(5, run);
        for &step in &steps {
            let expected = (golden.follow(&[step]), golden.values());
            assert_eq!((fast.follow(&[step]), fast.values()), expected, "{plan:?}");
        }
    }
}

#[test]
fn quantiles_come_from_the_chosen_rows_alone_and_are_fewer_in_a_wide_table() {
    let cuts = |columns: usize| {
        let rows: Vec<_> = (0..200).map(|row| vec![f64::from(row); columns]).collect();
        let targets: Vec<_> = (0..200).map(|row| row % 3).collect();
        let table = Labelled::of_numbers(&rows, &targets, ["a", "b", "c"].map(String::from).into(), None);
        table.unwrap().fit(Cutting::Quantiles, |row| row < 120).unwrap().0.features.remove(0).kind
    };
    assert_eq!(cuts(1), Kind::Cuts((1..24).map(|part| f64::from(5 * part) - 0.5).collect()));
    assert_eq!(cuts(200), Kind::Cuts(vec![19.5, 39.5, 59.5, 79.5, 99.5]));
    assert_eq!(cuts(3000), Kind::Cuts(vec![59.5]));
}
