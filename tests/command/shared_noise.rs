//! `--noise shared` in software.

use crate::graphs;
use crate::support::{Desk, objectives};

const SOLVE: &str = "solve problem --noise shared --sweeps 5 --seed 1";

#[test]
fn a_run_depends_on_its_number_alone() {
    let desk = Desk::with("problem", graphs::random(30, 0.3, -100..=100, 1));
    let runs = |options: &str| objectives(&desk.json(&format!("{SOLVE} {options}")));
    let all = runs("--runs 1500 --threads 1");
    assert_eq!(runs("--runs 1500 --threads 3"), all);
    assert_eq!(runs("--first-run 200 --runs 1100 --threads 2"), all[200..1300]);
    assert_eq!(runs("--first-run 777"), all[777..778]);
    let best = all.iter().copied().fold(f64::MIN, f64::max);
    let first_hit = all.iter().position(|&cut| cut == best).unwrap();
    assert_eq!(runs(&format!("--runs 1500 --target {best}")), all[..=first_hit]);
}

/// With `--all`, each state is decoded and scored by itself.
#[test]
fn objectives_of_a_whole_batch_are_those_of_the_file() {
    let model = "0 0 -0.3\n1 1 2.51\n0 1 4e-3\n1 2 -7.7\n2 2 1e-9\n2 3 0.1\n0 3 1.3\n0 1 0.7\n";
    for (problem, options) in [
        (graphs::random(12, 0.5, -100..=100, 1), ""),
        (graphs::random(12, 0.5, -100..=100, 1), "--weight-bits 4 --minimize"),
        ("4 5\n1 2 0.1\n2 3 0.2\n1 3 0.7\n3 4 -1e-7\n2 2 5\n".into(), "--format maxcut"),
        (model.into(), "--format coo --vartype binary"),
        (model.into(), "--format coo --vartype spin --maximize"),
    ] {
        let desk = Desk::with("problem", problem);
        let solve = |all| desk.json(&format!("{SOLVE} --first-run 70 --runs 600 --temp 90 {options} {all}"));
        let together = solve("");
        let alone = solve("--all");
        assert_eq!(objectives(&together), objectives(&alone), "{options}");
        assert_eq!(together["assignment"], alone["assignment"], "{options}");
    }
}

#[test]
fn sampling_refuses_it_and_says_why() {
    let desk = Desk::with("problem", graphs::torus(4, 4, 1));
    desk.lehr("sample problem --temp 1 --samples 3 --noise shared").fails(2, &["not independent"]);
}

#[test]
fn the_time_to_a_target_is_counted_by_groups() {
    let desk = Desk::with("problem", graphs::torus(4, 4, 1));
    let row = &desk.json("bench problem --noise shared --runs 1024 --sweeps 100")["results"][0];
    // Every group hits, so one of the four is enough.
    assert_eq!(4.0 * row["seconds_to_target"].as_f64().unwrap(), row["seconds"]);
}
