//! Branching, against every assignment of small models.

use crate::support::Desk;
use lehr::{Annealer, ConstrainedModel, PlanOptions, Problem, RunOptions, SearchMethod, Sense};
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const VARIABLES: usize = 14;

type Terms = Vec<(f64, Vec<usize>)>;

fn total(terms: &Terms, state: u32) -> f64 {
    terms.iter().filter(|term| term.1.iter().all(|&factor| state >> factor & 1 == 1)).map(|term| term.0).sum()
}

/// Knapsacks, equalities and ranges around one state, some with products. Also returns each valid state
/// with its objective.
fn random_model(rng: &mut ChaCha8Rng) -> (Problem, Vec<(u32, f64)>) {
    let planted = rng.random_range(0..1 << VARIABLES);
    let longest = rng.random_range(1..=2);
    let terms = |count: usize, rng: &mut ChaCha8Rng| -> Terms {
        let size = [1, 4, 90][rng.random_range(0..3)];
        let term = |_| {
            let length = rng.random_range(1..=longest);
            (f64::from(rng.random_range(-size..=size)), sample(rng, VARIABLES, length).into_vec())
        };
        (0..count).map(term).collect()
    };
    let mut model = ConstrainedModel::new(Sense::Min);
    (0..VARIABLES).for_each(|variable| _ = model.binary(format!("x{variable}")));
    let objective = terms(2 * VARIABLES, rng);
    model.add_objective(objective.clone());
    let mut valid = Vec::from_iter(0..1 << VARIABLES);
    for row in 0..rng.random_range(2..9) {
        let sum = terms(rng.random_range(3..12), rng);
        let at = total(&sum, planted);
        let bounds =
            [f64::NEG_INFINITY..=at + 1.0, at..=f64::INFINITY, at - 2.0..=at + 3.0, at..=at][row % 4].clone();
        valid.retain(|&state| bounds.contains(&total(&sum, state)));
        model.constrain(format!("r{row}"), sum, bounds);
    }
    (model.build().unwrap(), valid.into_iter().map(|state| (state, total(&objective, state))).collect())
}

#[test]
fn a_run_ends_at_the_optimum_with_or_without_clamps_and_starts() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..300 {
        let (problem, valid) = random_model(&mut rng);
        let some = valid[rng.random_range(0..valid.len())].0;
        let values: Vec<_> = (0..VARIABLES).map(|variable| (some >> variable & 1) as i32).collect();
        let mut options = RunOptions::default();
        options.method = Some(SearchMethod::Branch);
        options.sweeps = 1_000_000;
        options.seed = Some(case);
        let clamped = if case % 3 == 0 { 2 } else { 0 };
        options.clamps = values.iter().copied().enumerate().take(clamped).collect();
        options.starts = Vec::from_iter((case % 4 == 0).then_some(values));
        let mut native = PlanOptions::default();
        native.encoding = Some(lehr::Encoding::Native);
        let annealer = Annealer::new(problem, native).unwrap();
        if annealer.info().rows > 0 {
            let solution = annealer.solve(&options, &()).unwrap();
            let allowed = valid.iter().filter(|it| (it.0 ^ some) % (1 << clamped) == 0);
            assert_eq!(
                (solution.valid, solution.objective),
                (true, allowed.map(|it| it.1).reduce(f64::min)),
                "{case}"
            );
        }
    }
}

/// A multiplier of two numbers of so many bits whose product is given. The first factor costs its value.
fn factoring(bits: usize, product: u64) -> String {
    let mut text: String = (0..bits).map(|bit| format!("{} -{} 0\n", 1 << bit, bit + 1)).collect();
    let mut wires = 2 * bits;
    let mut gate = |inputs: &[usize], function: fn(u32) -> bool| {
        wires += 1;
        for state in 0..1u32 << inputs.len() {
            let others = inputs
                .iter()
                .enumerate()
                .map(|(at, wire)| format!("{}{wire} ", ["", "-"][state as usize >> at & 1]));
            text += &format!(
                "h {}{}{wires} 0\n",
                others.collect::<String>(),
                ["-", ""][usize::from(function(state.count_ones()))]
            );
        }
        wires
    };
    let mut columns = vec![Vec::new(); 2 * bits + 1];
    for (i, j) in (0..bits).flat_map(|i| (0..bits).map(move |j| (i, j))) {
        columns[i + j].push(gate(&[i + 1, bits + j + 1], |ones| ones == 2));
    }
    let mut outputs = String::new();
    for place in 0..2 * bits {
        while columns[place].len() > 1 {
            let count = columns[place].len().min(3);
            let inputs: Vec<_> = columns[place].drain(..count).collect();
            columns[place].push(gate(&inputs, |ones| ones % 2 == 1));
            columns[place + 1].push(gate(&inputs, |ones| ones > 1));
        }
        outputs += &format!("h {}{} 0\n", ["-", ""][(product >> place & 1) as usize], columns[place][0]);
    }
    text + &outputs
}

#[test]
fn a_search_factors_a_number_and_its_best_run_replays() {
    let desk = Desk::with("product.wcnf", factoring(10, 613 * 947));
    let found = desk.json("solve product.wcnf --time-limit 300");
    assert!(
        found["valid"] == true && found["objective"] == 613.0 && found["method"] == "branch",
        "{}",
        found["runs"]
    );
    assert!(found["seconds"].as_f64().unwrap() < 200.0, "the proof did not end the search");
    let replay: Vec<_> =
        found["replay"].as_array().unwrap().iter().filter_map(|word| word.as_str()).collect();
    assert_eq!(
        desk.json(&format!("solve product.wcnf {}", replay.join(" ")))["assignment"],
        found["assignment"]
    );
}

#[test]
fn a_model_with_no_valid_answer_still_gets_one_that_breaks_little() {
    let desk = Desk::with("prime.wcnf", factoring(4, 127));
    assert_eq!(desk.json("solve prime.wcnf --branch --runs 2")["valid"], false);
    assert_eq!(desk.json("solve prime.wcnf")["broken"].as_array().unwrap().len(), 1);
}

#[test]
fn branching_needs_rows() {
    Desk::with("cut", "2 1\n1 2 1\n")
        .lehr("solve cut --branch")
        .fails(2, &["--branch needs a model with constraints"]);
}
