//! `lehr emulate`.

use crate::console::{Console, Exit};
use lehr::internal::{Emulator, EmulatorOptions};
use lehr::{Engine, Result};
use serde_json::json;
use std::path::PathBuf;

/// Simulate a board behind a pseudo terminal, whose path is the first line of output, until interrupted
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr verilog examples/torus.txt --board icebreaker --out out/torus\n  \
    lehr emulate out/torus")]
pub struct Args {
    /// A folder that `build` or `verilog --board B` wrote
    dir: PathBuf,
    /// sim runs the manifest's circuit with a faster UART; icarus, verilator and gates run the files as they are
    #[arg(long, value_name = "E", ignore_case = true, default_value = "sim", hide_possible_values = true)]
    engine: Engine,
    /// Write a waveform
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let mut options = EmulatorOptions::default();
        options.engine = self.engine;
        options.vcd = self.vcd;
        let emulator = Emulator::new(&self.dir, &options, console)?;
        console.catch_interrupt();
        let port = emulator.port();
        match console.print(&json!({ "port": port }), || port.display().to_string(), Exit::Done) {
            Exit::Done => emulator.serve(console).map(|()| Exit::Interrupted),
            failed => Ok(failed),
        }
    }
}
