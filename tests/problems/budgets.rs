//! The command and the library answer one request alike, under each kind of budget.
//!
//! `python/tests/test_budgets.py` holds Python to the command in the same way.

use crate::models::TORUS;
use crate::support::Desk;
use lehr::{Annealer, PlanOptions, Problem, RunOptions, Solution};
use std::time::Duration;

/// Solves the torus both ways, and returns the library's solution once the two agree.
#[track_caller]
fn agreed(flags: &str, request: impl FnOnce(&mut RunOptions)) -> Solution {
    let desk = Desk::with("torus", TORUS);
    let printed = desk.json(&format!("solve torus --seed 7 {flags}"));

    let problem = Problem::read(desk.path("torus"), None).unwrap();
    let mut options = RunOptions::default();
    options.seed = Some(7);
    request(&mut options);
    let solution = Annealer::new(problem, PlanOptions::default()).unwrap().solve(&options, &()).unwrap();

    let returned = serde_json::to_value(&solution).unwrap();
    for key in ["objective", "assignment", "runs", "probes", "replay"] {
        assert!(!printed[key].is_null(), "{key} with {flags}");
        assert_eq!(returned[key], printed[key], "{key} with {flags}");
    }
    solution
}

#[test]
fn sized_runs_agree() {
    let solution = agreed("--runs 5 --sweeps 4", |options| {
        options.runs = 5;
        options.sweeps = 4;
    });
    assert_eq!(solution.runs.len(), 5);
}

#[test]
fn searches_with_fixed_work_agree() {
    let best = agreed("", |_| ()).objective.unwrap();
    let reached = agreed(&format!("--target {best}"), |options| options.target = Some(best));
    assert!(reached.objective >= Some(best));
}

/// The clock steers a search from its second attempt on, so the target is one that the first attempt reaches.
#[test]
fn searches_with_a_time_limit_agree() {
    agreed("--time-limit 60 --threads 1 --target 1", |options| {
        options.time_limit = Some(Duration::from_secs(60));
        options.threads = Some(1);
        options.target = Some(1.0);
    });
}
