//! The written Verilog is lint-clean, readable and self-checking.

use crate::graphs::{self, ONE_VERTEX, UNIT_KINDS};
use crate::support::Desk;

fn graphs() -> [String; 4] {
    [
        graphs::torus(6, 6, 1),
        graphs::random(20, 0.4, 1..=1, 2),
        graphs::random(14, 0.6, -100..=100, 3),
        ONE_VERTEX.into(),
    ]
}

#[test]
fn every_form_is_lint_clean_and_passes_its_test_bench() {
    for graph in graphs() {
        let desk = Desk::with("graph", graph);
        for options in UNIT_KINDS.into_iter().chain(["--prob-bits 6", "--prob-bits 16 --board ulx3s-85f"]) {
            desk.json(&format!("verilog graph --out out --sweeps 6 {options}"));
            assert_eq!(desk.shell("verilator --lint-only -Wall out/rtl/*.v").exits(0).err, "", "{options}");
            let bench = desk.shell("iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v && vvp bench").exits(0);
            assert_eq!(bench.out.trim(), "PASS", "{options}");
        }
    }
}

#[test]
fn it_has_no_waivers_and_a_space_on_each_side_of_an_operator() {
    let desk = Desk::with("graph", graphs::random(14, 0.6, -100..=100, 3));
    desk.json("verilog graph --out out --ensemble 5 --board ulx3s-85f");
    let files = desk.files("out/rtl");
    assert!(files["lehr_lfsr.v"].contains("module lehr_lfsr ("));
    for (name, text) in &files {
        assert!(!text.contains("verilator") && !text.contains("unused"), "{name}");
        for line in
            text.lines().filter(|line| !line.trim_start().starts_with(['/', '`']) && !line.contains("(*"))
        {
            let is_operator = |c| "+-*^&|<>=?".contains(c);
            // `!=` is an operator of its own, and `|` before an operand is a reduction.
            let code = line.split("//").next().unwrap();
            let cramped = code.split(' ').find(|word| {
                let word = word.trim_start_matches(['(', '{', '!', '~']).trim_start_matches(['|', '&', '^']);
                word.contains(is_operator) && !word.chars().all(is_operator)
            });
            assert_eq!(cramped, None, "{name}: {line}");
        }
    }
}

#[test]
fn the_core_does_not_depend_on_seed_schedule_or_sweeps() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    desk.json("verilog graph --out a");
    desk.json("verilog graph --out b");
    desk.json("verilog graph --out c --seed 9 --sweeps 7 --temp 3:1");
    assert_eq!(desk.read("a/lehr.json"), desk.read("b/lehr.json"));
    assert_eq!(desk.files("a/rtl"), desk.files("c/rtl"));
    assert_ne!(desk.files("a/tb"), desk.files("c/tb"));
}
