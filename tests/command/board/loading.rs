//! `build --program` and `--flash`, with mocks of the tools and an emulator for the board.

use super::bench::Stranger;
use crate::graphs;
use crate::support::{Desk, Outcome};
use std::os::unix::fs::symlink;
use std::process::Command;

/// Stands in for every tool, and writes whichever output it is asked for.
const MOCK_TOOL: &str = r#"#!/bin/sh
case "$*" in
  -b*) echo "$@" > loaded; printf "$SAYS"; exit ${CODE:-0} ;;
  --list-boards) printf '%s\n' 'board name' ulx3s ice40_generic colorlight-i5 ecpix5 tangnano9k tangprimer20k ;;
  -V) echo Yosys 0.71 ;;
  *.ys) touch build/lehr_board.netlist.json ;;
  *--report*)
    touch build/lehr_board.routed
    printf 'Info: 1 LCs used as LUT4 and DFF\nInfo: 1 LCs used as DFF only\n'
    for cell in TRELLIS_COMB TRELLIS_FF DP16KD ICESTORM_LC ICESTORM_RAM LUT4 DFF BSRAM; do
      used="$used${used:+,}\"$cell\": {\"used\": 1}"
    done
    echo "{\"fmax\": {\"clock\": {\"achieved\": ${FMAX:-60}}}, \"utilization\": {$used}}" > build/lehr_board.report.json ;;
  *) for path; do case $path in *.new.*) echo "${BITS:-bits}" > $path; esac; done; test "$BITS" != half ;;
esac
"#;
const TOOLS: &str =
    "YOSYS YOSYS_GOWIN NEXTPNR_ICE40 NEXTPNR_ECP5 NEXTPNR_GOWIN ICEPACK ECPPACK GOWIN_PACK OPENFPGALOADER";
const FALSE_ALARM: (&str, &str) = ("SAYS", r"Done\nCRC check : FAIL\nRead: 0x0000431b checksum: 0xb4bb\n");

pub fn desk() -> Desk {
    let desk = Desk::with("graph", graphs::torus(3, 3, 1));
    desk.write("tool", MOCK_TOOL);
    desk.shell("chmod +x tool && mkdir dev").exits(0);
    desk
}

pub fn mocked(desk: &Desk, command: &mut Command, variables: &[(&str, &str)]) -> Outcome {
    let tools = TOOLS.split(' ').map(|tool| (format!("LEHR_{tool}"), desk.path("tool")));
    Outcome::of(command.envs(tools).env("LEHR_DEVICES", "dev").envs(variables.iter().copied()))
}

fn build(desk: &Desk, options: &str, variables: &[(&str, &str)]) -> Outcome {
    mocked(desk, &mut desk.command(&format!("build graph --clock 50 --out out --board {options}")), variables)
}

#[test]
fn only_a_bitstream_that_meets_timing_is_loaded() {
    let desk = desk();
    let program = |variable| build(&desk, "ulx3s-85f --program", &[variable]);
    program(("LEHR_OPENFPGALOADER", "./absent")).fails(3, &["openFPGALoader was not found"]);
    assert!(!desk.path("out").exists());
    program(("FMAX", "40")).fails(1, &["timing is missed"]);
    assert!(!desk.path("out/loaded").exists());
    let sent = program(("SAYS", r"Loading: [= ] 50%%\rLoading: [==] 100%%\n\033[32mDone\033[0m\n"));
    let sent = sent.fails(0, &["says:\nLoading: [==] 100%\nDone\n", "not confirmed"]);
    assert!(sent.out.contains("not confirmed") && !sent.out.contains("loaded"), "{}", sent.out);
    assert_eq!(desk.read("out/loaded"), "-b ulx3s --write-sram build/lehr_board.bit\n");
}

#[test]
fn a_failed_load_exits_3_with_the_words_of_the_loader_whatever_its_exit_code() {
    for (options, says, code, phrases) in [
        (
            "ulx3s-85f --program",
            "unable to open ftdi device",
            "1",
            &["check its cable", "plugdev", "unable to"][..],
        ),
        ("ulx3s-85f --program", "", "1", &["nothing (exit status: 1)"]),
        ("icebreaker --program", r"Wait for CDONE \033[31mFAIL\033[0m", "0", &["CDONE FAIL", "jumpers"]),
        ("hx8k-breakout --flash", r"Erasing: [= ] 3%%\nFail\nWait for CDONE DONE", "0", &["Fail"]),
        ("colorlight-i5 --flash", "Error: block protection is set", "0", &["--unprotect-flash"]),
        ("tangnano9k --program", "erase SRAM FAIL", "0", &["erase SRAM FAIL"]),
        ("tangnano20k --flash", FALSE_ALARM.1, "0", &["CRC check : FAIL"]),
        ("tangnano9k --flash", FALSE_ALARM.1, "0", &["CRC check : FAIL", "give --port"]),
    ] {
        let desk = desk();
        let variables = [("SAYS", says), ("CODE", code)];
        assert_eq!(build(&desk, options, &variables).fails(3, phrases).out, "");
        let make = |variables| {
            mocked(&desk, Command::new("make").arg("flash").current_dir(desk.path("out")), variables)
        };
        make(&variables).exits(2);
        make(&[("SAYS", r"Parse fail_board.fs\n\tCRC Error\nDONE\n")]).exits(0);
    }
}

#[test]
fn a_probe_that_is_reached_at_the_second_try_is_no_failure() {
    let desk = desk();
    let says = [(
        "SAYS",
        r"cmsisDAP: failed to find compatible CMSIS-DAP v2 device\ntry USB bulk init but failed\nDone\n",
    )];
    build(&desk, "colorlight-i5 --flash", &says).exits(0);
    mocked(&desk, Command::new("make").arg("flash").current_dir(desk.path("out")), &says).exits(0);
    assert!(desk.read("out/Makefile").contains("--compress --freq 38.8"));
}

#[test]
fn a_board_that_the_loader_does_not_know_is_refused_before_the_build() {
    let desk = desk();
    build(&desk, "ecpix5-r03 --flash", &[]).fails(2, &["knows no board", "ecpix5_r03", "update"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn a_load_is_confirmed_over_the_link() {
    let desk = desk();
    desk.json("verilog graph --board tangnano9k --out running");
    let (_emulator, port) = desk.emulate("running");
    symlink(&port, desk.path("dev/ttyUSB1")).unwrap();
    let loaded =
        build(&desk, "tangnano9k --flash --json", &[FALSE_ALARM]).fails(0, &["above 115200 baud"]).json();
    assert_eq!((&loaded["loaded"], &loaded["confirmed_on"]), (&"flash".into(), &"dev/ttyUSB1".into()));
    assert!(
        build(&desk, "ulx3s-25f --program --baud 115200", &[]).exits(0).out.contains("loaded into the board")
    );
    build(&desk, "ulx3s-25f --program --baud 115200 --hopfield", &[])
        .fails(3, &["does not run the bitstream", "another core"]);
    let silent = Stranger::new();
    let options = format!("ulx3s-25f --program --port {}", silent.port);
    build(&desk, &options, &[]).fails(3, &["does not run the bitstream", "the port is silent"]);
}

#[test]
fn an_array_core_of_another_size_confirms_nothing() {
    let desk = desk();
    desk.json("verilog --core array --board icebreaker --out running");
    let (_emulator, port) = desk.emulate("running");
    build(&desk, &format!("icebreaker --core array --flash --port {port}"), &[]).exits(0);
    build(&desk, &format!("hx8k-breakout --core array --flash --port {port}"), &[])
        .fails(3, &["another core"]);
}

#[test]
fn a_bitstream_stays_until_there_is_a_new_one() {
    let desk = desk();
    build(&desk, "ulx3s-25f", &[("BITS", "first")]).exits(0);
    for (options, variable, code) in [
        ("ulx3s-25f --hopfield", ("LEHR_YOSYS", "false"), 3),
        ("ulx3s-25f", ("FMAX", "40"), 1),
        ("ulx3s-25f", ("BITS", "half"), 3),
        ("icebreaker", ("FMAX", "40"), 1),
    ] {
        build(&desk, options, &[variable]).fails(code, &["lehr_board.bit is still that of an earlier build"]);
        assert_eq!(desk.read("out/build/lehr_board.bit"), "first\n");
    }
    build(&desk, "ulx3s-25f", &[("BITS", "second")]).exits(0);
    assert_eq!(desk.read("out/build/lehr_board.bit"), "second\n");
    build(&desk, "icebreaker", &[]).exits(0);
    assert!(
        desk.path("out/build/lehr_board.bin").exists() && !desk.path("out/build/lehr_board.bit").exists()
    );
}
