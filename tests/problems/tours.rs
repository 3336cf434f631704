//! Derthick and Tebelskis's experiment, and tours of other cities.

use crate::models::{cities, read};
use crate::support::Desk;
use serde_json::Value;

/// The percentage of valid tours in so many runs of 200 sweeps, and their mean length.
fn trial(cities: &str, runs: usize, options: &str) -> (usize, f64) {
    let arguments =
        format!("solve cities.tsp --runs {runs} --sweeps 200 --seed 1 --encoding pairwise {options}");
    let runs: Vec<Value> = read(&Desk::with("cities.tsp", cities).json(&arguments)["runs"]);
    let lengths: Vec<_> = runs.iter().filter_map(|run| run["objective"].as_f64()).collect();
    assert_eq!(lengths.len(), runs.iter().filter(|run| run["valid"] == true).count());
    (100 * lengths.len() / runs.len(), lengths.iter().sum::<f64>() / lengths.len() as f64)
}

#[test]
fn the_papers_cities_give_tours_as_good_as_the_papers() {
    let cities = include_str!("../../examples/ten-cities.tsp");
    for (options, least_valid, longest) in
        [("--ensemble inf", 85, 2.80), ("--ensemble 1", 80, 3.45), ("--order random", 80, 3.45)]
    {
        let (valid, mean) = trial(cities, 100, options);
        assert!(valid >= least_valid && (2.69..=longest).contains(&mean), "{options}: {valid}%, {mean}");
    }
}

#[test]
fn random_cities_at_any_scale_give_valid_tours() {
    for seed in 0..20 {
        let scale = [1e-9, 0.5, 1e4, 1e12][seed as usize % 4];
        let (valid, _) = trial(&cities(seed, 10, scale), 32, "--ensemble inf");
        assert!(valid >= 60, "{valid}% of the tours of set {seed}");
    }
}

#[test]
fn a_remote_city_is_visited_too() {
    let cities = cities(1, 7, 1.0) + "\n30 20\n";
    for options in ["--ensemble 1", "--ensemble inf"] {
        let (valid, _) = trial(&cities, 32, options);
        assert!(valid >= 60, "{valid}% with {options}");
    }
}

#[test]
fn the_tour_is_the_cities_in_order_and_a_clamp_holds_one_in_place() {
    let desk = Desk::with("square.tsp", "0 0\n3 4\n0 4\n3 0\n");
    let result = desk.json("solve square.tsp --runs 32 --seed 1 --clamp 2=0,3=1");
    assert_eq!(
        (read::<Vec<i32>>(&result["assignment"]), read::<f64>(&result["objective"])),
        (vec![1, 2, 0, 3], 14.0)
    );
    desk.lehr("solve square.tsp --clamp 2=0,3=0").fails(2, &["two cities"]);

    let feeble = desk.json("solve square.tsp --runs 4 --penalty 0.01");
    assert!(feeble["objective"].is_null() && feeble["valid"] == false, "{feeble}");
    assert!(desk.lehr("solve square.tsp --penalty 0.01").exits(0).out.contains("no valid tour"));
}

#[test]
fn the_smallest_tours_are_found() {
    for (cities, length) in
        [("1 1", 0.0), ("0 0\n0 2", 4.0), ("0 0\n3 0\n0 4", 12.0), ("1 1\n1 1\n1 1\n1 1", 0.0)]
    {
        assert_eq!(
            Desk::with("few.tsp", cities).json("solve few.tsp --runs 8 --seed 1")["objective"],
            length
        );
    }
}
