//! The answers to quadratic models, against enumeration.

use crate::models::{Model, read};
use crate::support::Desk;
use serde_json::json;

#[test]
fn objectives_are_the_files_own_and_the_optimum_is_found_at_any_scale() {
    for seed in 0..12 {
        let (flag, sign) = if seed % 3 == 0 { ("--maximize", -1.0) } else { ("", 1.0) };
        for scale in [1.0, 1e-9, 1e9] {
            let model = Model::random(seed, 12, seed % 2 == 0).scaled(scale);
            let result = Desk::with("model", model.bqm())
                .json(&format!("solve model {flag} --runs 32 --all --seed 1"));
            assert_eq!(
                read::<Vec<f64>>(&result["assignment"]),
                model.best(sign, |_| true),
                "{seed} at {scale}"
            );
            for run in result["runs"].as_array().unwrap().iter().chain([&result]) {
                let error = read::<f64>(&run["objective"]) - model.value(&read::<Vec<_>>(&run["assignment"]));
                assert!(error.abs() < 1e-12 * scale, "{run}");
            }
        }
    }
}

#[test]
fn degenerate_models_have_the_right_optimum_on_every_kind_of_engine() {
    for (text, objective, variables) in [
        ("# vartype=SPIN\n0 0 2", -2.0, 1),
        ("p qubo 0 1 1 0\n0 0 -3", -3.0, 1),
        ("1 0", 0.0, 1),
        ("# vartype=BINARY\n0 0 -1\n1 1 2\n2 2 -0.5", -1.5, 3),
        ("# vartype=SPIN\n0 0 1e9\n1 1 -1\n2 2 1\n3 3 -1\n4 4 1\n5 5 0.5", -1e9 - 4.5, 6),
        ("# vartype=SPIN\n0 0 0\n0 1 0\n1 2 0", 0.0, 3),
        ("# vartype=BINARY\n0 0 2\n1 1 2\n0 1 -3\n1 0 -3", -2.0, 2),
        ("# vartype=SPIN\n0 1 1\n1 0 -1\n0 0 1\n1 1 1", -2.0, 2),
        ("# vartype=SPIN\n0 1 1\n1 2 1e-40\n2 3 -1\n0 0 1", -3.0, 4),
        ("p qubo 0 9 1 1\n4 4 1\n4 6 -3", -2.0, 9),
        ("# vartype=BINARY\n7 3 -1", -1.0, 8),
    ] {
        for engine in ["software", "sim"] {
            let result = Desk::with("model", text)
                .json(&format!("solve model --engine {engine} --runs 3 --sweeps 200 --seed 1"));
            assert_eq!(result["objective"], objective, "{text:?} in {engine}");
            assert_eq!(read::<Vec<i32>>(&result["assignment"]).len(), variables, "{text:?}");
        }
    }
    let empty = Model { spins: true, linear: Vec::new(), pairs: Vec::new(), offset: 1.5 };
    let result = Desk::with("model", empty.bqm()).json("solve model --runs 40");
    assert_eq!((&result["objective"], &result["assignment"]), (&json!(1.5), &json!([])));
}

#[test]
fn couplings_that_rounding_loses_are_counted() {
    let desk = Desk::with("model", "# vartype=SPIN\n0 1 1000\n1 2 1\n2 3 -2\n3 4 1e-40\n");
    desk.lehr("solve model").fails(0, &["lost 1 coupling", "tiny beside the largest"]);
    desk.lehr("solve model --weight-bits 6").fails(0, &["lost 3 couplings", "more --weight-bits"]);
    let info = desk.json("info model --weight-bits 6");
    assert_eq!(
        [&info["lost_couplings"], &info["links"], &info["quantisation_error"]],
        [&json!(3), &json!(1), &json!(0.002)]
    );
    assert_eq!(Desk::with("exact", "2 1\n1 2 0.1").lehr("solve exact").exits(0).err, "");
}
