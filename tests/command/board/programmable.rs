//! One bitstream, many problems.

use super::endless_anneal;
use crate::graphs;
use crate::support::Desk;

#[test]
fn one_emulator_solves_different_problems_in_turn() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    desk.write("weighted", graphs::random(13, 0.6, -100..=100, 2));
    desk.write("formula.cnf", "p cnf 4 3\n1 -2 3 0\n-1 2 4 0\n2 -3 -4 0\n");
    desk.write("large", graphs::torus(40, 40, 3));
    desk.json("verilog --core programmable --board hx8k-breakout --out out");
    let (_emulator, port) = desk.emulate("out");
    for problem in [
        "graph --runs 20",
        "weighted --runs 3 --ensemble 5",
        "formula.cnf --encoding pairwise --runs 2 --clamp 2=0",
        "graph --rule metropolis",
        "weighted --runs 2 --hopfield",
    ] {
        desk.solves_on(&port, &format!("{problem} --core programmable --seed 7 --sweeps 12"));
    }
    let refusal = ["holds up to", "units, and this problem has 1600", "--core array on"];
    desk.lehr(&format!("solve large --engine board --port {port}")).fails(1, &refusal);
    assert!(desk.json(&format!("doctor --port {port}"))["units"].as_u64().unwrap() >= 16);

    let (host, cable) = endless_anneal(&desk, &port);
    drop(host);
    desk.solves_on(&cable.port, "weighted --core programmable --runs 3 --seed 8 --sweeps 12");
}
