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
    assert!(verdict["trace"]["signal"].is_string(), "{verdict}");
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

/// The names of the signals of a waveform, and the cycles of 10,000 ps that it spans.
fn outline(desk: &Desk, name: &str) -> (Vec<String>, [u64; 2]) {
    let waveform = wellen::simple::read(desk.path(name)).unwrap();
    let hierarchy = waveform.hierarchy();
    let times = waveform.time_table();
    let names = hierarchy.all_vars().map(|var| hierarchy[var].full_name(hierarchy)).collect();
    (names, [times[0], times[times.len() - 1]].map(|time| (time + 5000) / 10_000))
}

#[test]
fn a_failed_check_names_the_signal_that_was_edited_and_leaves_a_short_waveform() {
    for (module, [old, new], scope) in [
        ("boltzmann_unit", [" < ", " > "], "boltzmann.on"),
        ("sigmoid_table", [" >> ", " << "], "sigmoid.argument"),
        ("port", ["assign ack = ", "assign ack = 1'b0 && "], "port.ack"),
    ] {
        let desk = Desk::with("graph", weighted());
        desk.write("mismatch.vcd", "mine");
        desk.json("verilog graph --out out");
        desk.edit(&format!("out/rtl/lehr_{module}.v"), old, new);
        let outcome = desk.lehr(VERIFY);
        let trace = outcome.json()["trace"].clone();
        let signal = trace["signal"].as_str().unwrap();
        let cycle = trace["cycle"].as_u64().unwrap();
        assert!(signal.contains(scope) && trace["expected"] != trace["actual"], "{trace}");
        outcome.fails(1, &[&format!("{signal}, in cycle {cycle}"), "mismatch.2.vcd"]);
        let (names, span) = outline(&desk, "mismatch.2.vcd");
        assert!(span[0] == cycle.saturating_sub(32) && (cycle..=cycle + 32).contains(&span[1]), "{span:?}");
        assert!(names.iter().any(|name| name.ends_with(signal)));
        assert!(names.contains(&format!("expected.{}", signal.rsplit('.').next().unwrap())));
        assert_eq!(desk.read("mismatch.vcd"), "mine");
    }
}

#[test]
fn a_match_leaves_no_waveform_and_a_later_failure_replaces_an_earlier_one() {
    let desk = Desk::with("graph", weighted());
    desk.json("verilog graph --out out");
    assert!(desk.lehr(VERIFY).exits(0).json()["trace"].is_null() && !desk.path("mismatch.vcd").exists());
    desk.edit("out/rtl/lehr_lfsr.v", " ^ ", " | ");
    for _ in 0..2 {
        assert_eq!(desk.lehr(VERIFY).exits(1).json()["trace"]["waveform"], "mismatch.vcd");
    }
    desk.lehr(&format!("{VERIFY} --mismatch-vcd graph")).fails(2, &["being read"]);
}
