//! The paper's tasks and methods.

use super::{bits, fires};
use crate::support::Desk;
use serde_json::Value;

/// The patterns of a task that a net gets wrong.
fn mistakes(net: &Value, inputs: u32, target: impl Fn(&str) -> bool) -> usize {
    let wrong = |pattern: &u32| {
        let values: Vec<_> = (0..inputs).map(|bit| i64::from(pattern >> bit & 1) * 2 - 1).collect();
        fires(net, &values) != target(&format!("{pattern:b}"))
    };
    (0..1 << inputs).filter(wrong).count()
}

fn clumps(bits: &str) -> bool {
    bits.split('0').filter(|clump| !clump.is_empty()).count() >= 2
}

fn parity(bits: &str) -> bool {
    bits.matches('1').count() % 2 == 1
}

#[test]
fn annealing_reproduces_the_paper() {
    let comparison = Desk::new().json("train --paper --runs 40 --seed 1");
    let experiments = comparison["experiments"].as_array().unwrap();
    for (task, paper) in [("parity:4", 15e3), ("clumps:4", 19e3), ("clumps:5", 131e3), ("clumps:6", 652e3)] {
        let ours = experiments.iter().find(|row| row["task"] == task && row["method"] == "anneal").unwrap();
        assert!(ours["solved"].as_f64().unwrap() >= 0.8, "{ours}");
        assert!((paper / 3.0..=2.0 * paper).contains(&ours["presentations"].as_f64().unwrap()), "{ours}");
    }
    assert!(Desk::new().lehr("train --paper --runs 1 --seed 1").exits(0).out.contains("652,000"));
}

#[test]
fn defaults_find_perfect_nets_past_the_paper() {
    let desk = Desk::new();
    for (task, inputs, target) in [
        ("xor", 2, parity as fn(&str) -> bool),
        ("parity:5", 5, parity),
        ("clumps:7", 7, clumps),
        ("clumps:8", 8, clumps),
    ] {
        let result = desk.json(&format!("train --task {task} --seed 1 --save net"));
        assert_eq!(
            (result["energy"].as_f64(), result["runs"].as_array().unwrap().len()),
            (Some(0.0), 8),
            "{task}"
        );
        let saved: Value = serde_json::from_str(&desk.read("net")).unwrap();
        assert_eq!((mistakes(&saved["net"], inputs, target), &saved["net"]), (0, &result["net"]), "{task}");
    }
}

#[test]
fn the_energy_is_that_of_the_net_under_every_method() {
    for method in ["anneal", "anneal --move-size 3", "greedy", "mean-field", "mean-field --sigmoid"] {
        let result = Desk::new().json(&format!(
            "train --task clumps:5 --hidden 2 --weight-cost 0.5 --sweeps 200 --seed 1 --method {method}"
        ));
        let wrong = mistakes(&result["net"], 5, clumps) as f64;
        let weights = (12.0 * (1.0 - result["zero_weights"].as_f64().unwrap())).round();
        assert_eq!(result["energy"], 4.0 * wrong + 0.5 * weights, "{method}");
        assert_eq!(result["train_accuracy"], 1.0 - wrong / 32.0, "{method}");
    }
}

#[test]
fn the_search_at_zero_restarts_until_it_succeeds() {
    let result = Desk::new().json("train --task parity:4 --method greedy --seed 1");
    assert_eq!(mistakes(&result["net"], 4, parity), 0);
    assert!(result["runs"].as_array().unwrap().iter().any(|run| run["starts"].as_u64().unwrap() > 1));
}

#[test]
fn the_mean_field_solves_xor_and_says_when_it_does_not_converge() {
    let desk = Desk::new();
    assert_eq!(
        mistakes(&desk.json("train --task xor --method mean-field --sigmoid --seed 1")["net"], 2, parity),
        0
    );
    let hot = desk.json("train --task xor --method mean-field --sigmoid --temp 100 --seed 1");
    assert_eq!(hot["converged"], true);
    let outcome = desk.lehr("train --task clumps:5 --method mean-field --runs 1 --seed 1 --json");
    assert_eq!(outcome.fails(0, &["did not converge"]).json()["converged"], false);
}

#[test]
fn a_run_depends_on_its_seed_and_number_alone() {
    let desk = Desk::new();
    let train = "train --task clumps:5 --seed 9";
    let whole = desk.json(&format!("{train} --threads 1"));
    assert_eq!(bits(&whole), bits(&desk.json(&format!("{train} --threads 3"))));
    assert_eq!(whole["runs"][5], desk.json(&format!("{train} --first-run 5 --runs 1"))["runs"][0]);
    assert_ne!(whole["runs"], desk.json("train --task clumps:5 --seed 10")["runs"]);
}

#[test]
fn the_trace_follows_the_best_run_down() {
    let trainer = lehr::internal::Trainer::new(
        lehr::internal::Data::task("clumps:6").unwrap(),
        Default::default(),
        &(),
    )
    .unwrap();
    let mut options = lehr::internal::TrainOptions::default();
    options.seed = Some(1);
    options.temp = Some([20.0, 1.0]);
    options.sweeps = Some(2000);
    let trained = trainer.train(&options, &()).unwrap();
    let first = trained.trace[0];
    let last = trained.trace[trained.trace.len() - 1];
    assert!(first.temperature == 20.0 && first.energy > last.energy && last.energy == trained.energy);
    assert!(trained.trace.is_sorted_by(
        |early, late| early.temperature > late.temperature && early.presentations < late.presentations
    ));
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    for (options, cause) in [
        ("", "name a table"),
        ("--task spiral", "xor, parity:N or clumps:N"),
        ("--task clumps:40", "3 to 16 inputs"),
        ("--task xor --hidden 257", "0 to 256 hidden units"),
        ("--task xor --weights 1:-1", "low to high"),
        ("--task xor --thresholds -2147483648:2147483647", "within -4095:4095"),
        ("--task xor --cooling 1", "between 0 and 1"),
        ("--task xor --cooling 0.999999999", "limit"),
        ("--task xor --temp 1:2", "hot to cold"),
        ("--task xor --temp nan", "a temperature is"),
        ("--task xor --weight-cost -1", "weight cost"),
        ("--task xor --move-size 9", "1 to 8"),
        ("--task xor --sweeps-per-step 0", "at least one sweep"),
        ("--task xor --runs 0", "number of runs"),
        ("--task xor --folds 5", "2 to 4 folds"),
        ("--task xor --method mean-field --engine sim", "software alone"),
        ("--task xor --sigmoid", "mean-field"),
        ("--task xor --vcd waves", "no waveform"),
        ("--task xor --save nowhere/net", "no such folder"),
    ] {
        Desk::new().lehr(&format!("train {options}")).fails(2, &[cause]);
    }
}
