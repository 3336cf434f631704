//! The programmable core through the command.

use crate::graphs;
use crate::support::{Desk, Outcome, objectives};
use std::process::Command;

const BOARDS: [&str; 5] = ["icebreaker", "hx8k-breakout", "ulx3s-85f", "ulx3s-25f", "tangnano9k"];

/// A graph of just so many vertices and edges, with weights of up to 100 either way.
fn ring(vertices: usize, edges: usize) -> String {
    let edge = |edge: usize| {
        let from = edge % vertices;
        let to = (edge + 1 + edge / vertices) % vertices;
        format!("{} {} {}\n", from + 1, to + 1, [-100, 1, 37][edge % 3])
    };
    format!("{vertices} {edges}\n{}", (0..edges).map(edge).collect::<String>())
}

#[test]
fn runs_and_samples_are_those_of_the_software_engine() {
    let desk = Desk::with("graph", graphs::random(14, 0.5, -500..=500, 1));
    let core = "--engine sim --core programmable --board hx8k-breakout";
    for units in ["", "--hopfield", "--ensemble 6", "--ensemble inf --weight-bits 8"] {
        // More runs than replicas, and not a multiple of them.
        let solve = format!("solve graph --seed 3 --first-run 5 --runs 19 --sweeps 4 --clamp 2=1 {units}");
        let software = desk.json(&solve);
        let hardware = desk.json(&format!("{solve} {core}"));
        assert_eq!(objectives(&hardware), objectives(&software), "{units}");
        assert_eq!(hardware["assignment"], software["assignment"], "{units}");
        let sample =
            format!("sample graph --seed 3 --temp 300 --samples 5 --burn-in 2 --prob-bits 12 {units}");
        assert_eq!(
            desk.json(&format!("{sample} {core}"))["samples"],
            desk.json(&sample)["samples"],
            "{units}"
        );
    }
}

#[test]
fn verilog_that_was_written_for_no_problem_is_clean_and_runs_any_that_fits() {
    let desk = Desk::with("graph", graphs::random(8, 0.6, -300..=300, 2));
    desk.write("large", ring(300, 300));
    desk.json("verilog --core programmable --prob-bits 8 --out out");
    let shell = |line: &str| Outcome::of(Command::new("sh").args(["-c", line]).current_dir(desk.path("out")));
    shell("verilator --lint-only -Wall rtl/*.v").exits(0);
    assert!(shell("iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp bench").exits(0).out.contains("PASS"));
    for units in ["--runs 3", "--ensemble 3", "--ensemble inf", "--hopfield"] {
        assert_eq!(desk.json(&format!("verify graph --verilog out --sweeps 3 {units}"))["match"], true);
    }
    desk.lehr("verify large --verilog out").fails(1, &["up to 256 units", "has 300", "ulx3s-85f"]);
    desk.lehr("verify graph --verilog out --prob-bits 12").fails(1, &["built with --prob-bits 8"]);
}

#[test]
fn the_verilog_of_every_board_is_clean() {
    let desk = Desk::new();
    for board in BOARDS {
        desk.json(&format!("verilog --core programmable --board {board} --out {board}"));
        let lint = ["-c", "verilator --lint-only -Wall rtl/*.v"];
        Outcome::of(Command::new("sh").args(lint).current_dir(desk.path(board))).exits(0);
    }
}

#[test]
fn every_board_holds_256_units_and_2000_links() {
    let desk = Desk::with("graph", ring(256, 2000));
    for board in BOARDS {
        let fit = &desk.json(&format!("info graph --board {board}"))["fit"];
        assert!(fit["cores"].as_array().unwrap().iter().any(|core| core["core"] == "programmable"), "{fit}");
    }
}

#[test]
fn info_foretells_the_cycles_of_a_sweep() {
    let desk = Desk::with("graph", graphs::random(30, 0.6, -1..=1, 3));
    let fit = &desk.json("info graph --board tangnano9k")["fit"];
    let core = fit["cores"].as_array().unwrap().iter().find(|core| core["core"] == "programmable").unwrap();
    let [short, long] = [2, 12].map(|sweeps| {
        let options = format!("--temp 1 --sweeps {sweeps} --runs {}", core["replicas"]);
        let solved =
            desk.json(&format!("solve graph --engine sim --core programmable --board tangnano9k {options}"));
        solved["cycles"].as_u64().unwrap()
    });
    assert_eq!((long - short) / 10, core["cycles_per_sweep"].as_u64().unwrap());
}

#[test]
fn a_problem_that_is_too_large_exits_1_with_the_limit_and_what_would_fit() {
    let desk = Desk::with("dense", ring(256, 2049));
    desk.write("huge", ring(20_000, 20_000));
    let core = "--core programmable --board hx8k-breakout";
    for command in
        ["solve dense --engine sim", "verify dense", "verilog dense --out out", "build dense --out out"]
    {
        desk.lehr(&format!("{command} {core}")).fails(1, &["up to 2048 links", "has 2049", "icebreaker"]);
    }
    assert!(!desk.path("out").exists());
    desk.lehr("info huge --board ulx3s-85f").fails(1, &["no core", "ulx3s-85f"]);
    desk.lehr("solve huge --engine sim --core programmable")
        .fails(1, &["16384 units", "No core on a built-in board"]);
}

#[test]
fn a_manifest_with_impossible_sizes_is_refused() {
    let desk = Desk::with("graph", graphs::torus(3, 3, 1));
    desk.json("verilog --core programmable --out out");
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&std::fs::read(desk.path("out/lehr.json")).unwrap()).unwrap();
    manifest["core"]["programmable"]["capacity"]["pages"] = 0.into();
    desk.write("out/lehr.json", manifest.to_string());
    desk.lehr("verify graph --verilog out").fails(2, &["sizes"]);
}
