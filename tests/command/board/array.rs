//! One bitstream of the array core, many problems.

use super::endless_anneal;
use crate::array::awkward;
use crate::graphs;
use crate::support::{Desk, objectives};

#[test]
fn the_host_finds_the_speed_and_the_noise_of_the_board() {
    let desk = Desk::with("graph", graphs::torus(6, 5, 1));
    desk.write("awkward.coo", awkward());
    desk.write("large", graphs::torus(40, 40, 3));
    desk.json("verilog --core array --board icebreaker --out out");
    let (emulator, port) = desk.emulate("out");
    let test = desk.json(&format!("doctor --port {port}"));
    assert_eq!(
        (&test["baud"], &test["core"], &test["replicas"]),
        (&3_000_000.into(), &"array".into(), &32.into())
    );

    let job = "solve graph --runs 70 --first-run 5 --sweeps 12";
    let board = desk.json(&format!("{job} --engine board --port {port}"));
    let software = desk.json(&format!("{job} --noise shared"));
    assert_eq!((objectives(&board), &board["assignment"]), (objectives(&software), &software["assignment"]));
    desk.solves_on(&port, "awkward.coo --noise shared --weight-bits 20 --runs 3 --sweeps 5 --clamp 2=1");
    desk.lehr(&format!("solve graph --noise private --engine board --port {port}"))
        .fails(2, &["shared noise"]);
    desk.lehr(&format!("solve large --engine board --port {port}")).fails(1, &["has 1600", "ulx3s-85f"]);

    let (host, cable) = endless_anneal(&desk, &port);
    drop(host);
    desk.solves_on(&cable.port, "graph --noise shared --runs 3 --seed 8 --sweeps 12");
    assert!(!emulator.stop().contains("baud"));
}

#[test]
fn only_a_core_that_loads_problems_gets_a_fast_link() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    for (options, baud) in [
        ("--core array --board ulx3s-25f", 3_000_000),
        ("--core array --board ulx3s-25f --baud 115200", 115_200),
        ("--core array --board hx8k-breakout", 12_000_000),
        ("--core array --board hx8k-breakout --clock 40", 3_000_000),
        ("--core array --board tangnano20k", 1_000_000),
        ("--core array --board tangnano9k", 115_200),
        ("--core array --board tangnano9k --baud 1000000", 1_000_000),
        ("--core programmable --board ulx3s-25f", 3_000_000),
        ("graph --board hx8k-breakout", 1_000_000),
    ] {
        desk.json(&format!("verilog {options} --out out"));
        let manifest: serde_json::Value = serde_json::from_str(&desk.read("out/lehr.json")).unwrap();
        assert_eq!(manifest["board"]["baud"], baud, "{options}");
    }
}
