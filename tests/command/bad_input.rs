//! Bad files and options exit 2 with the cause, and a missing tool exits 3.

use crate::graphs;
use crate::support::{Desk, Outcome};

#[test]
fn a_bad_file_is_named_with_its_line_and_cause() {
    Desk::new().lehr("solve absent.txt").fails(2, &["absent.txt", "No such file"]);
    for (text, line, cause) in [
        ("", "line 1", "empty"),
        ("3 2\n1 2 1\n", "line 2", "ends here"),
        ("3 2\n1 2 1\n2 3", "line 3", "expected"),
        ("3 1\n1 4 1\n", "line 2", "out of range"),
        ("3 1\n1 2 heavy\n", "line 2", "not a number"),
    ] {
        let desk = Desk::with("bad.txt", text);
        for command in ["solve", "verify", "verilog --out out", "build --out out --board ulx3s-85f"] {
            desk.lehr(&format!("{command} bad.txt")).fails(2, &["bad.txt", line, cause]);
        }
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_bad_option_is_explained() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    desk.write("other", graphs::torus(4, 4, 2));
    desk.json("verilog graph --out out");
    for (arguments, cause) in [
        ("solve graph --runs 0", "runs"),
        ("solve graph --sweeps 0", "at least one sweep"),
        ("solve graph --ensemble 0", "constituents"),
        ("solve graph --ensemble 2 --hopfield", "cannot be used with"),
        ("solve graph --temp 1:2", "hot to cold"),
        ("solve graph --temp -1", "0 or more"),
        ("solve graph --temp nan", "finite"),
        ("solve graph --vcd run.vcd", "--engine sim"),
        ("verify graph --vcd nowhere/run.vcd", "nowhere/run.vcd"),
        ("verify graph --engine software", "no circuit"),
        ("verify graph --verilog out --engine sim", "icarus"),
        ("verify graph --verilog out --uart", "no UART"),
        ("verify graph --verilog nowhere", "lehr.json"),
        ("verify other --verilog out", "another problem"),
        ("build graph --out out --board nowhere", "ulx3s-85f"),
        ("build graph --out out --board ulx3s-85f --clock nan", "PLL"),
    ] {
        desk.lehr(arguments).fails(2, &[cause]);
    }
}

#[test]
fn a_missing_tool_comes_with_the_way_to_install_it() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    let bare = |arguments| {
        Outcome::of(desk.command(arguments).env("PATH", desk.path("")).env("XDG_DATA_HOME", desk.path("")))
    };
    bare("verify graph --engine icarus").fails(3, &["install iverilog"]);
    bare("solve graph --engine verilator").fails(3, &["install verilator"]);
    bare("build graph --board ulx3s-85f --out out").fails(3, &["install yosys"]);
    bare("verify graph").exits(0);
    assert!(bare("doctor").exits(0).out.contains("missing  yosys"));
    assert!(desk.lehr("doctor").exits(0).out.contains("found    yosys"));
}
