//! An option that has no effect beside the others gets a note.

use crate::graphs;
use crate::support::{Desk, Outcome};
use serde_json::Value;

fn desk() -> Desk {
    let desk = Desk::with("graph", graphs::torus(3, 3, 1));
    desk.write("temperatures", "3\n2\n1\n");
    desk.write("earlier.json", desk.json("solve graph --sweeps 1").to_string());
    desk
}

/// The flags that have a note, in alphabetical order.
fn noted(outcome: &Outcome) -> String {
    let notes =
        outcome.err.lines().filter_map(|line| line.strip_prefix("note: ")?.split_once(" has no effect "));
    notes.map(|(flag, _)| flag).collect::<Vec<_>>().join(" ")
}

fn without_times(mut result: Value) -> Value {
    result
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["seconds", "timing", "found_after"].contains(&key.as_str()));
    result
}

#[test]
fn a_noted_option_leaves_the_result_as_it_was() {
    let desk = desk();
    for (command, option) in [
        ("solve graph --runs 4", "--core array"),
        ("solve graph --runs 4", "--board icebreaker"),
        ("solve graph --runs 4", "--replicas 2"),
        ("solve graph", "--threads 2"),
        ("solve graph --runs 2 --sweeps 3 --engine sim", "--threads 2"),
        ("solve graph --hopfield", "--schedule linear"),
        ("solve graph --temp 2", "--schedule LINEAR"),
        ("sample graph --temp 1 --samples 2", "--core spatial"),
        ("sample graph --temp 1 --samples 2 --burn-in 1 --engine sim", "--replicas 2"),
        ("verify graph --sweeps 2", "--threads 2"),
        ("verify --task xor --sweeps 2", "--weight-bits 4"),
        ("verify --task xor --sweeps 2", "--schedule linear"),
        ("verify --task xor --sweeps 2", "--board icebreaker"),
        ("verilog --task xor --out out", "--replicas 2"),
        ("verilog --unit --out unit", "--hidden 3"),
        ("train --task xor", "--board icebreaker"),
        ("train --task xor --runs 1", "--threads 2"),
        ("info graph", "--prob-bits 8"),
        ("convert graph --to bqm", "--drop-offset"),
        ("convert graph out.mtx", "--drop-offset"),
    ] {
        let [plain, with] =
            ["", option].map(|option| desk.lehr(&format!("{command} {option} --json")).exits(0));
        assert_eq!(
            [noted(&plain), noted(&with)],
            ["", option.split(' ').next().unwrap()],
            "{command} {option}"
        );
        assert_eq!(without_times(plain.json()), without_times(with.json()), "{command} {option}");
    }
}

/// Notes come before any work, so a command that stops at a missing file shows them too.
#[test]
fn exactly_the_ignored_options_are_noted() {
    let desk = desk();
    desk.json("verilog graph --hopfield --out hopfield");
    desk.json("verilog --task xor --out trainer");
    for (command, flags) in [
        ("solve missing --hopfield --temp 2:1 --seed 1", "--temp"),
        ("solve missing --hopfield --start earlier.json --seed 1", "--seed"),
        ("solve missing --hopfield --start earlier.json --seed 1 --order Random", ""),
        ("solve missing --hopfield --schedule temperatures", ""),
        ("solve missing --schedule linear --temp 2:1 --threads 2 --time-limit 1", ""),
        ("solve missing --threads 2 --target 1 --sweeps 9", ""),
        ("solve missing --engine sim --core spatial --board icebreaker --replicas 2 --runs 2", ""),
        (
            "solve missing --engine BOARD --core spatial --board icebreaker --replicas 2",
            "--board --core --replicas",
        ),
        ("sample missing --hopfield --temp 1 --samples 1", "--temp"),
        ("sample missing --temps 1,2 --samples 1 --threads 2", ""),
        ("sample missing --temps 1,2 --samples 1 --threads 2 --tempering", "--threads"),
        ("sample missing --temp 1 --samples 1 --runs 2 --engine sim --replicas 2", ""),
        ("sample missing --temp 1 --samples 1 --runs 2 --engine sim --replicas 2 --tempering", "--replicas"),
        ("bench missing --core spatial --threads 2", "--core"),
        ("bench missing --engine sim,icarus --core spatial --threads 2", "--threads"),
        ("bench missing --engine software,sim --core spatial --threads 2", ""),
        ("verify missing --engine board --core trainer --uart", "--uart"),
        (
            "verify missing --verilog hopfield --core spatial --board icebreaker --temp 1",
            "--board --core --temp",
        ),
        ("verify missing --verilog hopfield --engine gates --board icebreaker", ""),
        ("verify missing --verilog trainer --maximise --clamp 1=1 --temp 1", "--clamp --maximize"),
        ("verilog --core programmable --colors 3 --prob-bits 1 --out out", "--colors"),
        ("build missing --core trainer --board icebreaker --ensemble 4 --out out", "--ensemble"),
        ("build missing --board icebreaker --replicas 2 --clock 12 --out out", ""),
        ("train missing --method greedy --temp 2 --cooling 0.5 --sweeps 9", "--cooling --temp"),
        ("train missing --engine sim --threads 2", "--threads"),
        ("train missing --engine sim --threads 2 --folds 2", ""),
        ("train --paper --runs 0 --no-header --baud 9600", "--baud --no-header"),
        ("info missing --prob-bits 8 --board icebreaker", ""),
        ("info missing --prob-bits 8 --ensemble inf", ""),
        ("convert missing out.json --to qubo --drop-offset", ""),
    ] {
        assert_eq!(noted(&desk.lehr(command).exits(2)), flags, "{command}");
    }
}
