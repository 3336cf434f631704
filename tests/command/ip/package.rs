//! The FuseSoC core file, the C files, the data sheet and `--name`.

use super::{BENCH, PORTS, desk, solution, with_tools};
use crate::graphs;
use crate::support::{Desk, Outcome};
use lehr_model::plan::Plan;
use std::collections::BTreeSet;

const STRICT: &str = "-Wall -Wextra -Wpedantic -Wconversion -Werror";

#[test]
fn fusesoc_lints_and_simulates_and_the_c_example_finds_the_answer() {
    let desk = desk();
    let levels: String = solution(&desk, "").iter().map(|level| format!(" {level}")).collect();
    for (options, top) in PORTS {
        desk.json(&format!("verilog graph --name {top}_ip --out {top} {options}"));
        let run =
            |target| with_tools(&desk, &format!("fusesoc --cores-root {top} run --target {target} {top}_ip"));
        let lint = run("lint").exits(0);
        assert!(!lint.err.contains("Warning"), "{}", lint.err);
        assert!(run("sim").exits(0).out.contains("\nPASS\n"), "{top}");
        assert!(run("example").exits(0).out.contains(&format!("levels:{levels}\nPASS\n")), "{top}");
        desk.shell(&format!(
            "gcc -std=c99 {STRICT} -c {top}/sw/*.c && g++ {STRICT} -D{}_IP_BASE=0x40000000 -c {top}/sw/*.c",
            top.to_uppercase()
        ))
        .exits(0);
    }
}

#[test]
fn fusesoc_and_the_c_example_fail_on_a_broken_core() {
    let desk = desk();
    desk.json("verilog graph --bus wishbone --out out");
    desk.edit("out/rtl/lehr_wishbone.v", "wb_dat_o = answer", "wb_dat_o = {answer[31:1], 1'b0}");
    for (target, complaint) in [("lint", "UNUSED"), ("sim", "FAIL")] {
        let Outcome { out, err, .. } =
            with_tools(&desk, &format!("fusesoc --cores-root out run --target {target} lehr")).exits(1);
        assert!((out + &err).contains(complaint), "{target}");
    }
    desk.write(
        "dead.c",
        "unsigned lehr_read(unsigned at) { return 0; } void lehr_write(unsigned at, unsigned word) {}",
    );
    assert!(desk.shell("gcc -o example out/sw/*.c dead.c && ./example").exits(1).out.ends_with("FAIL\n"));
}

#[test]
fn the_header_makes_the_models_inverse_temperatures() {
    let desk = Desk::with("graph", graphs::random(8, 0.8, -300..=300, 1));
    let temperatures = [0.0, 1e-9, 0.01, 0.3, 1.0, 7.25, 1234.5, 1e9, 1e40];
    let list: String = temperatures.iter().map(|temperature| format!("{temperature:?}, ")).collect();
    desk.write(
        "betas.c",
        format!(
            r#"#include "out/sw/lehr.h"
            #include <stdio.h>
            int main(void) {{ double all[] = {{{list}}}; for (int at = 0; at < {}; at++) printf("%u ", lehr_beta(all[at])); }}"#,
            temperatures.len()
        ),
    );
    for options in ["--prob-bits 6", "--prob-bits 16 --ensemble 7 --weight-bits 5"] {
        desk.json(&format!("verilog graph --out out {options}"));
        let manifest: serde_json::Value = serde_json::from_str(&desk.read("out/lehr.json")).unwrap();
        let plan: Plan = serde_json::from_value(manifest["core"]["spatial"]["plan"].clone()).unwrap();
        let beta = |temperature| format!("{} ", plan.sigmoid().beta(temperature / plan.gap_step()).0);
        assert_eq!(
            desk.shell("gcc -o betas betas.c && ./betas").exits(0).out,
            temperatures.map(beta).concat()
        );
    }
}

#[test]
fn cores_with_different_names_share_one_design_and_one_program() {
    let desk = desk();
    desk.write("other", graphs::random(9, 0.6, -5..=5, 2));
    desk.json("verilog graph --bus wishbone --name left --out a");
    desk.json("verilog other --bus wishbone --name Right_ --ensemble 3 --out b");
    assert!(desk.files("a/rtl").keys().all(|name| name.starts_with("left_")));
    assert!(desk.path("a/left.core").exists() && desk.path("b/Right_.core").exists());
    // Both benches run side by side, so that a module taken from the wrong core would show.
    for bench in ["a/tb/left_wishbone_tb.v", "b/tb/Right_wishbone_tb.v"] {
        desk.edit(bench, "$finish;", "#100000 $finish;");
        desk.edit(bench, "$fatal(1, \"FAIL: the core did not finish\");", "");
    }
    assert_eq!(
        desk.shell("iverilog -g2005 -o both ?/tb/*.v ?/rtl/*.v && vvp both").exits(0).out,
        "PASS\nPASS\n"
    );
    desk.write("both.c", "#include \"a/sw/left.h\"\n#include \"b/sw/Right_.h\"\nint units = LEFT_PLAN_UNITS + RIGHT_PLAN_UNITS;\n");
    desk.shell(&format!("gcc {STRICT} -c both.c")).exits(0);
    assert_eq!(desk.json("verify other --verilog b --sweeps 3")["match"], true);
}

#[test]
fn a_board_takes_a_name_but_no_bus() {
    let desk = desk();
    assert_eq!(desk.json("verilog graph --board ulx3s-85f --name left --out out")["top"], "left_board");
    assert_eq!(desk.shell(&format!("cd out && {BENCH}")).exits(0).out, "PASS\n");
    desk.lehr("verilog graph --board ulx3s-85f --bus wishbone --out out").fails(2, &["bus"]);
}

#[test]
fn a_name_that_would_need_quoting_is_refused() {
    let desk = desk();
    for name in
        ["", "9lives", "_a", "a__b", "a b", "../a", "a*/", "$(x)", "<script>", "a\nb", "é", &"a".repeat(49)]
    {
        Outcome::of(desk.command("verilog graph --out out --name").arg(name)).fails(2, &["cannot be a name"]);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn the_names_of_files_and_variables_change_nothing_that_is_written() {
    const ODD: &str = "it's \"a\" */ $(touch x) <script>";
    let model = |first: &str| {
        let labels = serde_json::json!([first, "b", "c"]);
        format!(
            r#"{{"type": "BinaryQuadraticModel", "version": {{"bqm_schema": "3.0.0"}}, "use_bytes": false,
            "index_type": "int32", "bias_type": "float64", "num_variables": 3, "num_interactions": 2,
            "variable_labels": {labels}, "variable_type": "SPIN", "offset": 0.0, "info": {{}},
            "linear_biases": [1.0, 0.0, -1.0], "quadratic_biases": [1.0, -2.0],
            "quadratic_head": [0, 1], "quadratic_tail": [1, 2]}}"#
        )
    };
    let desk = Desk::with("plain.json", model("a"));
    desk.write(&format!("{ODD}.json"), model(ODD));
    for options in ["--bus axi-lite", "--board ulx3s-85f", "--unit"] {
        desk.json(&format!("verilog plain.json --out plain {options}"));
        let mut command = desk.command(&format!("verilog {options}"));
        Outcome::of(command.arg(format!("{ODD}.json")).args(["--out", ODD])).exits(0);
        desk.shell("diff -r plain it*/\\ *script\\>").exits(0);
    }
}

/// The rows of the tables of a page, as lists of cells.
fn rows(page: &str) -> impl Iterator<Item = Vec<&str>> {
    page.lines().filter(|line| line.starts_with("| ")).map(|line| line.split('|').map(str::trim).collect())
}

#[test]
fn the_data_sheet_has_the_ports_of_the_verilog() {
    let desk = desk();
    for (options, top) in PORTS.into_iter().chain([("--unit --ensemble 9", "unit")]) {
        desk.json(&format!("verilog graph --out out {options}"));
        let port = |row: Vec<&str>| {
            let range = if row[3] == "1" {
                String::new()
            } else {
                format!("[{}:0] ", row[3].parse::<u32>().unwrap() - 1)
            };
            format!("{:6} wire {range}{}", format!("{}put", row[2]), row[1].trim_matches('`'))
        };
        let sheet = desk.read("out/lehr.md");
        let verilog = desk.read(&format!("out/rtl/lehr_{top}.v"));
        let listed: BTreeSet<_> =
            rows(&sheet).filter(|row| ["in", "out"].contains(&row[2])).map(port).collect();
        let declared =
            verilog.lines().map(|line| line.split("//").next().unwrap().trim().trim_end_matches(','));
        let declared = declared.filter(|line| line.starts_with("input") || line.starts_with("output"));
        assert_eq!(listed, declared.map(String::from).collect(), "{top}");
    }
}
