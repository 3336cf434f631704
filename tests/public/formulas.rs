//! Formulas, weighted MaxSAT and spin glasses, with no option but runs and sweeps.

use crate::desk_with;

#[track_caller]
fn best(path: &str, runs: u32, sweeps: u32) -> f64 {
    let name = path.rsplit('/').next().unwrap();
    let result = desk_with(path).json(&format!("solve {name} --runs {runs} --sweeps {sweeps}"));
    assert!(!path.starts_with("wcnf") || result["valid"] == true, "{path}");
    result["objective"].as_f64().unwrap()
}

#[test]
fn every_satisfiable_random_formula_is_satisfied() {
    for (variables, files, runs, sweeps) in
        [(20, 3, 64, 1000), (50, 2, 64, 1000), (100, 5, 64, 1000), (250, 5, 384, 10_000)]
    {
        for path in (1..=files).map(|file| format!("cnf/uf{variables}-0{file}.cnf")) {
            assert_eq!(best(&path, runs, sweeps), 0.0, "{path}");
        }
    }
}

#[test]
fn maxsat_files_reach_their_best_known_values() {
    // Runs with hard clauses are made one by one, and far fewer of them are needed.
    for (path, runs, known) in [
        ("maxsat/s2v120c1200-1.cnf", 256, 161.0),
        ("maxsat/s3v70c1000-1.cnf", 256, 47.0),
        ("maxsat/s3v90c900-1.cnf", 256, 28.0),
        ("wcnf/ram_k3_n10.ra1.wcnf", 256, 236.0),
        ("wcnf/file_rwpms_wcnf_L2_V150_C1000_H150_0.wcnf", 8, 626.0),
        ("wcnf/MANN_a9.clq.wcnf.xz", 8, 29.0),
    ] {
        let found = best(path, runs, 4000);
        assert!(found <= known, "{path}: {found}");
    }
}

#[test]
fn spin_glasses_come_within_half_a_per_cent() {
    for (name, known) in [
        ("t2g10_5555", 6_049_461.0),
        ("t3g7_5555", 28_302_918.0),
        ("ising2.5-100_5555", 2_460_049.0),
        ("torusg3-8.dat", 41_684_814.0),
    ] {
        let found = best(&format!("spinglass/{name}"), 32, 10_000);
        assert!(found >= 0.995 * known, "{name}: {found}");
    }
}
