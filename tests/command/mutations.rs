//! The checks can fail.

use crate::graphs;
use crate::support::Desk;

const VERIFY: &str = "verify graph --verilog out --seed 1 --sweeps 30 --json";

/// Changes one operator in one module, and returns the sweep in which `verify` catches it.
fn caught(graph: &str, unit: &str, module: &str, [old, new]: [&str; 2], engine: &str) -> u64 {
    let desk = Desk::with("graph", graph);
    desk.json(&format!("verilog graph --out out {unit}"));
    desk.edit(&format!("out/rtl/lehr_{module}.v"), old, new);
    let outcome = desk.lehr(&format!("{VERIFY} {engine}"));
    let verdict = outcome.json();
    let found = &verdict["first_mismatch"];
    outcome.fails(1, &[&format!("run 0, sweep {}, unit {}", found["sweep"], found["unit"])]);
    assert_eq!(verdict["match"], false);
    assert_ne!(found["expected"], found["actual"]);
    assert_eq!(verdict["sweeps_compared"], found["sweep"]);
    found["sweep"].as_u64().unwrap()
}

fn weighted() -> String {
    graphs::random(12, 0.5, -100..=100, 1)
}

#[test]
fn untouched_files_match_with_the_options_of_their_manifest() {
    let desk = Desk::with("graph", weighted());
    desk.json("verilog graph --out out --ensemble 3 --prob-bits 8");
    assert_eq!(desk.lehr(VERIFY).exits(0).json()["engine"], "icarus");
}

#[test]
fn a_broken_random_source_spoils_the_random_start() {
    for engine in ["", "--engine verilator"] {
        assert_eq!(caught(&graphs::torus(4, 4, 1), "", "lfsr", [" ^ ", " | "], engine), 0);
    }
}

#[test]
fn a_broken_table_shows_only_after_the_random_start() {
    for graph in [weighted(), graphs::torus(6, 6, 1)] {
        assert!(caught(&graph, "", "sigmoid_table", [" >> ", " << "], "") > 0);
    }
    caught(&weighted(), "--ensemble inf", "sigmoid_table", ["start - ", "start + "], "");
}

#[test]
fn each_broken_unit_is_caught() {
    caught(&graphs::torus(4, 4, 1), "", "boltzmann_unit", [" ^ ", " | "], "");
    caught(&graphs::random(12, 0.9, 1..=1, 1), "", "comparator", [" - ", " + "], "");
    caught(&weighted(), "", "boltzmann_unit", [" < ", " > "], "");
    caught(&weighted(), "--hopfield", "hopfield_unit", [" && ", " || "], "");
    caught(&weighted(), "--ensemble 5", "ensemble_unit", [" + ", " - "], "");
    caught(&weighted(), "--ensemble inf", "hopfield_tank_unit", [" ^ ", " | "], "");
}

#[test]
fn a_core_that_never_answers_or_does_not_compile_is_a_failed_check() {
    for (new, cause) in [("assign ack = 1'b0 && ", "no ack"), ("assign ack = = ", "lehr_port.v")] {
        let desk = Desk::with("graph", graphs::torus(4, 4, 1));
        desk.json("verilog graph --out out");
        desk.edit("out/rtl/lehr_port.v", "assign ack = ", new);
        assert_eq!(desk.lehr(VERIFY).fails(1, &[cause]).json()["match"], false);
    }
}

#[test]
fn the_test_bench_fails_too() {
    let desk = Desk::with("graph", graphs::torus(6, 6, 1));
    desk.json("verilog graph --out out");
    desk.edit("out/rtl/lehr_lfsr.v", " ^ ", " | ");
    let outcome = desk.shell("iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v && vvp bench").exits(1);
    assert!(outcome.out.contains("FAIL") && !outcome.out.contains("PASS"), "{}", outcome.out);
}
