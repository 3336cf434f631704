//! From a graph to a bitstream.

use crate::graphs;
use crate::support::{Desk, Outcome};
use std::process::Command;

#[test]
fn a_small_torus_builds_and_what_was_built_matches_through_its_uart() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    let built = desk.json("build graph --board ulx3s-85f --out out");
    let figure = |key: &str| built[key].as_f64().unwrap();
    assert!(built["timing_met"] == true && figure("fmax_mhz") >= figure("clock_mhz"));
    assert_eq!(figure("cycles_per_sweep"), 2.0);
    assert!((figure("probes_per_ns") - 16.0 / 2.0 * figure("clock_mhz") / 1e3).abs() < 1e-9);
    let bitstream = std::fs::read(desk.path(built["bitstream"].as_str().unwrap())).unwrap();
    assert!(bitstream.windows(9).any(|part| part == b"LFE5U-85F"));
    assert_eq!(desk.json("verify graph --verilog out --uart --engine verilator --sweeps 10")["match"], true);
}

#[test]
#[ignore = "slow"]
fn missed_timing_exits_1_with_the_figures() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    let outcome = desk.lehr("build graph --hopfield --board ulx3s-25f --out out --clock 400 --json");
    let built = outcome.fails(1, &["timing is missed", "400.0"]).json();
    assert!(built["timing_met"] == false && built["bitstream"].is_null());
    assert!(built["fmax_mhz"].as_f64().unwrap() < 400.0);
}

#[test]
fn a_design_that_cannot_fit_is_refused_before_synthesis() {
    let desk = Desk::with("graph", graphs::torus(100, 100, 1));
    desk.lehr("build graph --board ulx3s-85f --out out").fails(1, &["does not fit", "260000", "83640"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn only_a_crowded_ice40_keeps_random_words_in_block_ram() {
    let desk = Desk::with("large", graphs::torus(10, 10, 1));
    desk.write("small", graphs::torus(4, 4, 1));
    for (graph, board, spooled) in
        [("small", "icebreaker", false), ("large", "ulx3s-25f", false), ("large", "icebreaker", true)]
    {
        desk.json(&format!("verilog {graph} --prob-bits 8 --board {board} --out out"));
        assert_eq!(desk.path("out/rtl/lehr_lfsr_ram.v").exists(), spooled, "{graph} on {board}");
    }
    desk.shell("verilator --lint-only -Wall out/rtl/*.v").exits(0);
    assert_eq!(desk.json("verify large --verilog out --engine icarus --sweeps 10")["match"], true);
}

#[test]
fn only_a_large_fabric_gets_the_electrostatic_placer() {
    let desk = Desk::with("large", graphs::torus(26, 26, 1));
    desk.write("small", graphs::torus(4, 4, 1));
    for (graph, large) in [("small", false), ("large", true)] {
        desk.json(&format!("verilog {graph} --board ulx3s-85f --out out"));
        let makefile = std::fs::read_to_string(desk.path("out/Makefile")).unwrap();
        assert_eq!(makefile.contains("--placer static"), large, "{graph}");
    }
}

/// Quotes, spaces, the end of a comment, and expansions of make and of a shell.
const AWKWARD: &str = "Ada's \"new\" $(touch ran) `touch ran` */ #1";

#[test]
fn a_gowin_board_is_built_and_loaded_whatever_the_files_are_called() {
    let [graph, out, loader, scratch] =
        ["graph", "out", "loader", "tmp"].map(|name| format!("{AWKWARD}/{name}"));
    let desk = Desk::with(&graph, graphs::ONE_VERTEX);
    desk.write(&format!("{scratch}/empty"), "");
    desk.write(&loader, "#!/bin/sh\necho \"$@\" >> loaded\ntest -s \"$4\"\n");
    let run = |command: &mut Command| {
        command.env("LEHR_OPENFPGALOADER", desk.path(&loader)).env("TMPDIR", desk.path(&scratch));
        command.env("LEHR_DEVICES", "none");
        Outcome::of(command.current_dir(desk.path(""))).exits(0)
    };
    run(Command::new("chmod").args(["+x", &loader]));

    let mut build = desk.command("build --hopfield --board tangnano9k --clock 27 --flash --json");
    let built = run(build.args([&graph, "--out", &out])).json();
    assert_eq!((&built["timing_met"], &built["loaded"]), (&true.into(), &"flash".into()));
    assert_eq!(built["bitstream"], format!("{out}/build/lehr_board.fs"));
    run(Command::new("make").args(["-C", &out, "program"]));
    assert_eq!(
        desk.read(&format!("{out}/loaded")),
        "-b tangnano9k --write-flash build/lehr_board.fs\n-b tangnano9k --write-sram build/lehr_board.fs\n"
    );
    assert_eq!(
        desk.shell("find . -name ran; grep -rl Ada ./*/*/out/{Makefile,board,rtl,tb} || true").exits(0).out,
        ""
    );
}

#[test]
fn boards_lists_all_and_checks_the_file_of_another() {
    let file = include_str!("../../constraints/boards/icebreaker.toml");
    let desk = Desk::with("mine.toml", file.replace("\"icebreaker\"", "\"mine\""));
    let boards = desk.json("boards");
    let names: Vec<_> = boards["boards"].as_array().unwrap().iter().map(|board| &board["name"]).collect();
    assert_eq!(names[..5], ["icebreaker", "hx8k-breakout", "ulx3s-85f", "ulx3s-25f", "tangnano9k"]);
    assert_eq!(names.len(), 13);
    assert!(desk.lehr("boards mine.toml").exits(0).out.contains("mine   iCE40   iCE40UP5K"));
    desk.edit("mine.toml", "UP5K", "UP9K");
    desk.lehr("boards mine.toml").fails(2, &["mine.toml", "not an iCE40 device"]);
}

#[test]
fn a_bad_board_file_or_baud_rate_is_refused_before_any_tool_is_looked_for() {
    let file = include_str!("../../constraints/boards/icebreaker.toml");
    for (old, new, options, field) in [
        ("\"9\"", "\"06\"", "", "`pins.rx` and `pins.tx`"),
        ("12.0", "3.0", "", "`oscillator_mhz`"),
        ("12000000", "10", "", "`fastest_baud`"),
        ("12000000", "115200", "--baud 1000000", "`fastest_baud`"),
        ("\"icebreaker\"", "\"a; b\"", "", "`name`"),
    ] {
        let desk = Desk::with("mine.toml", file.replace(old, new));
        let mut build = desk.command(&format!("build --core array --board mine.toml --out out {options}"));
        Outcome::of(build.env("LEHR_YOSYS", "./absent")).fails(2, &[field]);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_slow_bridge_sets_the_baud_rate_of_every_core() {
    let file = include_str!("../../constraints/boards/icebreaker.toml");
    let desk = Desk::with("mine.toml", file.replace("12000000", "115200"));
    for core in ["array", "programmable"] {
        desk.json(&format!("verilog --core {core} --board mine.toml --out out"));
        assert!(desk.read("out/lehr.json").contains("\"baud\":115200"), "{core}");
    }
}

#[test]
fn the_file_of_a_board_is_checked_against_its_chip() {
    let file = include_str!("../../constraints/boards/icebreaker.toml");
    for (old, new, cause) in [
        ("luts = 5280", "luts = 52800", "`luts`: the iCE40UP5K has 5280"),
        ("block_rams = 30", "block_rams = 32", "`block_rams`"),
        ("SG48", "CT256", "`package`"),
        ("site = \"6\"", "site = \"66\"", "66"),
        ("ice40_generic", "ice40_genric", "`loader`"),
    ] {
        Desk::with("mine.toml", file.replace(old, new))
            .lehr("boards mine.toml")
            .fails(2, &["mine.toml", cause]);
    }
}
