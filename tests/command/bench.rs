//! `lehr bench`, and the choice of vector instructions.

use crate::graphs::{random, torus};
use crate::support::{Desk, Outcome, objectives};
use lehr_engine::software::Instructions;
use serde_json::Value;

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("{key} is no number in {row}"))
}

fn assert_close(actual: f64, expected: f64) {
    assert!((actual / expected - 1.0).abs() < 1e-9, "{actual} is not {expected}");
}

#[test]
fn its_figures_follow_from_the_runs_that_solve_makes() {
    let desk = Desk::with("graph", torus(8, 8, 1));
    let effort = "graph --runs 100 --sweeps 10 --seed 3";
    let mut cuts = objectives(&desk.json(&format!("solve {effort}")));
    cuts.sort_by(f64::total_cmp);
    let row = |target: f64| desk.json(&format!("bench {effort} --target {target}"))["results"][0].clone();

    let middle = row(cuts[70]);
    let hits = cuts.iter().filter(|&&cut| cut >= cuts[70]).count() as f64;
    assert_eq!((number(&middle, "best"), number(&middle, "hits")), (cuts[99], hits));
    assert_close(number(&middle, "mean"), cuts.iter().sum::<f64>() / 100.0);
    let seconds = number(&middle, "seconds");
    assert_close(number(&middle, "probes_per_ns") * seconds * 1e9, 64.0 * 100.0 * 10.0);
    let runs_in_that_time = number(&middle, "seconds_to_target") / (seconds / 100.0);
    assert_close((1.0 - hits / 100.0).powf(runs_in_that_time), 0.01);

    let certain = row(cuts[0]);
    assert_close(number(&certain, "seconds_to_target"), number(&certain, "seconds") / 100.0);
    let out_of_reach = row(cuts[99] + 1.0);
    assert_eq!((number(&out_of_reach, "hits"), &out_of_reach["seconds_to_target"]), (0.0, &Value::Null));
}

#[test]
fn every_problem_meets_every_engine_under_one_seed() {
    let desk = Desk::with("torus", torus(4, 4, 2));
    desk.write("small.qubo", "p qubo 0 2 2 1\n0 0 -1\n1 1 -2\n0 1 5\n");
    let command = "bench torus small.qubo --engine software,sim --runs 8 --sweeps 30";
    let report = desk.json(command);
    let rows = report["results"].as_array().unwrap();
    for (pair, problem) in rows.chunks(2).zip(["torus", "small.qubo"]) {
        assert_eq!(
            [&pair[0]["problem"], &pair[0]["engine"], &pair[1]["engine"]],
            [problem, "software", "sim"]
        );
        for key in ["problem", "mean", "best", "target", "hits"] {
            assert_eq!(pair[0][key], pair[1][key], "{key}");
        }
        assert!(pair[0]["cycles_per_second"].is_null() && number(&pair[1], "cycles_per_second") > 0.0);
    }
    assert_eq!((rows.len(), number(&rows[3], "target")), (4, -2.0));

    let text = desk.lehr(&format!("{command} --target -1000,-1000")).exits(0).out;
    let ends = |line: &str| line.split_whitespace().rev().take(2).collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = text.lines().collect();
    assert!(
        lines[0].contains("probes/ns") && ends(lines[1]).ends_with(" 8") && ends(lines[4]) == "- 0",
        "{text}"
    );
}

#[test]
fn bad_input_is_refused() {
    let desk = Desk::with("graph", torus(4, 4, 2));
    desk.lehr("bench graph graph --target 1").fails(2, &["--target", "2 problems"]);
    desk.lehr("bench graph --target nan").fails(2, &["finite"]);
    desk.lehr("bench graph absent").fails(2, &["absent"]);
    desk.lehr("bench graph --runs 0").fails(2, &["runs"]);
    desk.lehr("bench").fails(2, &["FILE"]);
}

#[test]
fn any_set_of_instructions_can_be_asked_for_and_changes_no_result() {
    let desk = Desk::with("graph", random(40, 0.2, -2..=2, 4));
    let with = |set: &str, command: &str| {
        let arguments = format!("{command} graph --runs 258 --sweeps 5 --seed 1 --json");
        Outcome::of(desk.command(&arguments).env("LEHR_INSTRUCTIONS", set))
    };
    let usual = with("", "solve --all").exits(0).json();
    for set in Instructions::available().iter().map(Instructions::to_string) {
        assert_eq!(with(&set.to_uppercase(), "solve --all").exits(0).json()["runs"], usual["runs"]);
        assert_eq!(with(&set, "bench").exits(0).json()["instructions"], set);
    }
    with("mmx", "solve").fails(2, &["LEHR_INSTRUCTIONS", "mmx", &Instructions::best().to_string()]);
}
