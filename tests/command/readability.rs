//! What a reviewer of the written Verilog looks for.

use crate::graphs::{self, UNIT_KINDS};
use crate::support::Desk;
use std::collections::BTreeMap;

/// The files of `rtl/` that the arguments give, by name.
fn rtl(graph: &str, arguments: &str) -> BTreeMap<String, String> {
    let desk = Desk::with("graph", graph);
    desk.json(&format!("verilog {arguments} --out out --sweeps 1"));
    desk.files("out/rtl")
}

fn ten_unit_graphs() -> [String; 4] {
    [
        include_str!("../../examples/petersen.txt").into(),
        graphs::random(10, 0.3, -1..=1, 1),
        graphs::random(10, 0.75, 1..=3, 2),
        graphs::random(10, 0.5, -50..=50, 3),
    ]
}

/// Whether a name has a part such as `v2`, `w32` or `of_0`.
fn is_clone(file: &str) -> bool {
    let numbered = |mark| file.split(mark).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    ["_v", "_w", "_of_"].into_iter().any(numbered)
}

/// Whether a negated bracket starts with another negation.
fn negates_twice(line: &str) -> bool {
    let after_negation = line.split(['!', '~']).collect::<Vec<_>>();
    after_negation.windows(3).any(|parts| parts[1].chars().all(|c| c == '('))
}

#[test]
fn a_spatial_core_of_ten_units_has_at_most_36_files_with_its_test_bench() {
    for graph in ten_unit_graphs() {
        for kind in UNIT_KINDS {
            let files = rtl(&graph, &format!("graph {kind}"));
            assert!(files.len() < 36, "{kind}: {:?}", files.keys());
        }
    }
}

#[test]
fn every_core_comments_its_ports_and_has_no_clones_or_double_negations() {
    assert!(is_clone("lehr_delay_w32.v") && negates_twice("if (!(!busy))"));
    let spatial = ten_unit_graphs().map(|graph| (graph, "graph"));
    let others = [
        "graph --ensemble 5 --bus axi-lite",
        "graph --ensemble inf --bus wishbone",
        "graph --hopfield --board icebreaker",
        "--core programmable --board ulx3s-25f",
        "--core programmable --bus axi-stream --units 16",
        "--core array --board ulx3s-25f",
        "--task parity:4",
    ];
    let others = others.map(|arguments| (graphs::random(40, 0.4, 1..=1, 4), arguments));
    for (graph, arguments) in spatial.into_iter().chain(others) {
        let files = rtl(&graph, arguments);
        assert_eq!(files.keys().find(|name| is_clone(name)), None, "{arguments}");
        let lines = || files.values().flat_map(|text| text.lines());
        assert_eq!(lines().find(|line| negates_twice(line)), None, "{arguments}");
        let ports: Vec<_> =
            lines().filter(|line| line.starts_with("  input ") || line.starts_with("  output ")).collect();
        let commented = ports.iter().filter(|port| port.contains("//")).count();
        assert!(
            !ports.is_empty() && 10 * commented >= 6 * ports.len(),
            "{arguments}: {commented} of {}",
            ports.len()
        );
    }
}
