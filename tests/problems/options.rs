//! The options that decide the bits of a run.

use crate::models::{Model, TORUS, read};
use crate::support::{Desk, objectives};
use lehr::{Annealer, Engine, PlanOptions, Problem, RunOptions, Vartype};
use serde_json::{Value, json};
use std::collections::HashSet;

fn runs(desk: &Desk, options: &str) -> Vec<Value> {
    read(&desk.json(&format!("solve torus --all {options}"))["runs"])
}

#[test]
fn a_run_depends_on_the_seed_and_its_number_alone() {
    let desk = Desk::with("torus", TORUS);
    for units in ["", "--ensemble 3", "--hopfield", "--order random"] {
        let runs = |options: &str| runs(&desk, &format!("--seed 5 --sweeps 10 {units} {options}"));
        let all = runs("--runs 600 --threads 1");
        assert_eq!(runs("--runs 600 --threads 3"), all);
        for (first, count) in [(0, 1), (31, 2), (17, 40), (511, 89)] {
            assert_eq!(
                runs(&format!("--first-run {first} --runs {count}")),
                all[first..first + count],
                "{units}"
            );
        }
    }
    let last = "--seed 5 --sweeps 10 --first-run 4294967290 --runs 5";
    assert_eq!(runs(&desk, last), runs(&desk, &format!("{last} --engine sim")));
}

#[test]
fn no_two_seeds_or_runs_share_a_stream() {
    // With no edges, the sides are the random bits themselves.
    let desk = Desk::with("torus", "64 0");
    let mut seen = HashSet::new();
    for seed in (0..16).chain([1 << 32, 1 << 63, u64::MAX]) {
        for first in [0, 1u32 << 31] {
            for run in runs(&desk, &format!("--seed {seed} --sweeps 1 --runs 256 --first-run {first}")) {
                assert!(seen.insert(run["assignment"].to_string()), "seed {seed}: {run}");
            }
        }
    }
}

#[test]
fn a_schedule_may_be_linear_or_listed() {
    let desk = Desk::with("torus", TORUS);
    let runs = |options: &str| runs(&desk, &format!("--seed 1 --runs 4 {options}"));
    desk.write("steps.csv", "temperature\r\n4\r\n3\r\n2\r\n1\r\n0\r\n");
    assert_eq!(runs("--schedule linear --temp 4:1 --sweeps 5"), runs("--schedule steps.csv"));
    assert_ne!(runs("--schedule geometric --temp 4:1 --sweeps 5"), runs("--schedule steps.csv"));
    // More steps than the core holds at once.
    desk.write(
        "long",
        (0..700).map(|sweep| format!("{}\n", 1.0 + f64::from(sweep % 7) / 4.0)).collect::<String>(),
    );
    assert_eq!(runs("--schedule long"), runs("--schedule long --engine sim"));
    let result = desk.json("solve torus --schedule long");
    assert_eq!((&result["sweeps"], &result["temp"]), (&json!(700), &json!([1.0, 2.5])));
}

#[test]
fn a_warm_start_goes_on_from_an_earlier_result() {
    let desk = Desk::with("torus", TORUS);
    let earlier = desk.json("solve torus --runs 32 --seed 1");
    desk.write("earlier.json", earlier.to_string());
    let best: f64 = read(&earlier["objective"]);
    let frozen =
        |start| objectives(&desk.json(&format!("solve torus --temp 0 --sweeps 1 --runs 8 --seed 2 {start}")));
    assert_eq!(frozen("--start earlier.json"), [best; 8]);
    assert!(frozen("").iter().all(|&cut| cut < best));
    let hot = |result: &Value| read::<f64>(&result["temp"][0]);
    assert!(hot(&desk.json("solve torus --start earlier.json")) < hot(&earlier) / 2.0);

    desk.write("free", Model { spins: false, linear: vec![0.0; 3], pairs: Vec::new(), offset: 0.0 }.bqm());
    desk.write("named.json", r#"{"variables": ["v2", "v0", "v1"], "assignment": [1, 0, 0]}"#);
    let problem = Problem::read(desk.path("free"), None).unwrap();
    assert_eq!(problem.read_assignment(desk.path("named.json")).unwrap(), [0, 0, 1]);
}

#[test]
fn each_run_may_have_its_own_start() {
    let magnet = Problem::quadratic(Vartype::Spin, &[0.0; 2], [(0, 1, -1.0)], 0.0).unwrap();
    let annealer = Annealer::new(magnet, PlanOptions::default()).unwrap();
    let mut options = RunOptions::default();
    options.starts = vec![vec![1, 1], vec![-1, -1], vec![-1, -1]];
    options.first_run = 1;
    options.runs = 40;
    options.temp = Some([0.0; 2]);
    options.all_assignments = true;
    for engine in [Engine::Software, Engine::Sim] {
        options.engine = engine;
        for run in annealer.solve(&options, &()).unwrap().runs {
            assert_eq!(run.assignment.as_ref(), Some(&options.starts[run.run as usize % 3]));
        }
    }
}

#[test]
fn clamps_give_the_best_assignment_that_keeps_them() {
    let model = Model::random(4, 10, true);
    let free = model.best(1.0, |_| true);
    let clamps = format!("v2={},v7={}", -free[2], -free[7]);
    let result =
        Desk::with("model", model.bqm()).json(&format!("solve model --runs 32 --seed 1 --clamp {clamps}"));
    let expected = model.best(1.0, |values| values[2] != free[2] && values[7] != free[7]);
    assert_eq!(read::<Vec<f64>>(&result["assignment"]), expected);

    let desk = Desk::with("model", model.bqm().replace("\"v0\"", "[0,1]"));
    for value in [-1, 1] {
        assert_eq!(
            desk.json(&format!("solve model --clamp v1=1,[0,1]={value} --clamp v2=1"))["assignment"][0],
            value
        );
    }
}

#[test]
fn a_bad_option_is_explained() {
    let desk = Desk::with("torus", TORUS);
    desk.write("steps", "2\n1\n");
    desk.write("bad-steps", "2\n-1\n");
    desk.write("short.json", r#"{"assignment": [0, 1]}"#);
    for (options, cause) in [
        ("--clamp 0=1", "no variable is called `0`"),
        ("--clamp 1=-1", "variable 1 is 0 or 1, not -1"),
        ("--clamp 1=on", "not a whole number"),
        ("--clamp 1=1,2", "expected VAR=VALUE"),
        ("--clamp 1=1,1=0", "both"),
        ("--start short.json", "2 values, and the problem has 64"),
        ("--start torus", "torus, line 1"),
        ("--schedule cubic", "geometric, linear or a file"),
        ("--schedule bad-steps", "bad-steps, line 2"),
        ("--schedule steps --sweeps 3", "lists 2 sweeps"),
        ("--schedule steps --temp 1", "no --temp"),
        ("--order random --engine sim", "--engine software"),
        ("--first-run 4294967295", "numbered below"),
        ("--target nan", "finite"),
        ("--time-limit -1", "seconds"),
        ("--all --runs 9000000", "--first-run"),
        ("--colors 3", "does not apply"),
        ("--vartype spin", "are binary"),
        ("--maximize --minimize", "cannot be used with"),
    ] {
        desk.lehr(&format!("solve torus {options}")).fails(2, &[cause]);
    }
}
