//! Formulas with hard clauses, long clauses and negative weights.

use crate::support::Desk;
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

fn clause(literals: impl IntoIterator<Item = usize>) -> String {
    literals.into_iter().map(|literal| format!("{literal} ")).collect::<String>() + "0\n"
}

#[test]
fn a_negative_weight_counts_while_its_clause_is_unsatisfied() {
    for (text, objective, assignment) in [
        ("h 1 2 0\n-3 1 0\n2 -2 0\n", -1.0, json!([0, 1])),
        ("p wcnf 3 3 9\n-3 1 2 3 0\n1 1 0\n1 2 0\n", -1.0, json!([0, 0, 0])),
        ("h 1 2 0\n-3 1 0\n-2 -2 0\n", -5.0, json!([0, 1])),
    ] {
        for options in ["", "--runs 32", "--runs 32 --encoding pairwise"] {
            let result = Desk::with("a.wcnf", text).json(&format!("solve a.wcnf {options}"));
            assert_eq!(
                [&result["objective"], &result["assignment"]],
                [&json!(objective), &assignment],
                "{text}"
            );
        }
    }
}

#[test]
fn depots_are_opened_where_they_pay() {
    const DEPOTS: usize = 12;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let rents: Vec<u32> = (0..DEPOTS).map(|_| rng.random_range(20..60)).collect();
    let trips: Vec<Vec<u32>> =
        (0..30).map(|_| (0..DEPOTS).map(|_| rng.random_range(1..=40)).collect()).collect();
    let mut text: String = (1..).zip(&rents).map(|(depot, rent)| format!("{rent} -{depot} 0\n")).collect();
    for (first, costs) in (DEPOTS + 1..).step_by(DEPOTS).zip(&trips) {
        text += &format!("h {}", clause(first..first + DEPOTS));
        for (depot, cost) in costs.iter().enumerate() {
            text += &format!("h -{0} {1} 0\n{cost} -{0} 0\n", first + depot, depot + 1);
        }
    }
    let cost = |open: usize| {
        let depots = (0..DEPOTS).filter(|depot| open >> depot & 1 == 1);
        let nearest = |costs: &Vec<u32>| depots.clone().map(|depot| costs[depot]).min().unwrap();
        trips.iter().map(nearest).chain(depots.clone().map(|depot| rents[depot])).sum::<u32>()
    };
    let optimum = (1..1 << DEPOTS).map(cost).min().unwrap();
    let result = Desk::with("depots.wcnf", text).json("solve depots.wcnf");
    assert_eq!([&result["objective"], &result["valid"]], [&json!(f64::from(optimum)), &json!(true)]);
}

#[test]
fn long_hard_clauses_are_solved_as_the_same_rows_are() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let costs: Vec<u32> = (0..400).map(|_| rng.random_range(1..30)).collect();
    let sets: Vec<_> = (0..200).map(|_| sample(&mut rng, 400, 130)).collect();
    let mut wcnf: String =
        sets.iter().map(|set| format!("h {}", clause(set.iter().map(|it| it + 1)))).collect();
    wcnf.extend((1..).zip(&costs).map(|(variable, cost)| format!("{cost} -{variable} 0\n")));
    let objective: String =
        (1..).zip(&costs).map(|(variable, cost)| format!("+{cost} x{variable} ")).collect();
    let rows = sets
        .iter()
        .map(|set| set.iter().map(|it| format!("+1 x{} ", it + 1)).collect::<String>() + ">= 1;\n");
    let desk = Desk::with("a.wcnf", wcnf);
    desk.write("a.opb", format!("min: {objective};\n{}", rows.collect::<String>()));
    let [formula, model] =
        ["a.wcnf", "a.opb"].map(|name| desk.json(&format!("solve {name} --runs 2 --sweeps 200")));
    assert!(formula["valid"] == true && formula["encoding"] == "native" && formula["units"] == 400);
    assert_eq!(formula["objective"], model["objective"]);
}

#[test]
fn a_named_encoding_is_used_or_refused() {
    let desk = Desk::with("long.cnf", format!("p cnf 5000 2\n{}-1 -2 -3 0\n", clause(1..=5000)));
    desk.write("parity.cnf", format!("p cnf 5000 1\nx{}", clause(1..=5000)));
    desk.write("cover.opb", "min: +1 a +2 b;\n+1 a +1 b >= 1;\n");
    desk.write("graph.clq", "p edge 3 1\ne 1 2\n");
    for (name, objective) in [("long.cnf", 0.0), ("cover.opb", 1.0), ("graph.clq", 2.0)] {
        for encoding in ["native", "pairwise"] {
            let result = desk.json(&format!("solve {name} --encoding {encoding} --runs 8 --sweeps 50"));
            assert_eq!(
                [&result["encoding"], &result["objective"]],
                [&json!(encoding), &json!(objective)],
                "{name}"
            );
        }
    }
    assert_eq!(desk.json("info long.cnf")["units"], 5002);
    assert_eq!(desk.json("info parity.cnf")["encoding"], "pairwise");
    desk.lehr("info parity.cnf --encoding native").fails(2, &["native encoding", "parities"]);
    desk.lehr("info cover.opb --encoding native --penalty 3").fails(2, &["native encoding", "--penalty"]);
}

#[test]
fn a_circuit_takes_hard_clauses_as_terms_and_software_replays_its_run() {
    let desk = Desk::with("a.wcnf", "h 1 2 3 0\nh -1 -2 4 0\n2 -1 0\n3 -2 0\n4 -3 0\n1 -4 2 3 0\n");
    let circuit = desk.json("solve a.wcnf --engine sim --encoding native --sweeps 3 --temp 9");
    assert!(circuit["encoding"] == "native" && circuit["units"] == 4 && circuit["steered"] == false);
    let replay: Vec<_> =
        circuit["replay"].as_array().unwrap().iter().filter_map(|word| word.as_str()).collect();
    let software = desk.json(&format!("solve a.wcnf {}", replay.join(" ")));
    assert_eq!([&software["assignment"], &software["steered"]], [&circuit["assignment"], &json!(false)]);
}
