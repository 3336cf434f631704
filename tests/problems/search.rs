//! A time limit with no other option, tabu search, and making the best run again.

use crate::models::{TORUS, read};
use crate::support::Desk;
use serde_json::Value;
use std::collections::BTreeSet;

/// Nine jobs for nine workers, as a QUBO whose penalties dwarf its costs, and its lowest value.
fn assignment() -> (String, f64) {
    const SIZE: usize = 9;
    const PENALTY: usize = 1000;
    let cost = |job: usize, worker: usize| (job * 7 + worker * 13 + job * worker * worker * 5) % 29;
    let mut text = String::from("# vartype=BINARY\n");
    for i in 0..SIZE * SIZE {
        text += &format!("{i} {i} {}\n", cost(i / SIZE, i % SIZE) as f64 - 2.0 * PENALTY as f64);
        for j in (i + 1..SIZE * SIZE).filter(|j| i / SIZE == j / SIZE || i % SIZE == j % SIZE) {
            text += &format!("{i} {j} {}\n", 2 * PENALTY);
        }
    }
    // The cheapest way to give the first jobs to each set of workers.
    let mut cheapest = vec![0; 1 << SIZE];
    for workers in 1..cheapest.len() {
        let last =
            |worker: usize| cheapest[workers ^ 1 << worker] + cost(workers.count_ones() as usize - 1, worker);
        cheapest[workers] = (0..SIZE).filter(|worker| workers >> worker & 1 == 1).map(last).min().unwrap();
    }
    (text, cheapest[(1 << SIZE) - 1] as f64 - (2 * SIZE * PENALTY) as f64)
}

#[track_caller]
fn assert_replays(desk: &Desk, file: &str, options: &str) -> Value {
    let found = desk.json(&format!("solve {file} {options}"));
    let replay = read::<Vec<String>>(&found["replay"]).join(" ");
    let again = desk.json(&format!("solve {file} {replay}"));
    assert_eq!(again["runs"].as_array().unwrap().len(), 1, "{replay}");
    for key in ["objective", "assignment", "noise", "encoding"] {
        assert_eq!(again[key], found[key], "{key} of {options}, replayed as {replay}");
    }
    found
}

#[test]
fn the_replay_makes_the_best_run_again() {
    let desk = Desk::with("torus", TORUS);
    desk.write("temperatures", "3\n2\n1.5\n");
    desk.write("start.json", desk.json("solve torus --sweeps 1").to_string());
    for options in [
        "--runs 40 --sweeps 3 --minimize",
        "--runs 300 --sweeps 3 --noise shared --first-run 200 --temp 3:1.1 --schedule linear",
        "--runs 9 --sweeps 3 --ensemble 5 --prob-bits 8 --order random --clamp 1=1,2=1 --clamp 5=0",
        "--runs 9 --schedule temperatures --start start.json",
        "--runs 9 --sweeps 3 --ensemble inf --engine sim --core programmable",
        "--runs 9 --hopfield",
        "--runs 3 --sweeps 1 --tabu",
        "",
        "--tabu",
        "--order random --noise shared",
        "--ensemble 4 --temp 3:1",
        "--time-limit 0.2 --clamp 1=1,2=1",
    ] {
        assert_replays(&desk, "torus", options);
    }
}

#[test]
fn a_search_crosses_penalties_and_ends_at_its_target() {
    let (text, lowest) = assignment();
    let desk = Desk::with("jobs.coo", text);
    let found = assert_replays(&desk, "jobs.coo", &format!("--time-limit 60 --target {lowest}"));
    assert!(found["objective"] == lowest && read::<f64>(&found["seconds"]) < 50.0, "{found}");
    let runs = found["runs"].as_array().unwrap();
    assert_eq!(runs.iter().map(|run| read::<u32>(&run["run"])).collect::<BTreeSet<_>>().len(), runs.len());
}

#[test]
fn tabu_search_alone_crosses_them_and_keeps_its_clamps() {
    let (text, lowest) = assignment();
    let desk = Desk::with("jobs.coo", text);
    assert_eq!(desk.json("solve jobs.coo --tabu --sweeps 2000")["objective"], lowest);
    let held = desk.json("solve jobs.coo --tabu --sweeps 50 --clamp 0=1,1=1");
    assert_eq!(read::<Vec<i32>>(&held["assignment"])[..2], [1, 1]);
    desk.lehr("solve jobs.coo --tabu --engine sim").fails(2, &["--tabu needs --engine software"]);
    desk.lehr("solve jobs.coo --tabu --ensemble 3").fails(2, &["--tabu", "two-state", "--encoding pairwise"]);
}

#[test]
fn a_search_ends_once_a_formula_is_satisfied() {
    let desk = Desk::with("easy.cnf", "p cnf 4 3\n1 2 -3 0\n-1 3 4 0\n-2 -4 3 0\n");
    let found = assert_replays(&desk, "easy.cnf", "--time-limit 60 --threads 1");
    assert!(found["valid"] == true && found["runs"].as_array().unwrap().len() == 1, "{found}");
}

#[test]
fn a_search_keeps_what_was_asked_for_and_answers_even_with_no_time() {
    let desk = Desk::with("torus", TORUS);
    for noise in ["private", "shared"] {
        assert_eq!(desk.json(&format!("solve torus --time-limit 0.1 --noise {noise}"))["noise"], noise);
    }
    assert!(read::<f64>(&desk.json("solve torus --time-limit 0")["objective"]) > 24.0);
}
