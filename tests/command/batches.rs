//! Replicas and scoring on chip change no result.

use crate::graphs;
use crate::support::{Desk, objectives};
use serde_json::Value;

const SOLVE: &str = "solve problem --runs 11 --first-run 5 --sweeps 3 --temp 90:60 --seed 1";

/// Returns the result of the simulated circuit.
fn same_as_in_software(desk: &Desk, options: &str, hardware: &str) -> Value {
    let software = desk.json(&format!("{SOLVE} {options}"));
    let circuit = desk.json(&format!("{SOLVE} {options} {hardware}"));
    for key in ["runs", "objective", "assignment", "valid"] {
        assert_eq!(circuit[key], software[key], "{key} with {options} {hardware}");
    }
    circuit
}

#[test]
fn scores_are_used_only_where_they_are_exact() {
    let cases = [
        (graphs::random(12, 0.5, -100..=100, 1), "", true),
        (graphs::torus(4, 4, 1), "--minimize --ensemble 4", true),
        ("0 0 -3\n1 1 2.5\n0 1 4\n1 2 -7\n2 2 1\n".into(), "--format coo --vartype binary", true),
        ("0 0 -3\n1 1 2\n0 1 4\n1 2 -7\n".into(), "--format coo --vartype spin --maximize", true),
        ("3 3\n1 2 0.1\n2 3 0.2\n1 3 0.7\n".into(), "", false),
        ("3 3\n1 2 1000000000\n2 3 1000000001\n1 3 -1000000000\n".into(), "", false),
        (graphs::random(12, 0.5, -100..=100, 1), "--weight-bits 4", false),
        (graphs::torus(4, 4, 1), "--clamp 1=1", false),
        ("p cnf 3 2\n1 2 3 0\n-1 -2 0\n".into(), "", false),
    ];
    for (problem, options, on_chip) in cases {
        let desk = Desk::with("problem", &problem);
        let cycles =
            |options: &str| same_as_in_software(&desk, options, "--engine sim")["cycles"].as_f64().unwrap();
        // With --all every state is read. Scoring adds its own cycles, and the best run once more.
        let scored = cycles(options);
        let read = cycles(&format!("{options} --all"));
        assert_eq!(scored > 1.05 * read, on_chip, "{options} on {problem}: {scored} cycles and {read}");
    }
}

#[test]
fn replicas_make_the_same_runs_in_fewer_cycles() {
    let desk = Desk::with("problem", graphs::torus(4, 4, 1));
    let cycles = |hardware| same_as_in_software(&desk, "", hardware)["cycles"].as_u64().unwrap();
    let [one, three, many] =
        ["--engine sim", "--engine icarus --replicas 3", "--engine sim --replicas 16"].map(cycles);
    assert!(one > three && three > many, "{one}, {three}, {many}");
    assert_eq!(desk.json("verify problem --replicas 3 --runs 4 --sweeps 5")["sweeps_compared"], 20);
}

#[test]
fn a_target_ends_a_batch_at_the_same_run() {
    let desk = Desk::with("problem", graphs::random(12, 0.5, -100..=100, 1));
    let all = objectives(&desk.json(SOLVE));
    let target = all[..8].iter().copied().fold(f64::MIN, f64::max);
    let result = same_as_in_software(&desk, &format!("--target={target}"), "--engine sim --replicas 2");
    assert!(objectives(&result).len() <= 8);
}

#[test]
fn more_runs_than_a_batch_holds_all_come_back() {
    let desk = Desk::with("problem", graphs::random(12, 0.5, -3..=3, 1));
    let solve =
        |engine| desk.json(&format!("solve problem --runs 1030 --sweeps 1 --temp 9 --seed 1 {engine}"));
    let software = solve("");
    let circuit = solve("--engine sim --replicas 3");
    assert_eq!((&circuit["runs"], &circuit["assignment"]), (&software["runs"], &software["assignment"]));
}

#[test]
fn the_most_replicas_follow_the_board_and_are_clean_verilog() {
    let desk = Desk::with("problem", graphs::torus(10, 10, 1));
    let [small, large] = ["ulx3s-25f", "ulx3s-85f"].map(|board| {
        desk.json(&format!("verilog problem --replicas max --board {board} --out {board}"));
        let manifest: Value = serde_json::from_str(&desk.read(&format!("{board}/lehr.json"))).unwrap();
        manifest["core"]["spatial"]["replicas"].as_u64().unwrap()
    });
    assert!(small > 1 && large > 3 * small, "{small} and {large}");
    desk.shell("verilator --lint-only -Wall ulx3s-25f/rtl/*.v").exits(0);
}

#[test]
fn replicas_that_cannot_be_are_refused() {
    let desk = Desk::with("problem", graphs::torus(10, 10, 1));
    for (options, code, cause) in [
        ("--replicas 0", 2, "1 to 1024"),
        ("--replicas some", 2, "a whole number, or max"),
        ("--replicas max", 2, "--board"),
        ("--replicas 40 --core programmable", 2, "1 to 32"),
        ("--replicas 1024", 1, "1024 replicas have 102400"),
    ] {
        desk.lehr(&format!("verilog problem --out out {options}")).fails(code, &[cause]);
    }
    desk.lehr("build problem --out out --board ulx3s-25f --replicas 20").fails(1, &["does not fit"]);
}
