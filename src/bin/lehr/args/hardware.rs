//! The options that choose a circuit and reach it.

use lehr::{CoreKind, HardwareOptions};
use std::path::PathBuf;

/// Which core.
#[derive(clap::Args)]
#[command(next_help_heading = "Hardware")]
pub struct CoreArgs {
    /// The kind of circuit [default: spatial]
    #[arg(long, value_name = "C", ignore_case = true)]
    pub core: Option<CoreKind>,
    /// A board's name, such as ulx3s-85f, or its .toml file
    #[arg(long, value_name = "B")]
    pub board: Option<String>,
    /// Runs side by side; max fills the --board [default: 1 spatial core, or an array core that fills it]
    #[arg(long, value_name = "N|max")]
    replicas: Option<lehr::Replicas>,
    /// The units that an array or programmable core holds; more leave room for fewer runs [default: from the --board]
    #[arg(long, value_name = "N")]
    units: Option<usize>,
}

impl CoreArgs {
    pub fn options(&self) -> HardwareOptions {
        let mut options = HardwareOptions::default();
        options.core = self.core;
        options.replicas = self.replicas;
        options.units = self.units;
        options.board = self.board.clone();
        options
    }
}

/// Which core, and how an engine runs it.
#[derive(clap::Args)]
#[command(next_help_heading = "Hardware")]
pub struct HardwareArgs {
    #[command(flatten)]
    pub core: CoreArgs,
    /// Write the waveform of a simulated engine
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// The serial port of --engine board; give it again for each further board of a search [default: the only USB serial port]
    #[arg(long, value_name = "PATH")]
    port: Vec<PathBuf>,
    /// The speed that the board was built for [default: the usual speeds are tried]
    #[arg(long, value_name = "B")]
    baud: Option<u32>,
}

impl HardwareArgs {
    pub fn options(&self) -> HardwareOptions {
        let mut options = self.core.options();
        options.vcd = self.vcd.clone();
        options.port = self.port.first().cloned();
        options.more_ports = self.port.iter().skip(1).cloned().collect();
        options.baud = self.baud;
        options
    }
}
