//! `--unit`.

use super::{BENCH, desk, with_tools};
use crate::support::Desk;

#[test]
fn a_unit_is_lint_clean_and_passes_its_test_bench() {
    let desk = desk();
    for options in
        ["", "--ensemble 2 --weight-bits 2 --prob-bits 6", "--ensemble 100 --prob-bits 16", "graph"]
    {
        assert_eq!(desk.json(&format!("verilog --unit --name one --out out {options}"))["top"], "one_unit");
        let outcome =
            desk.shell(&format!("cd out && verilator --lint-only -Wall rtl/*.v && {BENCH}")).exits(0);
        assert_eq!((outcome.out.as_str(), outcome.err.as_str()), ("PASS\n", ""), "{options}");
    }
    // The gaps of this torus run from -4 to 4.
    assert!(desk.read("out/rtl/one_unit.v").contains("input  wire [3:0] gap"));
    assert!(
        with_tools(&desk, "fusesoc --cores-root out run --target sim one").exits(0).out.contains("\nPASS\n")
    );
    desk.edit("out/rtl/one_unit.v", "assign level = total", "assign level = !total");
    assert!(desk.shell(&format!("cd out && {BENCH}")).exits(1).out.contains("FAIL"));
}

#[test]
fn what_a_unit_cannot_be_is_refused() {
    let desk = Desk::new();
    for (options, cause) in [
        ("--hopfield", "Boltzmann and ensemble"),
        ("--ensemble inf", "Boltzmann and ensemble"),
        ("--ensemble 0", "constituents"),
        ("--weight-bits 1", "2 to 32"),
        ("--bus wishbone", "--bus"),
        ("--seed 3", "--seed"),
    ] {
        desk.lehr(&format!("verilog --unit --out out {options}")).fails(2, &[cause]);
    }
}

#[test]
fn a_unit_and_a_core_replace_each_other_in_a_folder() {
    let desk = desk();
    desk.json("verilog graph --out out");
    desk.json("verilog --unit --out out");
    assert!(!desk.path("out/rtl/lehr_core.v").exists());
    desk.lehr("verify graph --verilog out").fails(2, &["no core"]);
    desk.json("verilog graph --out out");
    assert!(!desk.path("out/rtl/lehr_unit.v").exists());
}
