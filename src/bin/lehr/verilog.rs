//! `lehr verilog`.

use crate::args::{ProblemArgs, RecipeArgs};
use crate::console::{Console, Exit, counted};
use lehr::{PlanOptions, Result, VerilogOptions};
use std::path::PathBuf;

/// Write the hardware for a problem as Verilog, with a test bench
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr verilog examples/torus.txt --out out/torus")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    folder: FolderArgs,
}

/// What `verilog` and `build` share.
#[derive(clap::Args)]
pub struct FolderArgs {
    /// The folder to write; files that lehr did not write are never replaced
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// A board's name, such as ulx3s-85f, or its .toml file
    #[arg(long, value_name = "B", help_heading = "Board")]
    board: Option<String>,
    /// The board's clock [default: from the core]
    #[arg(long, value_name = "MHZ", requires = "board", help_heading = "Board")]
    clock: Option<f64>,
    /// The speed of the board's UART [default: 1000000]
    #[arg(long, value_name = "B", requires = "board", help_heading = "Board")]
    baud: Option<u32>,
    #[command(flatten)]
    bench: RecipeArgs,
}

impl FolderArgs {
    pub fn options(&self) -> VerilogOptions {
        let mut options = VerilogOptions::default();
        self.bench.apply(&mut options.bench);
        options.board = self.board.clone();
        options.clock_mhz = self.clock;
        options.baud = self.baud.unwrap_or(options.baud);
        options
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let annealer = self.problem.annealer(PlanOptions::default(), console)?;
        let written = annealer.write_verilog(&self.folder.out, &self.folder.options(), console)?;
        let text = || {
            format!(
                "wrote {} to {}: {} has {} and takes {} a sweep",
                counted(written.files.len(), "file"),
                self.folder.out.display(),
                written.top,
                counted(written.units, "unit"),
                counted(written.cycles_per_sweep, "cycle")
            )
        };
        Ok(console.print(&written, text, Exit::Done))
    }
}
