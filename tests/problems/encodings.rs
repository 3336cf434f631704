//! Colourings and formulas in their own terms, and every encoding in hardware.

use crate::models::{Model, cities, read, rng};
use crate::support::Desk;
use rand::RngExt;

fn col(vertices: usize, edges: &[(usize, usize)]) -> String {
    let lines: String = edges.iter().map(|(i, j)| format!("e {} {}\n", i + 1, j + 1)).collect();
    format!("p edge {vertices} {}\n{lines}", edges.len())
}

fn pairs(vertices: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..vertices).flat_map(|i| (0..i).map(move |j| (i, j)))
}

#[test]
fn a_hidden_colouring_is_found() {
    let mut rng = rng(1);
    let edges: Vec<_> = pairs(60).filter(|(i, j)| i % 4 != j % 4 && rng.random_bool(0.25)).collect();
    let result = Desk::with("graph", col(60, &edges)).json("solve graph --colors 4 --runs 32 --seed 1");
    let colours: Vec<u8> = read(&result["assignment"]);
    assert!(colours.iter().all(|&colour| colour < 4) && edges.iter().all(|&(i, j)| colours[i] != colours[j]));
    assert!(result["objective"] == 0.0 && result["valid"] == true && result["units"] == 240);
}

#[test]
fn too_few_colours_give_the_fewest_conflicts_and_are_not_valid() {
    // A complete graph does best with colours of even size.
    for (vertices, colours, conflicts) in [(4, 3, 1.0), (12, 3, 18.0), (9, 2, 16.0), (5, 1, 10.0)] {
        let desk = Desk::with("graph", col(vertices, &pairs(vertices).collect::<Vec<_>>()));
        let result = desk.json(&format!("solve graph --colors {colours} --runs 8 --seed 1"));
        assert!(result["objective"] == conflicts && result["valid"] == false, "{result}");
    }
}

#[test]
fn the_fewest_unsatisfied_clauses_of_any_length_are_found() {
    let mut optima = Vec::new();
    for seed in 0..8 {
        let mut rng = rng(seed);
        let mut clause = |length| {
            (0..length).map(|_| rng.random_range(1..=12) * [1, -1][rng.random_range(0..2)]).collect()
        };
        let lengths = [2, 3, 3, 3, 4, 4, 5, 7, 11].into_iter().cycle();
        let clauses: Vec<Vec<i32>> = lengths.take(60 + 20 * seed as usize).map(&mut clause).collect();
        let unsatisfied = |values: &[i32]| {
            let holds = |literal: &i32| (values[literal.unsigned_abs() as usize - 1] == 1) == (*literal > 0);
            clauses.iter().filter(|clause| !clause.iter().any(holds)).count()
        };
        let row = |number: i32| (0..12).map(|place| number >> place & 1).collect::<Vec<_>>();
        let fewest = (0..1 << 12).map(|number| unsatisfied(&row(number))).min().unwrap();
        let text: String = clauses
            .iter()
            .flat_map(|clause| clause.iter().chain(&[0]))
            .map(|literal| format!("{literal}\n"))
            .collect();
        let desk = Desk::with("formula", format!("p cnf 12 {}\n{text}", clauses.len()));
        let result = desk.json("solve formula --runs 1024 --seed 1");
        assert_eq!(unsatisfied(&read::<Vec<_>>(&result["assignment"])), fewest, "{seed}");
        assert!(result["objective"] == fewest as f64 && result["valid"] == (fewest == 0));
        optima.push(fewest);
    }
    assert!(optima.contains(&0) && optima.iter().any(|&fewest| fewest > 1), "{optima:?}");
}

#[test]
fn every_encoding_runs_in_hardware_with_clamps_and_warm_starts() {
    for (text, problem, clamp) in [
        (Model::random(1, 5, true).bqm(), "", "v1=-1"),
        (col(4, &[(0, 1), (1, 2), (2, 0), (2, 3)]), "--colors 3", "2=2"),
        ("p cnf 5 4\n1 -2 0\n-1 2 3 0\n1 2 -3 4 -5 0\n5 0\n".into(), "", "3=1"),
        (cities(1, 4, 1.0), "--ensemble 40", "3=0"),
    ] {
        let desk = Desk::with("problem", text);
        let runs = format!("problem {problem} --seed 1 --sweeps 30");
        desk.write("earlier.json", desk.json(&format!("solve {runs}")).to_string());
        for options in [String::new(), format!("--clamp {clamp} --start earlier.json --first-run 7")] {
            let verdict = desk.json(&format!("verify {runs} --runs 2 {options}"));
            let solved = desk.json(&format!("solve {runs} --runs 2 {options}"));
            assert!(verdict["match"] == true && verdict["sweeps_compared"] == 60, "{verdict}");
            assert_eq!(verdict["objective"], solved["objective"]);
        }
        desk.json(&format!("verilog {runs} --out out"));
        assert_eq!(desk.json(&format!("verify problem {problem} --sweeps 5 --verilog out"))["match"], true);
    }
}
