//! Tables from the UCI Machine Learning Repository.

use crate::desk_with;
use crate::support::{Desk, Outcome};
use std::process::Command;

fn monk(number: u32) -> Desk {
    let desk = desk_with(&format!("learn/monks-{number}.train"));
    let test = format!("monks-{number}.test");
    desk.write("test", std::fs::read(desk_with(&format!("learn/{test}")).path(&test)).unwrap());
    desk
}

#[test]
fn three_hidden_units_learn_the_monks_problems() {
    for (number, least) in [(1, 0.97), (3, 0.92)] {
        let desk = monk(number);
        let train =
            format!("train monks-{number}.train --label 1 --ignore 8 --hidden 3 --test test --save net");
        let accuracy = |seed| desk.json(&format!("{train} --seed {seed}"))["test_accuracy"].as_f64().unwrap();
        let mut accuracies: Vec<_> = (1..=5).map(accuracy).collect();
        assert_eq!(desk.json("predict net test")["accuracy"], accuracies[4]);
        accuracies.sort_by(f64::total_cmp);
        assert!(accuracies[2] >= least, "MONK-{number}: {accuracies:?}");
    }
}

#[test]
fn the_first_monk_gets_hidden_units_by_default() {
    for seed in 1..=3 {
        let result = monk(1).json(&format!("train monks-1.train --label 1 --test test --seed {seed}"));
        assert!(result["test_accuracy"].as_f64().unwrap() >= 0.99, "{}", result["test_accuracy"]);
    }
}

#[test]
fn a_margin_learns_the_first_monk_with_hidden_units() {
    let train = "train monks-1.train --label 1 --ignore 8 --energy margin --hidden 4 --test test --seed 1";
    assert_eq!(monk(1).json(train)["test_accuracy"], 1.0);
}

#[test]
fn digits_are_learnt_and_their_verilog_agrees_on_every_test_row() {
    let desk = desk_with("learn/optdigits.tra");
    desk.write("test", std::fs::read(desk_with("learn/optdigits.tes").path("optdigits.tes")).unwrap());
    let trained = desk.json("train optdigits.tra --test test --save net --seed 1");
    assert!(trained["test_accuracy"].as_f64().unwrap() >= 0.93, "{}", trained["test_accuracy"]);
    desk.json("predict net test --export out");
    let script = "iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v && vvp -n bench";
    let bench = Outcome::of(Command::new("sh").args(["-c", script]).current_dir(desk.path(""))).exits(0).out;
    assert!(bench.contains("row 1797: ") && bench.contains("PASS"));
}

#[test]
fn cross_validation_reaches_the_usual_accuracies() {
    for (file, options, least) in
        [("house-votes-84.data", "--label 1", 0.93), ("tic-tac-toe.data", "--runs 4", 0.95)]
    {
        let result =
            desk_with(&format!("learn/{file}")).json(&format!("train {file} {options} --folds 3 --seed 1"));
        assert!(result["cv_accuracy"].as_f64().unwrap() >= least, "{file}: {}", result["cv_accuracy"]);
        assert!(result["zero_weights"].as_f64().unwrap() > 0.5, "{file}: {}", result["zero_weights"]);
    }
}

#[test]
fn the_core_matches_on_a_table_with_missing_values() {
    let desk = desk_with("learn/house-votes-84.data");
    let verdict = desk.json("verify house-votes-84.data --core trainer --label 1 --sweeps 20 --seed 1");
    assert_eq!(verdict["sweeps_compared"], 20);
}
