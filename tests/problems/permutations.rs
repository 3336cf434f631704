//! Tours and quadratic assignments in software, against every permutation and at sizes that no net could have.

use crate::models::read;
use crate::support::Desk;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::f64::consts::TAU;

fn matrix(size: usize, symmetric: bool, rng: &mut ChaCha8Rng) -> Vec<Vec<i32>> {
    let drawn: Vec<Vec<i32>> =
        (0..size).map(|_| (0..size).map(|_| rng.random_range(0..100)).collect()).collect();
    (0..size)
        .map(|i| (0..size).map(|j| if symmetric && j < i { drawn[j][i] } else { drawn[i][j] }).collect())
        .collect()
}

fn written(matrix: &[Vec<i32>]) -> String {
    matrix.iter().map(|row| row.iter().map(|entry| format!("{entry} ")).collect::<String>() + "\n").collect()
}

/// The least cost of the permutations that agree with `order` before `place`.
fn least(order: &mut [usize], place: usize, cost: &impl Fn(&[usize]) -> i32) -> i32 {
    let with = |other| {
        order.swap(place, other);
        let found = least(order, place + 1, cost);
        order.swap(place, other);
        found
    };
    (place..9).map(with).min().unwrap_or_else(|| cost(order))
}

#[test]
fn tours_are_the_shortest_in_either_direction_and_with_clamps() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..24 {
        let ways = matrix(9, case % 2 == 0, &mut rng);
        let head = "TYPE: ATSP\nDIMENSION: 9\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX";
        let desk = Desk::with("a.tsp", format!("{head}\nEDGE_WEIGHT_SECTION\n{}", written(&ways)));
        let (clamps, held) = [("", 1), ("--clamp 5=0", 1), ("--clamp 5=0,3=1", 2)][case % 3];
        let result = desk.json(&format!("solve a.tsp --runs 8 --sweeps 300 {clamps}"));
        let length = |order: &[usize]| (0..9).map(|at| ways[order[at]][order[(at + 1) % 9]]).sum();
        let mut order = [4, 2, 0, 1, 3, 5, 6, 7, 8];
        assert_eq!(result["objective"], f64::from(least(&mut order, held, &length)), "{case}");
        assert!(clamps.is_empty() || read::<Vec<usize>>(&result["assignment"])[..held] == order[..held]);
    }
}

#[test]
fn assignments_with_any_matrices_reach_their_optimum() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..2 {
        let [flows, distances] = [0; 2].map(|_| matrix(9, false, &mut rng));
        let desk = Desk::with("a.qap", format!("9\n{}{}", written(&flows), written(&distances)));
        let cost = |sites: &[usize]| {
            (0..81).map(|at| flows[at / 9][at % 9] * distances[sites[at / 9]][sites[at % 9]]).sum()
        };
        let result = desk.json(&format!("solve a.qap --runs 8 {}", ["", "--clamp 1=3"][case]));
        assert_eq!(result["objective"], f64::from(least(&mut [3, 0, 1, 2, 4, 5, 6, 7, 8], case, &cost)));
    }
}

#[test]
fn a_large_assignment_has_no_terms() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let desk = Desk::with("a.qap", format!("200\n{}", written(&matrix(200, false, &mut rng)).repeat(2)));
    let info = desk.json("info a.qap");
    assert!(info["units"] == 200 && info["links"] == 0, "{info}");
    assert_eq!(desk.json("solve a.qap --sweeps 2")["valid"], true);
    desk.lehr("info a.qap --encoding pairwise").fails(2, &["pairwise", "more than the limit"]);
}

#[test]
fn ten_thousand_cities_on_a_grid_come_close_to_the_shortest_tour() {
    let mut cities: Vec<_> = (0..10_000).map(|city| format!("{} {}\n", city / 100, city % 100)).collect();
    cities.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    let desk = Desk::with("grid.tsp", cities.concat());
    let length = desk.json("solve grid.tsp --sweeps 50")["objective"].as_f64().unwrap();
    assert!((10_000.0..10_100.0).contains(&length), "{length}");
    desk.lehr("solve grid.tsp --encoding pairwise")
        .fails(2, &["10000 cities are more than the limit of 100"]);
    desk.write("more.tsp", cities.concat() + "0.5 0.5\n");
    desk.lehr("solve more.tsp").fails(2, &["line 10001", "limit of 10000"]);
}

#[test]
fn places_round_the_equator_are_visited_in_order_and_the_run_replays() {
    let rows: String = (0..1201)
        .map(|place| format!("0,{}\n", f64::from(place * 500 % 1201) * 360.0 / 1201.0 - 180.0))
        .collect();
    let desk = Desk::with("a.csv", format!("lat,lon\n{rows}"));
    let found = desk.json("solve a.csv --target 40031");
    assert!((found["objective"].as_f64().unwrap() - TAU * 6371.0088).abs() < 1e-3, "{}", found["objective"]);
    let replay = read::<Vec<String>>(&found["replay"]).join(" ");
    assert_eq!(desk.json(&format!("solve a.csv {replay}"))["assignment"], found["assignment"]);
}
