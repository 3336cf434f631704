//! Temperatures, precision, and the plan that each core gets.

use crate::formulas::random_3sat;
use crate::support::{Desk, objectives};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

/// Twenty choices between a gain of 2 and one of 9, whose optimum is -180.
fn either_or(extra: &str) -> String {
    let choice = |first: usize| format!("{first} {first} -2\n{0} {0} -9\n{first} {0} 40\n", first + 1);
    format!("# vartype=BINARY\n{}{extra}", (0..40).step_by(2).map(choice).collect::<String>())
}

fn torus(side: usize, mut weight: impl FnMut() -> f64) -> String {
    let units = side * side;
    let ends = (0..units)
        .flat_map(|unit| [(unit, (unit + side) % units), (unit, unit - unit % side + (unit + 1) % side)]);
    let edges: String =
        ends.map(|(one, other)| format!("{} {} {}\n", one + 1, other + 1, weight())).collect();
    format!("{units} {}\n{edges}", 2 * units)
}

fn mean(result: &Value) -> f64 {
    objectives(result).iter().sum::<f64>() / objectives(result).len() as f64
}

#[test]
fn cooling_goes_on_until_the_smallest_choices_are_made() {
    let desk = Desk::with("model", either_or(""));
    let found = objectives(&desk.json("solve model --runs 32"));
    assert!(found.iter().filter(|&&objective| objective == -180.0).count() >= 30);
}

#[test]
fn weights_widen_where_rounding_would_lose_small_terms() {
    for huge in ["1000000", "3141592.6535897"] {
        let desk = Desk::with("model", either_or(&format!("40 41 {huge}\n")));
        let outcome = desk.lehr("solve model --runs 32 --json").exits(0);
        assert_eq!((&outcome.json()["objective"], outcome.err.as_str()), (&json!(-180.0), ""));
        assert!(desk.json("info model")["weight_bits"].as_u64() > Some(16));
        desk.lehr("solve model --weight-bits 16").fails(0, &["rounding to 16 bits lost"]);
    }
}

#[test]
fn real_weights_keep_16_bits_and_waste_no_sweeps_on_frozen_states() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let desk = Desk::with("glass", torus(20, || (0..3).map(|_| rng.random_range(-1e5..1e5)).sum()));
    assert_eq!(desk.json("info glass")["weight_bits"], 16);
    let [own, tuned] = ["", "--temp 100000:10000"]
        .map(|options| mean(&desk.json(&format!("solve glass --runs 32 {options}"))));
    assert!(own > tuned * 0.997, "{own} and {tuned}");
}

#[test]
fn a_narrow_core_takes_the_widest_weights_that_it_can() {
    let desk = Desk::with("model", "# vartype=SPIN\n0 1 0.31\n1 2 -0.77\n0 2 0.5123457\n");
    let solve = "solve model --sweeps 20 --runs 2 --all --json --core programmable";
    let narrowed =
        desk.lehr(&format!("{solve} --engine sim --board icebreaker")).fails(0, &["rounded to 8"]).json();
    assert_eq!(narrowed["runs"], desk.lehr(&format!("{solve} --weight-bits 8")).json()["runs"]);
    desk.lehr("verilog model --core programmable --board icebreaker --out out").fails(0, &["rounded to 8"]);
    desk.lehr("verify model --verilog out --weight-bits 16").fails(1, &["needs 16", "lower --weight-bits"]);
    desk.write("wide", either_or("40 41 1000000\n"));
    desk.lehr("verify wide --core programmable --sweeps 2").fails(0, &["rounded to 8"]);
}

#[test]
fn clauses_are_native_wherever_they_can_be() {
    let desk = Desk::with("formula", random_3sat(8, 20, false));
    let solve = |options: &str| desk.json(&format!("solve formula --runs 3 --sweeps 6 --all {options}"));
    let native = solve("");
    let pairwise = solve("--encoding pairwise");
    assert_eq!([&native["encoding"], &pairwise["encoding"]], ["native", "pairwise"]);
    assert_eq!(solve("--engine sim")["runs"], native["runs"]);
    assert_eq!(
        solve("--engine sim --core programmable --report page.html")["runs"],
        solve("--core programmable")["runs"]
    );
    assert!(!std::fs::read_to_string(desk.path("page.html")).unwrap().contains("ends in another state"));
    for (options, cause) in [
        ("--ensemble 2", "ensembles of 2"),
        ("--noise shared", "shared noise"),
        ("--engine sim --core programmable", "the programmable core"),
    ] {
        assert_eq!(solve(options)["encoding"], "pairwise");
        desk.lehr(&format!("solve formula --encoding native {options}")).fails(2, &[cause, "--encoding"]);
    }
}

#[test]
fn a_folder_selects_the_encoding_and_the_widths_that_it_was_written_with() {
    let desk = Desk::with("formula", "p cnf 4 2\n1 -2 3 0\nx2 3 4 0\n");
    for options in ["", "--encoding pairwise", "--encoding pairwise --weight-bits 3 --prob-bits 8"] {
        desk.json(&format!("verilog formula --out out {options}"));
        assert_eq!(desk.json("verify formula --verilog out --sweeps 3")["match"], true);
    }
    desk.lehr("verify formula --verilog out --encoding native").fails(2, &["pairwise encoding alone"]);
    desk.lehr("verify formula --verilog out --prob-bits 9").fails(2, &["other options"]);
}
