//! From a graph to a bitstream.

use crate::graphs;
use crate::support::Desk;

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
