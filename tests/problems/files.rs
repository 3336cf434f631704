//! `convert`, `info`, and files past the limits.

use crate::models::TORUS;
use crate::support::{Desk, Outcome, objectives};
use serde_json::json;
use std::process::Command;

#[test]
fn a_converted_problem_anneals_to_the_same_bits() {
    let desk = Desk::with("torus", TORUS);
    let solve = |file: &str| desk.json(&format!("solve {file} --runs 4 --sweeps 20 --seed 1"));
    let original = solve("torus");
    for (file, sign) in [
        ("a.mtx", 1.0),
        ("a.orlib", 1.0),
        ("a.sparse", -1.0),
        ("a.qubo", -1.0),
        ("a.coo", -1.0),
        ("a.json", -1.0),
    ] {
        let notes = desk.lehr(&format!("convert torus {file}")).exits(0).err;
        assert_eq!(notes.contains("changes sign"), sign < 0.0);
        let copy = solve(file);
        assert_eq!(copy["assignment"], original["assignment"], "{file}");
        assert_eq!(
            objectives(&copy).iter().map(|value| sign * value).collect::<Vec<_>>(),
            objectives(&original)
        );
    }
    desk.write("edge", "2 1\n2 1 0.5\n");
    assert_eq!(
        desk.lehr("convert edge --to qubo --minimize").exits(0).out,
        "p qubo 0 2 2 1\n0 0 0.5\n1 1 0.5\n0 1 -1\n"
    );
    desk.lehr("convert edge").fails(2, &["--to"]);
    desk.lehr("convert edge b.cnf").fails(2, &["a cut converts to"]);
    desk.lehr("convert edge ./edge --to coo").fails(2, &["being read"]);
    assert!(!desk.path("b.cnf").exists() && desk.json("solve edge")["objective"] == 0.5);
}

#[test]
fn info_describes_the_net_and_its_default_schedule() {
    let desk = Desk::with("torus", TORUS);
    let info = desk.json("info torus");
    let facts = ["units", "links", "max_degree", "colours", "weight_bits"].map(|key| info[key].clone());
    assert_eq!(json!(facts), json!([64, 128, 4, 2, 2]));
    assert_eq!(info["temp"], desk.json("solve torus")["temp"]);
    assert!(desk.lehr("info torus").exits(0).out.contains("64 units, 128 links"));
}

#[test]
fn a_header_is_not_trusted_with_memory() {
    for (text, options, cause) in [
        ("4000000000 1\n1 2 1\n", "", "more than the limit"),
        ("4000000 50000000\n1 2 1\n", "", "ends here"),
        ("p cnf 4000000000 1\n1 0\n", "", "more than the limit"),
        ("p edge 4000000000 1\ne 1 2\n", "--colors 2", "more than the limit"),
        ("p edge 2 1\ne 1 2\n", "--colors 1000000", "more than the limit"),
        ("# vartype=SPIN\n0 4000000000 1\n", "", "out of range"),
    ] {
        let desk = Desk::with("huge", text);
        let mut capped = Command::new("bash");
        let script = format!("ulimit -v 300000; exec \"$0\" solve huge {options}");
        capped.args(["-c", &script, env!("CARGO_BIN_EXE_lehr")]).current_dir(desk.path(""));
        Outcome::of(&mut capped).fails(2, &["huge, line", cause]);
    }
}
