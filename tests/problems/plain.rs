//! `solve` with no option: a search with a fixed amount of work.

use crate::models::{Model, TORUS, read, rng};
use crate::rows::Case;
use crate::support::{Desk, Outcome, objectives};
use lehr::{Annealer, PlanOptions, Problem, RunOptions, Solution, Vartype};
use rand::RngExt;
use serde_json::{Value, json};

fn solve(problem: Problem, seed: u64) -> Solution {
    let mut options = RunOptions::default();
    options.seed = Some(seed);
    Annealer::new(problem, PlanOptions::default()).unwrap().solve(&options, &()).unwrap()
}

/// A model of up to 12 variables, with weights that are real, whole, or of very different sizes.
fn random_model(seed: u64) -> Model {
    let rng = &mut rng(seed);
    let mut model = Model::random(seed, rng.random_range(2..=12), rng.random());
    let density = rng.random_range(0.2..1.2);
    model.pairs.retain(|_| rng.random::<f64>() < density);
    for weight in model.pairs.iter_mut().map(|pair| &mut pair.2).chain(&mut model.linear) {
        *weight = match seed % 4 {
            1 => (*weight * 10.0).round(),
            2 => *weight * 10f64.powi(rng.random_range(0..5)),
            _ => *weight,
        };
    }
    model
}

/// Every fourth problem has integers, products and rows.
fn assert_optima(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        if seed % 4 == 3 {
            let case = Case::random(seed / 4, 1 + seed as usize % 3, 1.0);
            case.assert_solved(&solve(case.problem(), seed), case.optimum(|_| true), seed);
            continue;
        }
        let model = random_model(seed);
        let vartype = if model.spins { Vartype::Spin } else { Vartype::Binary };
        let problem = Problem::quadratic(vartype, &model.linear, model.pairs.clone(), model.offset).unwrap();
        let found = solve(problem, seed).objective.unwrap();
        let optimum = model.value(&model.best(1.0, |_| true));
        assert!((found - optimum).abs() < 1e-9, "model {seed}: {found}, not {optimum}");
    }
}

#[test]
fn small_problems_get_their_optima() {
    assert_optima(0..100);
}

/// In this model, most descents end where every move breaks a quadratic equation further.
#[test]
fn a_run_leaves_a_trap_in_which_no_price_mends_a_row() {
    assert_optima(311..312);
}

#[test]
#[ignore = "slow"]
fn a_thousand_more_small_problems_get_their_optima() {
    assert_optima(100..1100);
}

#[test]
fn a_seed_gives_one_answer_with_any_threads_and_instructions() {
    let desk = Desk::with("torus", TORUS);
    desk.write("real", Model::random(1, 40, true).bqm());
    desk.write("knapsack.lp", include_str!("../../examples/knapsack.lp"));
    for arguments in ["torus", "real", "real --noise private", "knapsack.lp"] {
        let answer = |threads: u32, instructions: &str| {
            let mut command = desk.command(&format!("solve {arguments} --threads {threads} --json"));
            let result = Outcome::of(command.env("LEHR_INSTRUCTIONS", instructions)).exits(0).json();
            ["assignment", "runs", "replay", "probes"].map(|key| result[key].clone())
        };
        let fewest_instructions = if cfg!(target_arch = "x86_64") { "sse2" } else { "" };
        assert_eq!(answer(1, ""), answer(3, fewest_instructions), "{arguments}");
    }
}

#[test]
fn the_result_is_never_worse_than_the_start() {
    let desk = Desk::with("torus", TORUS);
    let best = desk.json("solve torus");
    desk.write("best.json", best.to_string());
    for options in ["--runs 3 --sweeps 5", "--sweeps 2 --engine sim", "", "--time-limit 0.05"] {
        let melted = desk.json(&format!("solve torus --start best.json --temp 50 {options}"));
        assert!(objectives(&melted).iter().all(|&cut| cut < read(&best["objective"])), "{options}");
        assert_eq!([&melted["objective"], &melted["assignment"]], [&best["objective"], &best["assignment"]]);
    }
    assert!(
        desk.lehr("solve torus --start best.json --temp 50 --runs 1")
            .out
            .contains("none as good as the start")
    );

    let other_side = 1 - read::<i32>(&best["assignment"][0]);
    let clamped =
        desk.json(&format!("solve torus --start best.json --temp 50 --runs 1 --clamp 1={other_side}"));
    assert_eq!(clamped["assignment"][0], other_side);
}

#[test]
fn a_field_of_any_size_leaves_the_couplings_their_say() {
    let chain: String = (0..30).map(|spin| format!("{spin} {} -1\n", spin + 1)).collect();
    // One spin of the chain, and one with no link.
    for (spin, field) in [(0, 1e5), (0, 1e12), (31, -1e12), (7, -3e14)] {
        let desk = Desk::with("chain.coo", format!("# vartype=SPIN\n{spin} {spin} {field}\n{chain}"));
        let reads = objectives(&desk.json("solve chain.coo --runs 64"));
        let mean = reads.iter().map(|energy| energy + f64::abs(field)).sum::<f64>() / 64.0;
        assert!((-30.0..-29.0).contains(&mean), "{mean} beside a field of {field}");
    }
}

#[test]
fn a_search_ends_at_an_answer_that_nothing_can_beat() {
    let rows = "+3 a +5 b +7 c +2 d = 10;\n+1 a +1 b >= 1;\n";
    let desk = Desk::with("rows.opb", rows);
    desk.write("square", "4 4\n1 2 1\n2 3 1\n3 4 1\n4 1 1\n");
    for arguments in ["rows.opb", "rows.opb --encoding pairwise", "square"] {
        let result = desk.json(&format!("solve {arguments} --time-limit 30 --threads 1"));
        let valid = |run: &&Value| run["valid"] == json!(true);
        assert_eq!(result["runs"].as_array().unwrap().iter().filter(valid).count(), 1, "{arguments}");
    }
}
