//! Native clauses, weighted MaxSAT and XOR lines, as users meet them.

use crate::support::{Desk, objectives};
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

/// Random clauses of three literals. If `planted`, each holds when just the odd variables are 1.
pub fn random_3sat(variables: usize, clauses: usize, planted: bool) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut lines = Vec::new();
    while lines.len() < clauses {
        let chosen = sample(&mut rng, variables, 3).into_iter();
        let literals: Vec<_> =
            chosen.map(|variable| (variable as i32 + 1) * if rng.random() { 1 } else { -1 }).collect();
        if !planted || literals.iter().any(|literal| (literal % 2 != 0) == (*literal > 0)) {
            lines.push(format!("{} {} {} 0\n", literals[0], literals[1], literals[2]));
        }
    }
    format!("p cnf {variables} {clauses}\n{}", lines.concat())
}

#[test]
fn native_clauses_satisfy_what_helper_units_do_not() {
    let desk = Desk::with("planted", random_3sat(250, 1065, true));
    let native = desk.json("solve planted --runs 32");
    assert_eq!(
        [&native["encoding"], &native["units"], &native["objective"]],
        [&json!("native"), &json!(250), &json!(0.0)]
    );
    desk.write("crowded", random_3sat(200, 1400, false));
    let [native, pairwise] = ["", "--encoding pairwise"]
        .map(|options| objectives(&desk.json(&format!("solve crowded --runs 32 {options}"))));
    assert!(native.iter().sum::<f64>() < 0.9 * pairwise.iter().sum::<f64>(), "{native:?} and {pairwise:?}");
}

#[test]
fn both_dialects_of_weighted_maxsat_give_the_weight_of_the_unsatisfied_soft_clauses() {
    for (text, options, objective) in [
        ("c old\np wcnf 2 3 10\n10 1 2 0\n3 -1 0\n1 -2 0\n", "", 1.0),
        ("A title\nc new\nh 1 2 0\n3 -1 0\n1 -2 0\n", "", 1.0),
        ("p wcnf 2 3 4\n5 1\n2 0 3 -1 0\n0.5 -2", "", 0.5),
        ("p wcnf 2 3\n2 1 2 0\n3 -1 0\n4 -2 0\n", "", 2.0),
        ("2 1 2 0\n3 -1 0\n4 -2 0\n7 0\n0 1 0\n", "--format wcnf", 9.0),
        (
            "p wcnf 1 2 9223372036854775807\n9223372036854775806 1 0\n9223372036854775807 -1 0\n",
            "",
            2f64.powi(63),
        ),
    ] {
        let result = Desk::with("formula", text).json(&format!("solve formula --runs 8 {options}"));
        assert_eq!(
            [&result["format"], &result["objective"], &result["valid"]],
            [&json!("wcnf"), &json!(objective), &json!(true)],
            "{text}"
        );
    }
}

#[test]
fn a_run_that_breaks_a_hard_clause_is_neither_the_best_nor_at_the_target() {
    let desk = Desk::with("formula", "h 1 2 3 0\n1 -1 0\n1 -2 0\n1 -3 0\n");
    let hot = "solve formula --runs 200 --temp 100 --sweeps 1 --penalty 4";
    for options in ["", "--target 0"] {
        let result = desk.json(&format!("{hot} {options}"));
        assert!(objectives(&result).len() == 200 && objectives(&result).contains(&0.0));
        assert_eq!([&result["objective"], &result["valid"]], [&json!(1.0), &json!(true)]);
    }
    assert_eq!(Desk::with("formula", "h 1 0\nh -1 0\n").json("solve formula")["valid"], false);
}

#[test]
fn xor_lines_hold_when_an_odd_number_of_their_literals_do() {
    for clauses in [2, 5] {
        let text = format!("p cnf 4 {clauses}\n1 0\nx1 -2 3 0\nX 2 3 4 0\n-2 0\nx-1 -3 4 -2 0\n");
        let result = Desk::with("formula", text).json("solve formula --runs 8");
        assert_eq!([&result["objective"], &result["assignment"]], [&json!(0.0), &json!([1, 0, 1, 0])]);
    }
}

#[test]
fn faults_are_named_by_their_line() {
    for (text, phrases) in [
        ("p wcnf 2 1 5\n1 3 0\n", ["line 2", "literal 3 is out of range"]),
        ("p wcnf 2 1 -5\n1 2 0\n", ["line 1", "a hard clause is 0 or more"]),
        ("p wcnf 2 2 5\n1 2 0\n", ["line 2", "1 of the 2 clauses"]),
        ("p wcnf 2\n1 2 0\n", ["line 1", "expected `p wcnf"]),
        ("p wcnf 4000000000 1 5\n1 2 0\n", ["line 1", "more than the limit"]),
        ("p wcnf 2 4000000000 5\n1 2 0\n", ["line 1", "more than the limit"]),
        ("h 1 0\n1 4000000000 0\n", ["line 2", "1 to 4000000"]),
        ("h 1 0\n1 2\n3 -1 0\n", ["line 2", "ends with 0"]),
        ("p cnf 2 1\nx1 2\n", ["line 2", "an XOR takes one line"]),
        ("p cnf 2 1\nx3 2 0\n", ["line 2", "literal 3 is out of range"]),
    ] {
        Desk::with("formula", text).lehr("solve formula").fails(2, &phrases);
    }
}
