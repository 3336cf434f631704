//! The trainer core, from the command line.

use super::{bits, with_table};
use crate::support::Desk;

const EVERY_RULE: &str = "--task parity:3 --tie-penalty 0.5 --weight-cost 0.25 --move-size 3";

#[test]
fn every_simulator_matches_after_every_sweep() {
    for options in ["sim", "icarus", "verilator", "sim --uart"] {
        let verdict = Desk::new().json(&format!(
            "verify --core trainer {EVERY_RULE} --sweeps 12 --runs 2 --seed 1 --engine {options}"
        ));
        assert_eq!((&verdict["match"], &verdict["sweeps_compared"]), (&true.into(), &24.into()), "{options}");
    }
    assert_eq!(with_table().json("verify table.csv --core trainer --sweeps 10 --seed 1")["match"], true);
}

#[test]
fn hardware_trains_the_same_net_as_software() {
    let desk = Desk::new();
    for options in
        ["--task clumps:4", "--task parity:3 --method greedy", &format!("{EVERY_RULE} --sweeps 50")]
    {
        let train = format!("train {options} --runs 2 --seed 3");
        let software = desk.json(&train);
        let sim = desk.json(&format!("{train} --engine sim"));
        assert_eq!(bits(&sim), bits(&software), "{options}");
        assert!(
            software["cycles"].is_null()
                && sim["cycles"].as_u64().unwrap() > 6 * sim["runs"][0]["presentations"].as_u64().unwrap()
        );
    }
    desk.json("train --task xor --runs 1 --seed 1 --engine sim --vcd waves.vcd");
    assert!(["temperature", "net_energy"].iter().all(|signal| desk.read("waves.vcd").contains(signal)));
}

#[test]
fn the_verilog_is_lint_clean_and_passes_its_bench() {
    let desk = with_table();
    for options in
        ["--task clumps:5", EVERY_RULE, "--task xor --hidden 1 --weights 0:1", "table.csv --tie-penalty 1"]
    {
        desk.json(&format!("verilog --core trainer {options} --sweeps 2 --out out"));
        desk.shell("verilator --lint-only -Wall out/rtl/*.v").exits(0);
        if !options.contains("table") {
            assert!(
                desk.shell("iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v && vvp bench")
                    .exits(0)
                    .out
                    .contains("PASS")
            );
        }
    }
}

#[test]
fn a_broken_acceptance_rule_is_caught() {
    // Always uphill, never level, and the wrong temperature.
    for (old, new) in [(" >= ", " <= "), (" >= ", " > "), (" >> ", " << ")] {
        let desk = Desk::new();
        let verify = "verify --task parity:3 --verilog out --seed 1 --sweeps 30 --json";
        desk.json("verilog --core trainer --task parity:3 --hidden 2 --out out");
        if new == " <= " {
            desk.lehr(verify).exits(0);
        }
        desk.edit("out/rtl/lehr_metropolis.v", old, new);
        let verdict = desk.lehr(verify).fails(1, &["mismatch in run 0"]).json();
        let found = &verdict["first_mismatch"];
        assert!(
            verdict["match"] == false
                && found["sweep"].as_u64().unwrap() > 0
                && found["expected"] != found["actual"]
        );
    }
}

#[test]
fn a_wrong_energy_is_caught_before_it_moves_a_weight() {
    let desk = Desk::new();
    desk.json("verilog --core trainer --task xor --out out");
    desk.edit("out/rtl/lehr_metropolis.v", "assign energy = ", "assign energy = ~");
    desk.lehr("verify --task xor --verilog out --seed 1").fails(1, &["sweep 0, the energy"]);
}

#[test]
fn what_the_core_cannot_do_is_refused() {
    let desk = Desk::with("graph", "2 1\n1 2 1\n");
    desk.lehr("solve graph --core trainer").fails(2, &["lehr train"]);
    desk.lehr("verify --task xor --core spatial").fails(2, &["--core trainer"]);
    desk.lehr("verilog --core trainer --out out").fails(2, &["--task"]);
    desk.lehr("verilog --core trainer --task clumps:13 --out out").fails(1, &["4096 patterns"]);
    desk.lehr("build --core trainer --task clumps:12 --board ulx3s-85f --out out")
        .fails(1, &["does not fit"]);
    desk.json("verilog --core trainer --task xor --out out");
    desk.lehr("verify --task parity:3 --verilog out").fails(2, &["other data"]);
}

#[cfg(unix)]
#[test]
fn an_emulated_board_trains_the_same_net_as_software() {
    let desk = Desk::new();
    desk.json("verilog --core trainer --task parity:3 --board ulx3s-85f --out out");
    let (_emulator, port) = desk.emulate("out");
    let train = "train --task parity:3 --runs 2 --seed 3";
    let board = format!("--engine board --port {port}");
    assert_eq!(bits(&desk.json(&format!("{train} {board}"))), bits(&desk.json(train)));
    desk.lehr(&format!("train --task xor {board}")).fails(3, &["wrong bitstream"]);
}
