//! Folders for the tools of an FPGA's maker.

use crate::graphs;
use crate::support::Desk;

/// From `digilent_arty.py` of litex-boards: `clk100`, `serial` and the first `user_led`.
const ARTY_PINS: [(&str, &str); 4] = [("oscillator", "E3"), ("rx", "A9"), ("tx", "D10"), ("led", "H5")];

const GENERIC: &str = r#"format = 1
name = "mine"
family = "generic"
device = "10M50DAF484C7G"
package = "F484"
oscillator_mhz = 200
luts = 49760
flip_flops = 49760
block_rams = 80
multipliers = 144
[pins]
oscillator = { site = "P11", standard = "LVTTL" }
rx = { site = "V10", standard = "LVTTL" }
tx = { site = "W10", standard = "LVTTL" }
led = { site = "A8", standard = "LVTTL" }
"#;

#[test]
fn an_arty_folder_constrains_every_port_and_reads_every_source() {
    let desk = Desk::new();
    for (board, part) in [("arty-a7-35t", "xc7a35ticsg324-1L"), ("arty-a7-100t", "xc7a100tcsg324-1")] {
        let written = desk.json(&format!("verilog --core array --board {board} --out out"));
        let top = desk.read("out/board/lehr_board_top.v");
        let pins = desk.read(&format!("out/board/{board}.xdc"));
        let ports = top.lines().filter(|line| line.starts_with("  input") || line.starts_with("  output"));
        let ports: Vec<_> =
            ports.map(|line| line.trim_end_matches(',').rsplit(' ').next().unwrap()).collect();
        assert_eq!(ports, ARTY_PINS.map(|(port, _)| port));
        for (port, site) in ARTY_PINS {
            assert!(pins.contains(&format!("PACKAGE_PIN {site} [get_ports {port}]")), "{pins}");
            assert!(pins.contains(&format!("IOSTANDARD LVCMOS33 [get_ports {port}]")), "{pins}");
        }
        assert!(pins.contains("-period 10.000 [get_ports oscillator]"));

        let script = desk.read("out/board/lehr_board.tcl");
        let files = written["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap());
        let sources: Vec<_> = files.filter(|file| file.ends_with(".v") && !file.starts_with("tb/")).collect();
        assert_eq!(
            script.lines().filter_map(|line| line.strip_prefix("read_verilog ")).collect::<Vec<_>>(),
            sources
        );
        assert!(script.contains(&format!(
            "read_xdc board/{board}.xdc\n\nsynth_design -top lehr_board_top -part {part}\n"
        )));
    }
    desk.write("vivado", "#!/bin/sh\necho \"$@\" > build/lehr_board.bit\n");
    desk.shell("chmod +x vivado && LEHR_VIVADO=../vivado make -C out").exits(0);
    assert!(desk.read("out/build/lehr_board.bit").ends_with("-source board/lehr_board.tcl\n"));
}

#[test]
#[ignore = "slow"]
fn yosys_checks_an_export_and_no_bitstream_is_claimed() {
    let desk = Desk::with("graph", graphs::ONE_VERTEX);
    desk.write("mine.toml", GENERIC);
    for (board, mhz) in [("arty-a7-35t", 100.0), ("mine.toml", 200.0)] {
        let build = format!("build graph --hopfield --board {board} --out out");
        desk.lehr(&format!("{build} --flash")).fails(2, &["only exports"]);
        let built = desk.json(&format!("{build} --clock {mhz} --report page.html"));
        assert!(built["routed"] == false && built["fmax_mhz"].is_null() && built["bitstream"].is_null());
        assert_eq!(built["clock_mhz"], mhz);
        assert!(
            ["luts", "ffs"].iter().all(|key| (200..4000).contains(&built[key].as_u64().unwrap())),
            "{built}"
        );
        assert!(!desk.read("page.html").contains("NaN"));
    }
    assert!(desk.read("out/board/mine.sdc").contains("-period 5.000"));
    desk.edit("out/board/lehr_board_top.v", "assign clock = oscillator;", "");
    assert!(desk.shell("make -C out").exits(2).out.contains("ERROR"));
}
