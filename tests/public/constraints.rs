//! Best known values of constrained problems, with no option but effort.

use crate::desk_with;

/// The runs stop at the first one that is valid and as good as `target`.
fn assert_reaches(path: &str, target: f64, options: &str) {
    let name = path.rsplit('/').next().unwrap();
    let result = desk_with(path).json(&format!("solve {name} --target {target} {options}"));
    let found = result["objective"].as_f64().unwrap();
    let sign = if result["sense"] == "min" { 1.0 } else { -1.0 };
    assert!(result["valid"] == true && sign * found <= sign * target, "{path}: {found}");
}

#[test]
fn qplib_models_reach_their_best_known_values() {
    for (number, best) in
        [("0067", -110942), ("2512", 135028), ("3714", 1183), ("3762", -296), ("5935", -4758)]
    {
        assert_reaches(&format!("opb/QPLIB_{number}.opb"), best.into(), "--runs 16 --sweeps 1000");
    }
}

#[test]
fn independent_sets_and_cliques_reach_their_optima() {
    for (path, size) in [
        ("lp/karate.lp.xz", 20),
        ("lp/C125-9.lp.xz", 34),
        ("lp/es60fst01.lp.xz", 60),
        ("clique/C125.9.clq", 34),
        ("clique/keller4.clq", 11),
        ("clique/p_hat300-1.clq", 8),
    ] {
        assert_reaches(path, size.into(), "--runs 16 --sweeps 1000");
    }
}

#[test]
fn quadratic_assignments_come_within_half_a_percent() {
    for (name, optimum) in [("nug15", 1150), ("nug30", 6124), ("tai20a", 703482), ("chr15a", 9896)] {
        assert_reaches(&format!("qap/{name}.txt"), 1.005 * f64::from(optimum), "--runs 16 --sweeps 5000");
    }
}

#[test]
fn hard_graphs_are_coloured() {
    for (name, colours) in [("queen8_8", 9), ("le450_5a", 5), ("DSJC125.5", 18)] {
        assert_reaches(
            &format!("col/{name}.col"),
            0.0,
            &format!("--colors {colours} --runs 8 --sweeps 10000"),
        );
    }
}

/// A search with a target and no time limit does the same work on every machine.
#[test]
fn formulas_with_hard_clauses_reach_their_optima() {
    for (name, optimum) in [
        ("warehouse0.wcnf.xz", 328),
        ("staff-scheduling-1.wcnf.xz", 607),
        ("s3-3-3-1pb.wcnf", 36),
        ("factor-11-283.wcnf", 11),
        ("spot5-404.wcnf", 114),
        ("c1355-F1229.wcnf", 33),
    ] {
        assert_reaches(&format!("partial/{name}"), optimum.into(), "");
    }
}

#[test]
fn miplib_models_reach_their_optima_or_come_close() {
    for (name, target) in [
        ("lseu", 1120.0),
        ("p0282", 258_411.0),
        ("gt2", 21_166.0),
        ("enigma", 0.0),
        ("p0548", 1.03 * 8691.0),
        ("l152lav", 1.03 * 4722.0),
    ] {
        assert_reaches(&format!("mps/{name}.mps.gz"), target, "");
    }
    desk_with("mps/egout.mps.gz")
        .lehr("solve egout.mps.gz")
        .fails(2, &["`F.001003` is continuous", "MIP solver"]);
}

#[test]
fn tours_come_within_half_a_percent() {
    for (name, optimum) in
        [("berlin52", 7542), ("pr76", 108_159), ("kroA100", 21_282), ("ch150", 6528), ("pcb442", 50_778)]
    {
        assert_reaches(&format!("tsp/{name}.tsp"), 1.005 * f64::from(optimum), "");
    }
}
