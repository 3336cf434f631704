//! `--out` never destroys what lehr did not write.

use crate::graphs;
use crate::support::Desk;

fn desk() -> Desk {
    Desk::with("graph", graphs::torus(4, 4, 1))
}

#[test]
fn foreign_files_stay_and_stale_modules_go() {
    let desk = desk();
    desk.write("out/rtl/mine.v", "mine");
    desk.json("verilog graph --out out --hopfield");
    assert!(desk.path("out/rtl/lehr_hopfield_unit.v").exists());
    desk.json("verilog graph --out out");
    assert!(!desk.path("out/rtl/lehr_hopfield_unit.v").exists());
    assert_eq!(desk.read("out/rtl/mine.v"), "mine");
}

#[test]
fn a_foreign_file_in_the_way_stops_everything() {
    for name in
        ["out/rtl/lehr_core.v", "out/lehr.json", "out/Makefile", "out/build/yosys.log", "out/tb", "out"]
    {
        let desk = desk();
        desk.write(name, "mine");
        desk.lehr("verilog graph --out out --board ulx3s-85f").fails(2, &[name]);
        assert_eq!(desk.read(name), "mine");
        assert!(!desk.path("out/rtl/lehr_lfsr.v").exists());
    }
}

#[test]
fn each_edit_is_kept() {
    let desk = desk();
    desk.json("verilog graph --out out");
    for (copy, text) in [(1, "first"), (2, "second")] {
        desk.write("out/rtl/lehr_lfsr.v", text);
        desk.lehr("verilog graph --out out").fails(0, &["was edited"]);
        assert_eq!(desk.read(&format!("out/rtl/lehr_lfsr.v.edited-{copy}")), text);
    }
}

#[test]
fn bad_input_leaves_an_earlier_folder_whole() {
    let desk = desk();
    desk.json("verilog graph --out out");
    let before = desk.files("out/rtl");
    for options in ["--prob-bits 3", "--board nowhere", "--board ulx3s-85f --baud 0", "--sweeps 0"] {
        desk.lehr(&format!("verilog graph --out out {options}")).exits(2);
    }
    assert_eq!(desk.files("out/rtl"), before);
}

#[test]
fn a_manifest_is_not_trusted_beyond_its_folder_or_its_version() {
    for (old, new, cause) in [
        ("\"outputs\":[", "\"outputs\":[\"../graph\"", "not inside its folder"),
        ("\"format_version\":3", "\"format_version\":4", "update lehr"),
    ] {
        let desk = desk();
        desk.json("verilog graph --out out");
        desk.edit("out/lehr.json", old, new);
        desk.lehr("verilog graph --out out").fails(2, &["lehr.json", cause]);
        assert!(desk.path("graph").exists());
    }
}
