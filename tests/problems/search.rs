//! A time limit with no other option, tabu search, and making the best run again.

use crate::models::{TORUS, read, rng};
use crate::support::Desk;
use rand::RngExt;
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
    for key in ["objective", "assignment", "noise", "encoding", "rule", "method"] {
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
        "--runs 9 --sweeps 3 --ensemble 3 --engine sim --core programmable",
        "--runs 9 --sweeps 3 --ensemble inf",
        "--core programmable",
        "--runs 9 --hopfield",
        "--runs 3 --sweeps 1 --tabu",
        "",
        "--tabu",
        "--generations 5 --sweeps 4 --runs 100 --first-run 200 --clamp 1=1",
        "--generations 3 --sweeps 4 --rule metropolis --start start.json",
        "--renormalise 11 --sweeps 3 --runs 300 --first-run 256",
        "--runs 9 --sweeps 3 --rule metropolis",
        "--order random --noise shared",
        "--ensemble 4 --temp 3:1",
        "--time-limit 0.2 --clamp 1=1,2=1",
    ] {
        assert_replays(&desk, "torus", options);
    }
}

/// A spin glass on a square lattice that wraps round, with whole weights up to `largest`.
fn lattice(side: usize, largest: i32) -> String {
    let mut rng = rng(1);
    let onward = |unit: usize| [unit / side * side + (unit + 1) % side, (unit + side) % (side * side)];
    let ends = (0..side * side).flat_map(|unit| onward(unit).map(|other| (unit + 1, other + 1)));
    let lines: String =
        ends.map(|(i, j)| format!("{i} {j} {}\n", rng.random_range(-largest..=largest))).collect();
    format!("{} {}\n{lines}", side * side, 2 * side * side)
}

#[test]
fn a_search_of_a_lattice_learns_to_renormalise_and_its_answer_replays() {
    let desk = Desk::with("lattice", lattice(60, 9));
    let alone = assert_replays(&desk, "lattice", "");
    assert_eq!([&alone["method"], &alone["rule"]], ["renormalise", "metropolis"]);
    let together =
        format!("--time-limit 60 --threads 3 --target {}", read::<f64>(&alone["objective"]) - 20.0);
    assert_eq!(assert_replays(&desk, "lattice", &together)["method"], "renormalise");
}

/// A search asks for no number of generations, and still has to flip partners as its replay does.
#[test]
fn generations_that_a_search_made_on_a_cut_replay() {
    let desk = Desk::with("lattice", lattice(30, 9));
    let problem = lehr::Problem::read(desk.path("lattice"), None).unwrap();
    let mut options = lehr::RunOptions::default();
    options.seed = Some(1);
    options.method = Some(lehr::SearchMethod::Generations);
    let found =
        lehr::Annealer::new(problem, lehr::PlanOptions::default()).unwrap().solve(&options, &()).unwrap();
    assert_eq!(found.method, lehr::SearchMethod::Generations);
    let again = desk.json(&format!("solve lattice {}", found.replay.unwrap().join(" ")));
    assert_eq!(read::<Vec<i32>>(&again["assignment"]), found.assignment);
}

/// A sweep of a group is then so slow that one long run is far ahead of every first anneal.
#[test]
fn a_large_lattice_with_wide_weights_is_renormalised_too() {
    let desk = Desk::with("lattice", lattice(100, 30_000));
    assert_eq!(assert_replays(&desk, "lattice", "")["method"], "renormalise");
}

#[test]
fn methods_exclude_each_other_and_what_they_cannot_do() {
    let desk = Desk::with("torus", TORUS);
    for (options, causes) in [
        ("--tabu --generations 2", ["--tabu", "--generations"]),
        ("--generations 2 --renormalise 2", ["--generations", "--renormalise"]),
        ("--generations 2 --noise private", ["--generations", "--noise shared"]),
        ("--renormalise 2 --order random", ["--renormalise", "--order"]),
        ("--renormalise 2 --engine sim --core array", ["--renormalise", "--engine software"]),
        ("--generations 0", ["--generations", "0"]),
        ("--rule metropolis --ensemble 4", ["Metropolis", "ensembles of 4"]),
        ("--rule metropolis --engine sim", ["spatial core", "--rule"]),
        ("--generations 2 --engine sim --core array --board icebreaker", ["no generations", "logic"]),
    ] {
        desk.lehr(&format!("solve torus {options}")).fails(2, &causes);
    }
}

#[test]
fn a_result_says_when_and_how_often_its_best_was_found() {
    let desk = Desk::with("torus", TORUS);
    for (options, together) in
        [("", 1), ("--runs 200 --sweeps 50", 1), ("--runs 1000 --sweeps 50 --noise shared", 256)]
    {
        let result = desk.json(&format!("solve torus {options}"));
        let best =
            result["runs"].as_array().unwrap().iter().filter(|run| run["objective"] == result["objective"]);
        let independent: BTreeSet<_> = best.map(|run| read::<u32>(&run["run"]) / together).collect();
        assert!(independent.len() > 1 && result["found_times"] == independent.len(), "{options}");
        assert!(
            (1e-9..=read(&result["seconds"])).contains(&read::<f64>(&result["found_after"])),
            "{options}"
        );
        let line = format!("s, and {} times in all", independent.len());
        assert!(desk.lehr(&format!("solve torus {options}")).out.contains(&line), "{options}");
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
