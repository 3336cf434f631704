//! Work that ends before all of it is done.

use crate::models::{TORUS, read};
use crate::support::{Desk, Outcome, objectives};
use serde_json::Value;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How long a command may take to listen for Ctrl-C, and then to obey it.
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn a_target_returns_the_runs_up_to_the_first_that_reaches_it() {
    let desk = Desk::with("torus", TORUS);
    for (sense, sign) in [("--maximize", 1.0), ("--minimize", -1.0)] {
        let solve = |options: &str| desk.json(&format!("solve torus {sense} --sweeps 4 --seed 1 {options}"));
        let all = objectives(&solve("--runs 1024"));
        let best = all.iter().map(|cut| sign * cut).fold(f64::MIN, f64::max);
        for target in [best - 5.0, best, best + 1.0] {
            let count = all.iter().position(|cut| sign * cut >= target).map_or(1024, |run| run + 1);
            let expected = solve(&format!("--runs {count}"));
            let engines = ["--threads 1", "--threads 4", "--engine sim"];
            for options in &engines[..if count < 100 { 3 } else { 2 }] {
                let result = solve(&format!("--target {} {options}", sign * target));
                for key in ["runs", "objective", "assignment", "probes"] {
                    assert_eq!(result[key], expected[key], "{key} for {target} with {options}");
                }
            }
        }
    }
}

#[test]
fn a_time_limit_returns_the_first_so_many_whole_runs() {
    let desk = Desk::with("torus", TORUS);
    let limited = desk.json("solve torus --seed 1 --sweeps 1000 --time-limit 0.3 --threads 3");
    let count = objectives(&limited).len();
    let counted = desk.json(&format!("solve torus --seed 1 --runs {count}"));
    assert!(limited["runs"] == counted["runs"] && limited["assignment"] == counted["assignment"]);
    assert_eq!(objectives(&desk.json("solve torus --runs 5 --time-limit 60")).len(), 5);

    let endless =
        desk.lehr("solve torus --sweeps 4000000000 --time-limit 0 --json").fails(0, &["no run had time"]);
    assert!(objectives(&endless.json()).is_empty() && read::<f64>(&endless.json()["objective"]) > 24.0);
}

#[test]
fn hopfield_units_stop_at_their_first_unchanged_sweep_unless_they_are_verified() {
    let desk = Desk::with("torus", TORUS);
    let solve = |options: &str| desk.json(&format!("solve torus --hopfield --seed 1 --all {options}"));
    let settled = solve("--sweeps 4000000000");
    let sweeps: u64 = read(&settled["sweeps"]);
    assert_eq!(settled["probes"], 64 * sweeps);
    assert_eq!(solve(&format!("--sweeps {}", sweeps - 1))["assignment"], settled["assignment"]);
    assert_ne!(solve(&format!("--sweeps {}", sweeps - 2))["assignment"], settled["assignment"]);
    for core in ["spatial", "programmable"] {
        let software = solve(&format!("--sweeps 4000000000 --runs 5 --core {core}"));
        let hardware = solve(&format!("--sweeps 4000000000 --runs 5 --engine sim --core {core}"));
        assert!(["runs", "sweeps", "probes"].iter().all(|key| hardware[key] == software[key]), "{core}");
    }
    assert_eq!(desk.json("verify torus --hopfield --sweeps 50")["sweeps_compared"], 50);
}

/// Sends Ctrl-C to a command once it is listening for it, and returns its result.
fn interrupt(desk: &Desk, arguments: &str) -> Value {
    let child = desk
        .command(&format!("{arguments} --json"))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let catches_interrupt = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        assert!(!status.contains("zombie"), "it ended by itself");
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
    };
    let began = Instant::now();
    while !catches_interrupt() && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(10));
    }
    std::thread::sleep(Duration::from_millis(300));
    assert!(
        Command::new("bash").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let result = Outcome::within(PATIENCE, child).exits(130).json();
    assert_eq!(result["interrupted"], true);
    result
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it reads /proc")]
fn ctrl_c_prints_the_best_result_so_far() {
    let desk = Desk::with("torus", TORUS);
    let problem = lehr::Problem::read(desk.path("torus"), None).unwrap();
    for options in ["--runs 10000000", "--sweeps 4000000000", "--sweeps 4000000000 --engine sim"] {
        let result = interrupt(&desk, &format!("solve torus {options}"));
        let cut = problem.evaluate(&read::<Vec<_>>(&result["assignment"])).unwrap().objective.unwrap();
        assert!(result["objective"] == cut && objectives(&result).iter().all(|&other| other <= cut));
    }
    let drawn = interrupt(&desk, "sample torus --temp 1 --samples 1000000 --thin 1000");
    assert!(drawn["samples"].as_array().unwrap().len() < 1_000_000);
}
