//! The shell's Verilog in other people's tools.

use super::board::Board;
use super::cable::Cable;
use super::round_trip;
use lehr_firmware_host::link::Link;
use lehr_hdl::shell::link::Shell;
use lehr_netlist::ir::Netlist;
use lehr_netlist::{elaborate, verilog};
use lehr_sim::{External, Tool};
use std::path::{Path, PathBuf};
use std::process::Command;

fn write_sources(netlist: &Netlist, folder: &Path) -> Vec<PathBuf> {
    let write = |file: verilog::File| {
        let path = folder.join(file.name);
        std::fs::write(&path, file.text).unwrap();
        path
    };
    verilog::files(netlist).into_iter().map(write).collect()
}

#[test]
fn verilator_has_no_warning() {
    for shell in [Shell::new(4.0), Shell::with_buffer(1736.1, 8), Shell::with_buffer(12.0, 2)] {
        let folder = tempfile::tempdir().unwrap();
        let sources = write_sources(&elaborate(&shell, "lehr_").unwrap(), folder.path());
        let verilator = std::env::var_os("LEHR_VERILATOR").unwrap_or("verilator".into());
        let lint = Command::new(verilator).args(["--lint-only", "-Wall"]).args(sources).output();
        let lint = lint.expect("verilator is needed: run scripts/setup");
        assert!(lint.status.success() && lint.stderr.is_empty(), "{}", String::from_utf8_lossy(&lint.stderr));
    }
}

#[test]
fn icarus_sees_no_undefined_output_after_reset() {
    let folder = tempfile::tempdir().unwrap();
    let netlist = elaborate(&Board::new(Shell::new(8.0), 32), "lehr_").unwrap();
    let sources = write_sources(&netlist, folder.path());
    let icarus = External::start(Tool::Icarus, &sources, netlist.modules.last().unwrap(), None).unwrap();
    let mut cable = Cable::to_device(Box::new(icarus), 8.0);
    round_trip(&mut Link::open_with_tag(&mut cable, 0).unwrap(), 32);
    assert_eq!(cable.frames_sent, 5, "a frame was sent again");
    cable.uart.finish().unwrap();
}
