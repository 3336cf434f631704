//! What `verilog` and `build` share: the design, and the folder that it goes to.

use super::{AnnealArgs, CoreArgs, ProblemArgs, TrainerArgs};
use lehr::{Design, PlanOptions, Progress, Result, RunOptions, VerilogOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_args(|arg| if ["start", "clamp", "schedule"].contains(&arg.get_id().as_str()) { arg.requires("file") } else { arg }))]
pub struct DesignArgs {
    /// The folder to write; files that lehr did not write are never replaced
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// What the name of every module and file starts with [default: lehr]
    #[arg(long, value_name = "PREFIX")]
    name: Option<String>,
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub core: CoreArgs,
    /// The board's clock [default: from the core]
    #[arg(long, value_name = "MHZ", requires = "board", help_heading = "Hardware")]
    clock: Option<f64>,
    /// The speed of the board's UART [default: 1000000; for a core that loads problems, up to 12000000 if the board has it]
    #[arg(long, value_name = "B", requires = "board", help_heading = "Hardware")]
    baud: Option<u32>,
    #[command(flatten)]
    test_bench: AnnealArgs,
    #[command(flatten)]
    trainer: TrainerArgs,
}

impl DesignArgs {
    pub fn design(&self, progress: &dyn Progress) -> Result<Design> {
        let mut test_bench = RunOptions::default();
        test_bench.seed = Some(1);
        test_bench.sweeps = 20;
        test_bench.hardware = self.core.options();
        self.test_bench.apply(&mut test_bench);
        if let Some(trainer) =
            self.trainer.for_core(self.core.core, self.problem.file.as_deref(), None, progress)?
        {
            return trainer.design(&test_bench);
        }
        if let Some(core) =
            self.core.core.filter(|core| core.takes_any_problem() && self.problem.file.is_none())
        {
            return Design::for_any_problem(
                core,
                self.problem.plan_options(PlanOptions::default()),
                &test_bench,
            );
        }
        let annealer = self.problem.annealer(PlanOptions::default(), progress)?;
        self.test_bench.load(annealer.problem(), &mut test_bench, progress)?;
        let mut driver = RunOptions::default();
        self.test_bench.apply(&mut driver);
        annealer.design_with_driver(&test_bench, driver.sweeps)
    }

    /// With the speed of UART that suits the design, unless the user named one.
    pub fn options_for(&self, design: &Design) -> Result<VerilogOptions> {
        let mut options = self.options();
        if let (None, Some(board)) = (self.baud, &self.core.board) {
            options.baud = design.usual_baud_at(board, self.clock)?;
        }
        Ok(options)
    }

    pub fn options(&self) -> VerilogOptions {
        let mut options = VerilogOptions::default();
        options.board = self.core.board.clone();
        options.clock_mhz = self.clock;
        options.baud = self.baud.unwrap_or(options.baud);
        options.name = self.name.clone().unwrap_or(options.name);
        options
    }
}
