//! One bitstream for a lattice, and many spin glasses on it.

use crate::graphs::{self, lattice};
use crate::support::Desk;
use std::collections::BTreeSet;

fn solves_a_hundred_glasses(side: usize) {
    let desk = Desk::with("glass", lattice(side, &[1], 0));
    desk.json("verilog glass --loadable --board ulx3s-85f --out out");
    let (_emulator, port) = desk.emulate("out");
    let solve = |seed| {
        let glass = lattice(side, if seed % 2 == 0 { &[-1, 1] } else { &[-1, 0, 1] }, seed);
        desk.write("glass", &glass);
        let board = desk.json(&format!("solve glass --sweeps 10 --engine board --port {port}"));
        // With no zeros, the order of probes is that of a plain plan.
        let software =
            desk.json(&format!("solve glass --sweeps 10 {}", ["", "--loadable"][seed as usize % 2]));
        assert_eq!(board["assignment"], software["assignment"], "glass {seed}");
        assert_eq!(board["objective"], graphs::cut(&glass, |vertex| board["assignment"][vertex] == 1));
        board["assignment"].to_string()
    };
    assert_eq!((0..100).map(solve).collect::<BTreeSet<_>>().len(), 100);
}

#[test]
fn a_small_lattice_solves_a_hundred_glasses() {
    solves_a_hundred_glasses(4);
}

#[test]
#[ignore = "slow"]
fn a_lattice_of_512_spins_solves_a_hundred_glasses() {
    solves_a_hundred_glasses(8);
}

#[test]
fn the_board_tells_its_graph_to_a_problem_that_lacks_links() {
    let desk = Desk::with("zeros", lattice(3, &[-3, 0, 2], 1));
    desk.write("absent", graphs::without_zeros(&desk.read("zeros")));
    desk.write("wide", lattice(3, &[-4, 1], 1));
    desk.write("other", graphs::torus(9, 3, 1));
    desk.json("verilog zeros --loadable --board ulx3s-25f --out out");
    let (_emulator, port) = desk.emulate("out");
    let board = format!("--engine board --port {port}");
    for (command, key) in [
        ("solve {} --runs 5 --sweeps 9 --all --clamp 3=1", "runs"),
        ("sample {} --temp 3 --samples 3 --prob-bits 12", "samples"),
    ] {
        let loaded = desk.json(&format!("{} {board}", command.replace("{}", "absent")));
        let software = desk.json(&command.replace("{}", "zeros --loadable"));
        assert!(software[key].is_array() && loaded[key] == software[key], "{command}");
    }
    desk.lehr(&format!("solve wide {board}")).fails(1, &["of 3 bits", "need 4"]);
    desk.lehr(&format!("solve other {board}")).fails(1, &["another graph", "such as that between"]);
    assert_eq!(desk.json(&format!("verify absent --sweeps 3 {board}"))["match"], true);
    desk.json(&format!("doctor --port {port}"));
}
