//! What synthesis and place and route make of a core still gives the bits of the golden model.

use crate::graphs;
use crate::support::Desk;

/// Weights too varied for a table of thresholds, so that a multiplier and a ROM are needed.
const WEIGHTED: &str = "4 4\n1 2 17\n2 3 -40\n3 4 9\n1 3 77\n";

fn matches(desk: &Desk, arguments: &str) {
    let verdict = desk.json(&format!("verify graph --engine gates --seed 3 --sweeps 3 {arguments}"));
    assert!(verdict["match"] == true && verdict["sweeps_compared"].as_u64().unwrap() >= 3, "{verdict}");
}

#[test]
fn the_spatial_core_matches_on_ice40() {
    matches(&Desk::with("graph", WEIGHTED), "--board icebreaker");
}

#[test]
fn the_spatial_core_matches_on_ecp5() {
    matches(&Desk::with("graph", graphs::torus(3, 3, 1)), "--board ulx3s-25f");
}

/// A build maps a fabric's repeated modules by a way of its own, with truth tables of up to four inputs apart.
#[test]
fn a_fabric_matches_after_the_script_of_an_ecp5_build() {
    for graph in [graphs::torus(3, 3, 1), "6 5\n1 2 1\n1 3 -1\n1 4 1\n1 5 2\n1 6 -1\n".into()] {
        let desk = Desk::with("graph", graph);
        desk.json("verilog graph --prob-bits 6 --board ulx3s-25f --out out");
        let script =
            desk.read("out/board/lehr_board.ys").replace("-run :coarse", "-top lehr_fabric -run :coarse");
        let script: String = script
            .lines()
            .filter(|line| !line.starts_with("write_json"))
            .map(|line| format!("{line}\n"))
            .collect();
        desk.write("out/fabric.ys", script + "write_verilog -noattr rtl/lehr_fabric.v\n");
        desk.shell(
            "cd out && yosys -q -s fabric.ys && yosys -q -p 'write_file cells_sim.v +/ecp5/cells_sim.v' &&
            grep -v '`include' cells_sim.v > rtl/cells.v",
        )
        .exits(0);
        assert_eq!(desk.json("verify graph --verilog out --sweeps 20")["match"], true);
    }
}

const SMALL_PROGRAMMABLE: &str = "--core programmable --units 8 --replicas 2 --runs 2";

#[test]
fn the_programmable_core_matches_on_ice40() {
    matches(
        &Desk::with("graph", graphs::extreme_model()),
        &format!("{SMALL_PROGRAMMABLE} --board icebreaker"),
    );
}

#[test]
#[ignore = "slow"]
fn the_programmable_core_matches_with_every_other_kind_of_unit_and_on_ecp5() {
    let desk = Desk::with("graph", graphs::extreme_model());
    for options in [
        "--rule metropolis --board ulx3s-25f",
        "--ensemble 5 --board ulx3s-25f",
        "--hopfield --board icebreaker",
    ] {
        matches(&desk, &format!("{SMALL_PROGRAMMABLE} {options}"));
    }
}

#[test]
#[ignore = "slow"]
fn the_trainer_core_matches_on_ice40() {
    let verdict = Desk::new().json("verify --core trainer --task xor --engine gates --seed 3 --sweeps 3");
    assert_eq!(verdict["sweeps_compared"], 3);
}

#[test]
fn a_fault_that_only_synthesis_sees_is_caught() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    desk.json("verilog graph --hopfield --out out");
    desk.edit("out/rtl/lehr_core.v", "assign ack =", "assign ack =\n`ifdef SYNTHESIS\n1'b0 &\n`endif\n");
    desk.json("verify graph --verilog out --sweeps 2");
    desk.lehr("verify graph --verilog out --engine gates --sweeps 2").fails(1, &["no ack"]);
    desk.lehr("verify graph --engine gates --board tangnano9k").fails(2, &["iCE40 and ECP5"]);
}

/// `icebox_vlog` cannot undo a PLL, so the oscillator is the clock.
#[test]
#[ignore = "slow"]
fn an_ice40_bitstream_turned_back_into_verilog_matches_through_its_uart() {
    let desk = Desk::with("graph", "3 3\n1 2 1\n2 3 1\n1 3 -1\n");
    let built =
        desk.json("build graph --prob-bits 8 --board hx8k-breakout --clock 12 --baud 3000000 --out out");
    assert_eq!(
        (&built["clock_mhz"], &built["bitstream"]),
        (&12.0.into(), &"out/build/lehr_board.bin".into())
    );
    desk.shell(
        "cd out && rm rtl/*
        iceunpack build/lehr_board.bin unpacked.asc
        sed 's/-pullup yes //' board/hx8k-breakout.pcf > pins.pcf
        icebox_vlog -s -S -d ct256 -p pins.pcf -n chip unpacked.asc > rtl/chip.v
        yosys -q -p 'write_file cells.v +/ice40/cells_sim.v'
        echo '`define NO_ICE40_DEFAULT_ASSIGNMENTS' | cat - cells.v > rtl/cells.v",
    )
    .exits(0);
    desk.write(
        "out/rtl/top.v",
        "module lehr_board (input clock, locked, rx, output tx, led);
          chip chip (.oscillator(clock), .rx(rx), .tx(tx), .led(led));
        endmodule\n",
    );
    assert_eq!(desk.json("verify graph --verilog out --uart --seed 3 --sweeps 3")["sweeps_compared"], 3);
}
