//! Constrained problems through the command: broken rows, hardware, assignments, cliques and tours.

use crate::models::{cities, read};
use crate::support::{Desk, objectives};
use serde_json::json;

const KNAPSACK: &str = "Maximize\n 6 a + 5 b + 4 c + 3 d\nSubject To\n room: 4 a + 3 b + 2 c + 2 d <= 7\n\
                        Binary\n a b c d\nEnd\n";
const ASSIGNMENT: &str = "3\n\n1 5 2\n0 0 3\n7 1 0\n\n2 1 9\n4 0 2\n1 6 3\n";

#[test]
fn broken_rows_are_named_and_reach_no_target() {
    let text = KNAPSACK.replace("Binary", " wish: a + b + c + d >= 5\n a + b >= 3\nBinary");
    let desk = Desk::with("k.lp", text);
    let result = desk.json("solve k.lp --runs 3 --target 0 --report k.html");
    assert_eq!((&result["valid"], &result["broken"]), (&json!(false), &json!(["wish", "line 6"])));
    assert_eq!(objectives(&result).len(), 3);
    let out = desk.lehr("solve k.lp").out;
    assert!(out.contains("not valid") && out.contains("wish, line 6"), "{out}");
    assert!(std::fs::read_to_string(desk.path("k.html")).unwrap().contains("wish"));
}

#[test]
fn a_higher_objective_that_breaks_a_row_does_not_win() {
    let result =
        Desk::with("k.lp", KNAPSACK).json("solve k.lp --runs 200 --sweeps 1 --temp 1000 --penalty 1");
    assert!(objectives(&result).contains(&18.0));
    assert_eq!((&result["objective"], &result["valid"]), (&json!(12.0), &json!(true)));
}

#[test]
fn hardware_takes_the_pairwise_form() {
    let desk = Desk::with("k.lp", KNAPSACK);
    let solve = |options: &str| desk.json(&format!("solve k.lp --runs 16 --sweeps 50 {options}"));
    let circuit = solve("--engine sim");
    let pairwise = solve("--encoding pairwise");
    assert_eq!((&circuit["runs"], &circuit["objective"]), (&pairwise["runs"], &json!(12.0)));
    assert_eq!((&solve("")["units"], &pairwise["units"]), (&json!(4), &json!(7)));
    desk.lehr("convert k.lp k.qubo").fails(2, &["constraints"]);
}

#[test]
fn an_assignment_costs_what_its_permutation_does() {
    let numbers: Vec<f64> = ASSIGNMENT.split_whitespace().map(|field| field.parse().unwrap()).collect();
    let cost =
        |p: &[usize]| (0..9).map(|k| numbers[1 + k] * numbers[10 + 3 * p[k / 3] + p[k % 3]]).sum::<f64>();
    let all = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let desk = Desk::with("three.dat", ASSIGNMENT);
    for (options, first) in [("", None), ("--encoding pairwise", None), ("--clamp 1=2", Some(2))] {
        let result = desk.json(&format!("solve three.dat --runs 16 --report r.html {options}"));
        let allowed = all.iter().filter(|p| first.is_none_or(|site| p[0] == site));
        let least = allowed.map(|p| cost(p)).fold(f64::INFINITY, f64::min);
        assert_eq!(
            [read(&result["objective"]), cost(&read::<Vec<usize>>(&result["assignment"]))],
            [least; 2]
        );
    }
    desk.write("long.qap", ASSIGNMENT.to_owned() + "5");
    desk.lehr("solve long.qap").fails(2, &["line 10", "more entries"]);
    desk.write("vast.qap", "100000\n");
    desk.lehr("solve vast.qap").fails(2, &["line 1", "limit of 256"]);
}

#[test]
fn any_graph_takes_any_problem() {
    // A triangle with a tail of two edges, and a lone vertex.
    let edges = [(1, 2), (2, 3), (1, 3), (3, 4), (4, 5)];
    let desk =
        Desk::with("g.clq", "p col 6 5\n".to_owned() + &edges.map(|(i, j)| format!("e {i} {j}\n")).concat());
    desk.write("g.txt", "6 5\n".to_owned() + &edges.map(|(i, j)| format!("{i} {j} 1\n")).concat());
    for (problem, best) in
        [("clique", 3.0), ("independent-set", 3.0), ("maxcut", 4.0), ("colouring --colors 2", 1.0)]
    {
        for file in ["g.clq", "g.txt"] {
            let result = desk.json(&format!("solve {file} --runs 8 --report r.html --problem {problem}"));
            assert_eq!(result["objective"], best, "{problem} of {file}");
        }
    }
    assert_eq!(desk.json("solve g.clq --runs 8")["assignment"], json!([1, 1, 1, 0, 0, 0]));
    assert_eq!(desk.json("solve g.clq --clamp 1=1,5=1")["broken"], json!(["1-5"]));
    desk.write("vast.clq", "p edge 20000 0\n");
    desk.lehr("solve vast.clq").fails(2, &["more than the limit"]);
}

/// The shortest tour, by Held and Karp's dynamic programme.
fn shortest(cities: &[[f64; 2]]) -> f64 {
    let count = cities.len();
    let leg = |i: usize, j: usize| (cities[i][0] - cities[j][0]).hypot(cities[i][1] - cities[j][1]);
    let mut lengths = vec![vec![f64::INFINITY; count]; 1 << count];
    lengths[1][0] = 0.0;
    for visited in (1..1 << count).step_by(2) {
        for (last, next) in (0..count * count).map(|pair| (pair / count, pair % count)) {
            if visited >> next & 1 == 0 {
                let length = lengths[visited][last] + leg(last, next);
                lengths[visited | 1 << next][next] = length.min(lengths[visited | 1 << next][next]);
            }
        }
    }
    (0..count).map(|last| lengths[(1 << count) - 1][last] + leg(last, 0)).fold(f64::INFINITY, f64::min)
}

#[test]
fn random_tours_of_up_to_fifteen_cities_are_optimal() {
    for count in 8..=15 {
        let desk = Desk::with("cities.tsp", cities(count as u64, count, 1.0));
        let optimum =
            shortest(lehr::Problem::read(desk.path("cities.tsp"), None).unwrap().coordinates().unwrap());
        let result = desk.json("solve cities.tsp --runs 16 --sweeps 1000");
        assert!((read::<f64>(&result["objective"]) - optimum).abs() < 1e-9, "{count} cities");
    }
}
