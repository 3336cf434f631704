//! `convert --encoding pairwise`: any problem as a QUBO.

use crate::support::Desk;
use serde_json::{Value, json};

const MODEL: &str = "max\n 3 a + 2 n + [ 2 a * n ] / 2 + 5\nst\n 2 a + n <= 3\n a + b >= 1\n\
                     bounds\n -1 <= n <= 2\nbin\n a b\ngen\n n\nend";

fn through_qubo(name: &str, text: &str, options: &str, format: &str) -> Value {
    let desk = Desk::with(name, text);
    desk.lehr(&format!("convert {name} out.{format} --encoding pairwise {options}")).exits(0);
    desk.json(&format!("solve out.{format} --runs 256"))
}

#[test]
fn the_qubo_has_the_optimum_of_the_problem() {
    for (name, text, options, optimum) in [
        ("a.lp", MODEL, "", -11.0),
        ("a.opb", "min: +2 a +3 b +4 c;\n+1 a +1 b >= 1;\n+1 b +1 c >= 1;\n", "", 3.0),
        ("a.opb", "min: -5 ~a ~b ~c +1 d;\n+1 a d +1 ~b d >= 1;\n", "", -4.0),
        ("a.wcnf", "h 1 2 3 4 0\n2 -1 0\n3 -2 0\n4 -3 0\n5 -4 0\n-1 2 3 4 0\n", "", 1.0),
        ("a.cnf", "p cnf 3 4\nx1 2 3 0\n-1 0\n-2 0\n-3 0\n", "", 1.0),
        ("a.col", "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n", "--colors 2", 1.0),
        ("a.clq", "p edge 4 4\ne 1 2\ne 2 3\ne 1 3\ne 3 4\n", "", -3.0),
        ("a.tsp", "0 0\n3 4\n0 4\n3 0\n", "", 14.0),
        ("a.qap", "2\n0 5\n1 0\n0 2\n3 0\n", "", 13.0),
        ("a.txt", "3 2\n1 2 1\n2 3 4\n", "", -5.0),
    ] {
        for format in ["bqm", "qubo", "coo"] {
            let found = through_qubo(name, text, options, format)["objective"].as_f64().unwrap();
            assert!((found - optimum).abs() < 1e-9, "{found} for {text} as {format}");
        }
    }
}

#[test]
fn names_lead_back_to_the_variables() {
    let result = through_qubo("a.lp", MODEL, "", "bqm");
    let names = ["a", "n[bit 0, worth 1, from -1]", "n[bit 1, worth 2, from -1]", "b", "helper 0"];
    assert_eq!(result["variables"].as_array().unwrap()[..5], names);
    assert_eq!(result["assignment"].as_array().unwrap()[..3], [1, 0, 1]);

    let desk = Desk::with("a.col", "p edge 2 1\ne 1 2\n");
    let written = desk.json("convert a.col --colors 2 --to qubo --encoding pairwise");
    assert_eq!(desk.json("convert a.col --colors 2 --encoding pairwise"), written);
    assert_eq!(written["variables"], json!(["1=0", "1=1", "2=0", "2=1"]));
    assert!(written["text"].as_str().unwrap().ends_with("c variable 3 is 2=1\n"));
    desk.lehr("convert a.col --colors 2 --to qubo").fails(2, &["--encoding pairwise"]);
}
