//! The Gset on the programmable core of the largest board.

use crate::desk_with;

#[test]
fn g1_and_g22_fit_the_ulx3s_85f_and_match_in_every_replica() {
    for (graph, replicas) in [("G1", 256), ("G22", 64)] {
        let core = "--core programmable --board ulx3s-85f";
        let verdict = desk_with(&format!("gset/{graph}"))
            .json(&format!("verify {graph} {core} --runs {replicas} --sweeps 3 --seed 1"));
        assert_eq!(verdict["sweeps_compared"], 3 * replicas, "{graph}");
    }
}

#[test]
fn g81_is_refused_with_the_limit() {
    let outcome = desk_with("gset/G81").lehr("verify G81 --core programmable --board ulx3s-85f");
    outcome.fails(1, &["holds up to", "20000"]);
}
