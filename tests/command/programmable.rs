//! The programmable core through the command.

use crate::graphs;
use crate::support::{Desk, objectives};
use serde_json::Value;

const BOARDS: [(&str, u64); 6] = [
    ("icebreaker", 16),
    ("hx8k-breakout", 16),
    ("tangnano9k", 16),
    ("tangnano20k", 16),
    ("ulx3s-25f", 64),
    ("ulx3s-85f", 128),
];

fn estimate(desk: &Desk, options: &str) -> Value {
    let fit = &desk.json(&format!("info graph {options}"))["fit"];
    let core = fit["cores"].as_array().unwrap().iter().find(|core| core["core"] == "programmable");
    core.unwrap_or_else(|| panic!("{fit}")).clone()
}

#[test]
fn runs_and_samples_are_those_of_the_software_engine_with_the_same_core() {
    let desk = Desk::with("graph", graphs::random(14, 0.5, -500..=500, 1));
    for (units, size) in [
        ("", ""),
        ("--rule metropolis", "--units 40 --replicas 10"),
        ("--hopfield", "--replicas 32"),
        ("--ensemble 6 --weight-bits 11", "--replicas 1"),
    ] {
        // More runs than replicas, across the end of a group.
        let solve =
            format!("solve graph --core programmable --seed 3 --first-run 245 --runs 19 --sweeps 4 {units}");
        let software = desk.json(&format!("{solve} --clamp 2=1"));
        let hardware = desk.json(&format!("{solve} --clamp 2=1 --engine sim {size}"));
        assert_eq!(objectives(&hardware), objectives(&software), "{units}");
        assert_eq!(hardware["assignment"], software["assignment"], "{units}");
        let sample = format!(
            "sample graph --core programmable --seed 3 --temp 300 --samples 5 --burn-in 2 --runs 3 {units}"
        );
        assert_eq!(
            desk.json(&format!("{sample} --engine sim {size}"))["samples"],
            desk.json(&sample)["samples"],
            "{units}"
        );
    }
}

#[test]
fn verilog_that_was_written_for_no_problem_is_clean_and_runs_any_that_fits() {
    let desk = Desk::with("graph", graphs::random(8, 0.6, -127..=127, 2));
    desk.write("large", graphs::torus(5, 5, 1));
    assert_eq!(
        desk.json("verilog --core programmable --units 12 --replicas 3 --out out")["cycles_per_sweep"],
        12
    );
    let script = "cd out && verilator --lint-only -Wall rtl/*.v && iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp bench";
    assert!(desk.shell(script).exits(0).out.contains("PASS"));
    for units in ["--runs 4", "--ensemble 3", "--rule metropolis", "--hopfield --clamp 1=1"] {
        assert_eq!(desk.json(&format!("verify graph --verilog out --sweeps 3 {units}"))["match"], true);
    }
    desk.lehr("verify large --verilog out").fails(1, &["up to 12 units", "has 25", "ulx3s-85f"]);
}

#[test]
#[ignore = "slow"]
fn verilator_gives_the_same_bits_for_every_kind_of_unit() {
    let desk = Desk::with("graph", graphs::extreme_model());
    for units in ["", "--rule metropolis", "--hopfield", "--ensemble 64"] {
        let verify = format!(
            "verify graph --core programmable --replicas 2 --runs 2 --engine verilator --sweeps 6 {units}"
        );
        assert_eq!(desk.json(&verify)["match"], true, "{units}");
    }
}

#[test]
fn planted_faults_are_caught() {
    let desk = Desk::with("graph", graphs::random(12, 0.9, -127..=127, 2));
    for (file, old, new) in [
        ("ring_place", "? ~coupling", "? coupling"),
        ("bypass", "~wide_2_wide", "wide_2_wide"),
        ("decider", "has_flipped ? if_flipped : if_kept", "if_kept"),
        ("row_turner", "has_field ? first : couplings", "couplings"),
        ("ranker", "best = lowest_of", "best = ~lowest_of"),
        ("row_summer", "offset = active_offset", "offset = active_offset + 2"),
    ] {
        desk.json("verilog graph --core programmable --replicas 3 --out out");
        desk.edit(&format!("out/rtl/lehr_{file}.v"), old, new);
        desk.lehr("verify graph --verilog out --sweeps 10 --temp 300 --runs 3 --seed 1").exits(1);
        std::fs::remove_dir_all(desk.path("out")).unwrap();
    }
}

#[test]
fn every_board_has_a_clean_core_of_its_size() {
    let desk = Desk::with("graph", graphs::random(16, 1.0, -127..=127, 1));
    for (board, units) in BOARDS {
        let core = estimate(&desk, &format!("--board {board}"));
        assert_eq!(
            [&core["units"], &core["cycles_per_sweep"], &core["weight_bits"]],
            [units, units, 8],
            "{board}"
        );
        assert!(units == 16 || core["replicas"] == 8, "{core}");
        desk.json(&format!("verilog --core programmable --board {board} --out {board}"));
        desk.shell(&format!("verilator --lint-only -Wall {board}/rtl/*.v")).exits(0);
    }
}

#[test]
fn a_sweep_takes_a_cycle_a_unit() {
    let desk = Desk::with("graph", graphs::random(29, 0.6, -100..=100, 3));
    let [short, long] = [2, 12].map(|sweeps| {
        let solve =
            format!("solve graph --engine sim --core programmable --temp 90:9 --runs 8 --sweeps {sweeps}");
        desk.json(&solve)["cycles"].as_u64().unwrap()
    });
    assert_eq!(long - short, 10 * 32);
}

#[test]
fn what_the_core_does_not_hold_exits_1_with_the_core_that_does() {
    let desk = Desk::with("sparse", graphs::torus(30, 30, 1));
    desk.write("small", graphs::torus(3, 3, 1));
    for command in
        ["solve FILE --engine sim", "verify FILE", "verilog FILE --out out", "build FILE --out out"]
    {
        for (file, causes) in [
            ("sparse", ["up to 64 units, and this problem has 900", "--core array on"]),
            ("small --ensemble 65", ["ensembles of up to 64", "--core spatial on"]),
            ("small --ensemble inf", ["Hopfield-Tank", "--core spatial on"]),
        ] {
            desk.lehr(&format!("{} --core programmable --board ulx3s-25f", command.replace("FILE", file)))
                .fails(1, &causes);
        }
    }
    desk.lehr("verify sparse --core programmable").fails(1, &["up to 512 units", "--core array on"]);
    desk.write("large", graphs::torus(100, 50, 1));
    desk.lehr("verify large --core programmable").fails(1, &["--core array on", "built with --units 5000"]);
    for (options, cause) in
        [("--units 513", "1 to 512"), ("--replicas 33", "1 to 32"), ("--weight-bits 17", "2 to 16")]
    {
        desk.lehr(&format!("verilog --core programmable {options} --out out")).fails(2, &[cause]);
    }
    desk.lehr("build --core programmable --units 256 --board icebreaker --out out")
        .fails(1, &["does not fit"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn an_ensemble_whose_sums_could_overflow_gets_narrower_weights() {
    let desk = Desk::with("graph", graphs::random(40, 1.0, 100..=127, 2));
    let verify = "verify graph --core programmable --board ulx3s-25f --ensemble 64 --sweeps 1";
    desk.lehr(verify).fails(0, &["so they are rounded to"]);
    desk.lehr(&format!("{verify} --weight-bits 8")).fails(1, &["sums of up to", "lower --weight-bits"]);
}

#[test]
fn a_manifest_with_impossible_sizes_is_refused() {
    let desk = Desk::with("graph", graphs::torus(3, 3, 1));
    desk.json("verilog --core programmable --units 12 --out out");
    let mut manifest: Value = serde_json::from_str(&desk.read("out/lehr.json")).unwrap();
    manifest["core"]["programmable"]["capacity"]["replicas"] = 0.into();
    desk.write("out/lehr.json", manifest.to_string());
    desk.lehr("verify graph --verilog out").fails(2, &["sizes"]);
}
