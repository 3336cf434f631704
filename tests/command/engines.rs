//! Every engine gives the bits of the golden model.

use crate::graphs::{self, ONE_VERTEX, UNIT_KINDS};
use crate::support::{Desk, Outcome, objectives};

/// `verify` matches, and `solve` answers as the software engine does, for every kind of unit.
fn agrees(engine: &str, graph: &str) {
    let desk = Desk::with("graph", graph);
    for unit in UNIT_KINDS {
        let options = format!("graph {unit} --seed 81985529216486895 --sweeps 12 --runs 3");
        let verdict = desk.json(&format!("verify {options} --engine {engine}"));
        assert_eq!((&verdict["match"], &verdict["sweeps_compared"]), (&true.into(), &36.into()), "{unit}");

        let software = desk.json(&format!("solve {options}"));
        let hardware = desk.json(&format!("solve {options} --engine {engine}"));
        for key in ["objective", "assignment", "runs"] {
            assert_eq!(hardware[key], software[key], "{key} with {unit}");
        }
        assert_eq!(verdict["objective"], software["objective"]);
        assert!(hardware["cycles"].as_u64().unwrap() > 3 * 12);
    }
}

#[test]
fn sim_agrees() {
    for seed in 0..4 {
        agrees("sim", &graphs::random(12 + 10 * seed as usize, 0.3, -100..=100, seed));
    }
    agrees("sim", &graphs::random(20, 0.4, 1..=1, 5));
    agrees("sim", &graphs::torus(6, 5, 1));
    agrees("sim", ONE_VERTEX);
}

#[test]
fn icarus_agrees() {
    agrees("icarus", &graphs::random(12, 0.4, -100..=100, 6));
    agrees("icarus", &graphs::torus(4, 4, 2));
    agrees("icarus", ONE_VERTEX);
}

#[test]
fn verilator_agrees_on_a_weighted_graph() {
    agrees("verilator", &graphs::random(12, 0.4, -100..=100, 7));
}

#[test]
fn verilator_agrees_on_one_vertex() {
    agrees("verilator", ONE_VERTEX);
}

#[test]
fn a_board_matches_through_its_uart() {
    let desk = Desk::with("graph", graphs::torus(6, 6, 3));
    assert_eq!(desk.json("verify graph --uart --sweeps 10 --runs 2")["sweeps_compared"], 20);
}

#[test]
fn the_best_cut_is_found_and_scored_from_the_file() {
    let graph = graphs::random(14, 0.5, -100..=100, 8);
    let best = (0..1 << 14).map(|sides: u32| graphs::cut(&graph, |vertex| sides >> vertex & 1 == 1));
    let result = Desk::with("graph", &graph).json("solve graph --runs 16 --seed 1");
    assert_eq!(result["objective"], best.fold(0.0, f64::max));
    assert_eq!(result["objective"], graphs::cut(&graph, |vertex| result["assignment"][vertex] == 1));
}

#[test]
fn threads_change_nothing_and_a_drawn_seed_repeats() {
    let desk = Desk::with("graph", graphs::torus(12, 12, 4));
    let draw = || {
        Outcome::of(&mut desk.unseeded("solve graph --runs 70 --sweeps 10 --threads 1 --json"))
            .exits(0)
            .json()
    };
    let drawn = draw();
    assert!(drawn["seed"].as_u64().unwrap() < 1 << 53);
    let again = desk.json(&format!("solve graph --runs 70 --sweeps 10 --threads 3 --seed {}", drawn["seed"]));
    assert_eq!((&drawn["runs"], &drawn["assignment"]), (&again["runs"], &again["assignment"]));
    assert_ne!(objectives(&drawn), objectives(&draw()));
}
