//! `lehr verilog`.

use crate::console::{Console, Exit, counted};
use crate::design_args::DesignArgs;
use lehr::Result;

/// Write the hardware for a problem as Verilog, with a test bench
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr verilog examples/torus.txt --out out/torus")]
pub struct Args {
    #[command(flatten)]
    design: DesignArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let written =
            self.design.design(console)?.write_verilog(&self.design.out, &self.design.options(), console)?;
        let text = || {
            format!(
                "wrote {} to {}: {} has {} and takes {} a sweep",
                counted(written.files.len(), "file"),
                self.design.out.display(),
                written.top,
                counted(written.units, "unit"),
                counted(written.cycles_per_sweep, "cycle")
            )
        };
        Ok(console.print(&written, text, Exit::Done))
    }
}
