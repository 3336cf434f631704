//! Known optima of QUBOs, graphs and formulas, with no option but effort, sense and colours.

use crate::desk_with;
use serde_json::Value;

fn solve(path: &str, options: &str) -> Value {
    let name = path.rsplit('/').next().unwrap();
    desk_with(path).json(&format!("solve {name} --runs 64 --sweeps 10000 --seed 1 {options}"))
}

#[test]
fn biq_mac_and_qbsolv_files_reach_their_optima() {
    for (path, options, optimum) in [
        ("biqmac/be100.1.sparse", "", -19412.0),
        ("biqmac/bqp100-1.sparse", "", -7970.0),
        ("biqmac/bqp250-1.sparse", "", -45607.0),
        ("biqmac/g05_60.0", "", 536.0),
        ("biqmac/g05_100.0", "", 1430.0),
        ("biqmac/pm1s_100.0", "", 127.0),
        ("qubo/bqp100_1.qubo", "--maximize", 7970.0),
        ("qubo/bqp250_1.qubo", "--maximize", 45607.0),
        ("qubo/smallestTest.qubo", "", -2.5),
    ] {
        assert_eq!(solve(path, options)["objective"], optimum, "{path}");
    }
}

#[test]
fn every_or_library_instance_reaches_its_optimum() {
    for (path, optima) in [
        ("biqmac/bqp50.txt", [2098, 3702, 4626, 3544, 4012, 3693, 4520, 4216, 3780, 3507]),
        ("biqmac/bqp100.txt", [7970, 11036, 12723, 10368, 9083, 10210, 10125, 11435, 11455, 12565]),
    ] {
        for (instance, optimum) in (1..).zip(optima) {
            assert_eq!(
                solve(path, &format!("--instance {instance}"))["objective"],
                f64::from(optimum),
                "{path} {instance}"
            );
        }
    }
}

#[test]
fn three_encodings_of_one_problem_agree() {
    let sparse = solve("biqmac/bqp50-1.sparse", "");
    assert_eq!(sparse["objective"], -2098.0);
    for other in [solve("biqmac/bqp50.txt", "--instance 1"), solve("qubo/bqp50_1.qubo", "--maximize")] {
        assert!(other["objective"] == 2098.0 && other["assignment"] == sparse["assignment"]);
    }
}

#[test]
fn a_matrix_market_file_is_the_graph_that_it_was_made_from() {
    let runs = |path, name| {
        desk_with(path).json(&format!("solve {name} --runs 2 --sweeps 50 --seed 1 --all"))["runs"].take()
    };
    assert_eq!(runs("qubo/G1.mtx", "G1.mtx"), runs("gset/G1", "G1"));
}

#[test]
fn graphs_are_coloured_with_their_chromatic_numbers() {
    for (graph, colours) in [("myciel3", 4), ("myciel4", 5), ("queen5_5", 5), ("jean", 10), ("huck", 11)] {
        let result = solve(&format!("col/{graph}.col"), &format!("--colors {colours}"));
        assert!(result["objective"] == 0.0 && result["valid"] == true, "{graph}");
    }
    assert_eq!(solve("col/myciel3.col", "--colors 3")["objective"], 1.0);
}

#[test]
fn formulas_are_called_valid_only_when_they_are_satisfied() {
    for formula in ["uf20-01", "uf20-02", "uf20-03"] {
        let result = solve(&format!("cnf/{formula}.cnf"), "");
        assert!(result["objective"] == 0.0 && result["valid"] == true, "{formula}");
    }
    let result = solve("cnf/uuf50-01.cnf", "");
    assert!(result["runs"].as_array().unwrap().iter().chain([&result]).all(|run| run["valid"] == false));
}
