//! Max-Cut on the Gset.

use crate::desk_with;
use crate::support::objectives;

#[test]
fn default_temperatures_reach_good_mean_cuts() {
    for (graph, least) in
        [("G1", 11600.0), ("G11", 556.0), ("G14", 3045.0), ("G22", 13320.0), ("G43", 6643.0)]
    {
        let result = desk_with(&format!("gset/{graph}"))
            .json(&format!("solve {graph} --runs 64 --sweeps 2000 --seed 1"));
        let mean = objectives(&result).iter().sum::<f64>() / 64.0;
        assert!(mean >= least, "{graph}: {mean}");
    }
}

#[test]
fn solve_with_no_option_finds_the_best_known_cuts() {
    for (graph, best_known) in [("G1", 11624.0), ("G11", 564.0)] {
        let desk = desk_with(&format!("gset/{graph}"));
        for seed in 1..=5 {
            assert_eq!(
                desk.json(&format!("solve {graph} --seed {seed}"))["objective"],
                best_known,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn g11_matches_after_every_sweep() {
    let desk = desk_with("gset/G11");
    for options in ["--hopfield", "--ensemble 1", "--ensemble 5", "--ensemble inf", "--engine verilator"] {
        let verdict = desk.json(&format!("verify G11 {options} --sweeps 200 --runs 2 --seed 1"));
        assert_eq!(verdict["sweeps_compared"], 400, "{options}");
    }
}

#[test]
fn g11_matches_through_the_uart() {
    assert_eq!(desk_with("gset/G11").json("verify G11 --uart --sweeps 10 --seed 1")["match"], true);
}
