//! One spatial core, built for a graph, with many sets of weights.

use crate::graphs::{self, lattice};
use crate::support::Desk;

fn assert_one_folder_takes_other_weights(side: usize) {
    let desk = Desk::with("glass", lattice(side, &[-1, 1], 1));
    desk.write("zeros", lattice(side, &[-1, 0, 1], 2));
    desk.write("absent", graphs::without_zeros(&lattice(side, &[-5, 0, 5], 3)));
    let written = desk.json("verilog glass --loadable --out out");
    assert_eq!((&written["units"], &written["cycles_per_sweep"]), (&side.pow(3).into(), &2.into()));
    for (file, has_note) in [("zeros", false), ("absent", true)] {
        let outcome = desk.lehr(&format!("verify {file} --verilog out --sweeps 3 --json")).exits(0);
        assert_eq!((&outcome.json()["match"], &outcome.json()["sweeps_compared"]), (&true.into(), &3.into()));
        assert_eq!(outcome.err.contains("loaded as 0"), has_note, "{}", outcome.err);
    }
}

#[test]
fn one_folder_is_verified_with_other_weights() {
    assert_one_folder_takes_other_weights(4);
}

#[test]
#[ignore = "slow"]
fn so_is_that_of_a_lattice_of_512_spins() {
    assert_one_folder_takes_other_weights(8);
}

#[test]
fn a_fault_in_a_scan_chain_is_found() {
    let desk = Desk::with("glass", lattice(4, &[-1, 1], 1));
    desk.json("verilog glass --loadable --out out");
    desk.edit("out/rtl/lehr_degree_6_loadable_unit.v", "assign scan_out_0 = ", "assign scan_out_0 = !");
    desk.lehr("verify glass --verilog out --sweeps 5").fails(1, &["mismatch"]);
}

#[test]
fn another_graph_or_wider_weights_are_refused_with_the_cause() {
    let desk = Desk::with("path", "4 3\n1 2 1\n2 3 0\n3 4 -3\n");
    desk.json("verilog path --loadable --out out");
    for (text, options, cause) in [
        (
            "4 3\n1 2 1\n2 4 1\n3 4 1\n",
            "",
            "lacks 1 link of this problem, such as that between variable 2 and variable 4",
        ),
        ("5 2\n1 2 1\n2 3 1\n", "", "another graph: it has 4 units, and this problem has 5"),
        ("4 2\n1 2 1\n2 3 4\n", "", "of 3 bits, and the weights of this problem need 4"),
        ("# vartype=SPIN\n0 1 1\n2 3 1\n3 3 9\n", "", "of 3 bits, and the fields of this problem need 5"),
        ("4 1\n1 2 1\n", "--prob-bits 8", "give --prob-bits 12"),
        ("4 1\n1 2 1\n", "--ensemble 3", "has Boltzmann units, not ensembles of 3"),
    ] {
        desk.write("other", text);
        desk.lehr(&format!("verify other --verilog out {options}")).fails(2, &[cause]);
    }
    // A link of weight zero is built in, and costs nothing where the core lacks it.
    desk.write("other", "4 3\n1 4 0\n2 3 3\n3 4 1\n");
    desk.json("verify other --verilog out --sweeps 2");
    desk.lehr("verilog path --loadable --weight-bits 31 --ensemble inf --out wide")
        .fails(1, &["fewer --weight-bits"]);
}

#[test]
fn weights_are_rounded_only_if_the_user_asks() {
    let desk = Desk::with("real", "# vartype=SPIN\n0 1 0.731\n1 2 -0.402\n2 2 1.913\n");
    desk.write("other", "# vartype=SPIN\n0 1 -0.55\n1 2 0.978\n");
    desk.lehr("verilog real --loadable --weight-bits 4 --out out").fails(0, &["rounding to 4 bits"]);
    desk.json("verify real --verilog out --sweeps 2");
    desk.lehr("verify other --verilog out").fails(2, &["--weight-bits 4 rounds them"]);
    desk.lehr("verify other --verilog out --sweeps 2 --weight-bits 4").fails(0, &["rounding to 4 bits"]);
}

#[test]
fn every_form_is_lint_clean_and_passes_its_test_bench() {
    let desk = Desk::with("graph", graphs::random(10, 0.4, -1..=1, 2));
    desk.write("formula.cnf", "p cnf 4 3\n1 -2 3 0\n-1 2 4 0\n2 -3 -4 0\n");
    desk.write("point", graphs::ONE_VERTEX);
    for options in [
        "graph --board ulx3s-85f",
        "graph --weight-bits 5 --replicas 2 --bus axi-lite",
        "graph --weight-bits 12 --ensemble 3",
        "graph --hopfield",
        "formula.cnf",
        "point",
    ] {
        desk.json(&format!("verilog {options} --loadable --out out --sweeps 6"));
        assert_eq!(desk.shell("verilator --lint-only -Wall out/rtl/*.v").exits(0).err, "", "{options}");
        let bench = desk.shell("iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v && vvp bench").exits(0);
        assert_eq!(bench.out.trim(), "PASS", "{options}");
    }
}

#[test]
fn software_makes_the_runs_and_samples_of_the_circuit() {
    let desk = Desk::with("zeros", lattice(4, &[-2, 0, 1], 5));
    for (command, key) in [
        ("solve zeros --runs 5 --sweeps 9 --all", "runs"),
        ("sample zeros --temp 2 --samples 4 --prob-bits 12", "samples"),
    ] {
        let [software, circuit] =
            ["software", "sim"].map(|engine| desk.json(&format!("{command} --loadable --engine {engine}")));
        assert!(software[key].is_array() && software[key] == circuit[key], "{command}");
    }
    let solved = desk.json("solve zeros --loadable --runs 5 --sweeps 9 --engine sim --replicas 2");
    let replay: Vec<String> = serde_json::from_value(solved["replay"].clone()).unwrap();
    assert_eq!(desk.json(&format!("solve zeros {}", replay.join(" ")))["assignment"], solved["assignment"]);
}

#[test]
fn info_counts_links_of_weight_zero_and_the_time_to_load() {
    let desk = Desk::with("zeros", lattice(8, &[-1, 0, 1], 1));
    let info = desk.json("info zeros --loadable --board ulx3s-85f --runs 1 --sweeps 1");
    assert_eq!((&info["links"], &info["weight_bits"]), (&1536.into(), &2.into()));
    let core =
        info["fit"]["cores"].as_array().unwrap().iter().find(|core| core["core"] == "spatial").unwrap();
    // Sixteen bits a unit, and PLAN twice, with 9% of escapes and padding, in two frames of ten bits a byte.
    assert_eq!(core["load_seconds"], (((512.0 * 2.0 + 8.0) * 1.09_f64).floor() + 2.0 * 22.0) * 10.0 / 3e6);
}

#[test]
fn other_cores_ignore_it_with_a_note() {
    let desk = Desk::with("zeros", lattice(3, &[-1, 0, 1], 1));
    let solve = "solve zeros --engine sim --core programmable --sweeps 5 --json";
    let noted = desk.lehr(&format!("{solve} --loadable")).fails(0, &["--loadable has no effect"]);
    assert_eq!(noted.json()["assignment"], desk.lehr(solve).json()["assignment"]);
}
