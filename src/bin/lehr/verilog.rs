//! `lehr verilog`.

use crate::args::DesignArgs;
use crate::console::{Console, Exit, counted};
use lehr::{BusKind, CoreKind, PlanOptions, Result, Unit};

const EXAMPLES: &str = "Examples:
  lehr verilog examples/torus.txt --out out/torus
  lehr verilog examples/torus.txt --bus axi-lite --name torus --out out/torus
  lehr verilog --unit --ensemble 16 --out out/unit";

/// Write the hardware for a problem as Verilog, with a test bench, a C header and a data sheet
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("file", |file| file.required(false)))]
pub struct Args {
    /// Put the core on a bus, with an interrupt, or between two streams [default: its native port]
    #[arg(long, ignore_case = true, conflicts_with_all = ["clock", "baud"])]
    bus: Option<BusKind>,
    /// Write one unit alone; its gap is as wide as FILE needs, or else as --weight-bits
    #[arg(long, conflicts_with_all = ["bus", "board", "core", "replicas", "units"])]
    #[arg(conflicts_with_all = ["sweeps", "seed", "temp", "schedule", "start", "clamp"])]
    unit: bool,
    #[command(flatten)]
    design: DesignArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let out = &self.design.out;
        let written = if self.unit {
            self.unit(console)?.write_verilog(out, &self.design.options(), console)?
        } else {
            let design = self.design.design(console)?;
            let mut options = self.design.options_for(&design)?;
            options.bus = self.bus;
            // On a bus, the board only gives its size to a core that takes any problem.
            let sized = self.design.core.core.is_some_and(CoreKind::takes_any_problem);
            options.board.take_if(|_| self.bus.is_some() && sized);
            design.write_verilog(out, &options, console)?
        };
        let text = || {
            format!(
                "wrote {} to {}: {} has {} and takes {} a sweep",
                counted(written.files.len(), "file"),
                out.display(),
                written.top,
                counted(written.units, "unit"),
                counted(written.cycles_per_sweep, "cycle")
            )
        };
        Ok(console.print(&written, text, Exit::Done))
    }

    fn unit(&self, console: &Console) -> Result<Unit> {
        let problem = &self.design.problem;
        match problem.file {
            Some(_) => problem.annealer(PlanOptions::default(), console)?.unit(),
            None => Unit::new(problem.plan_options(PlanOptions::default())),
        }
    }
}
