//! Finished work survives a board that stops answering.

use super::bench::Stranger;
use crate::graphs;
use crate::support::Desk;
use serde_json::Value;

/// The result of a command whose cable goes dead after so many bytes one way.
fn cut_off(desk: &Desk, port: &str, arguments: &str, mut bytes_left: usize) -> Value {
    let cable = Stranger::cable(port, move |bytes| {
        bytes_left = bytes_left.saturating_sub(bytes.len());
        if bytes_left > 0 { bytes.into() } else { Vec::new() }
    });
    let outcome = desk.lehr(&format!("{arguments} --engine board --port {} --json", cable.port));
    let result = outcome.fails(3, &["error: "]).json();
    assert_eq!(result["interrupted"], true, "{arguments}");
    result
}

#[test]
fn solve_and_sample_give_what_software_gives_as_far_as_they_came() {
    for (command, key) in [
        ("solve graph --sweeps 5 --runs 20000", "runs"),
        ("solve graph --sweeps 5 --runs 2000 --all", "runs"),
        ("sample graph --temp 1 --burn-in 1 --samples 2000 --prob-bits 12", "samples"),
    ] {
        let desk = Desk::with("graph", graphs::torus(4, 4, 1));
        desk.json("verilog graph --board icebreaker --out out");
        let (_emulator, port) = desk.emulate("out");
        let result = cut_off(&desk, &port, &format!("{command} --report page.html"), 4000);
        let partial = result[key].as_array().unwrap();
        let whole = desk.json(command);
        assert!(!partial.is_empty() && whole[key].as_array().unwrap().starts_with(partial), "{command}");
        assert!(desk.read("page.html").contains("interrupted"));
    }
}

#[test]
fn train_saves_the_best_net_so_far() {
    let desk = Desk::new();
    desk.json("verilog --task xor --board icebreaker --out out");
    let (_emulator, port) = desk.emulate("out");
    let result = cut_off(&desk, &port, "train --task xor --sweeps 2 --runs 1000 --save net.json", 6000);
    assert!((1..1000).contains(&result["runs"].as_array().unwrap().len()));
    assert!(lehr::internal::Classifier::read(desk.path("net.json")).is_ok());
}
