//! `lehr build`.

use crate::args::{DesignArgs, ReportArgs, title};
use crate::console::{Console, Exit, counted, rounded};
use lehr::internal::BoardInfo;
use lehr::{BuildOptions, Built, Load, Report, Result};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

/// Write the Verilog, synthesise, place and route it, and pack a bitstream
#[derive(clap::Args)]
#[command(mut_arg("board", |board| board.required(true)), mut_arg("file", |file| file.required(false)))]
#[command(after_help = "Example:\n  lehr build examples/torus.txt --board ulx3s-85f --out out/torus")]
pub struct Args {
    #[command(flatten)]
    design: DesignArgs,
    /// Try this many placements, side by side, and keep the fastest
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Hardware")]
    seeds: NonZeroU32,
    /// Load the bitstream into the board's SRAM, where it lasts until power-off
    #[arg(long, group = "load", help_heading = "Hardware")]
    program: bool,
    /// Write the bitstream to the board's flash
    #[arg(long, group = "load", help_heading = "Hardware")]
    flash: bool,
    /// The serial port on which to confirm the load [default: the only USB serial port]
    #[arg(long, value_name = "PATH", requires = "load", help_heading = "Hardware")]
    port: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        self.report.check()?;
        let mut options = BuildOptions::default();
        let design = self.design.design(console)?;
        options.verilog = self.design.options_for(&design)?;
        options.seeds = self.seeds;
        options.load = self.program.then_some(Load::Sram).or(self.flash.then_some(Load::Flash));
        options.port = self.port;
        let built = design.build(&self.design.out, &options, console)?;
        let Built { fmax_mhz, clock_mhz, timing_met, .. } = built;
        let failure = (built.routed && !timing_met).then(|| {
            format!("timing is missed: the design reaches {fmax_mhz:.1} MHz and its clock is {clock_mhz:.1}; lower --clock")
        });
        let exit = console.print_check(&built, || text(&built, &self.design.out), failure);
        let title = title(self.design.problem.file.as_deref(), "A core");
        let board = || BoardInfo::named(options.verilog.board.as_deref().unwrap_or_default());
        self.report.write(console, exit, || Ok(Report::of_build(&title, &built, &board()?)))
    }
}

fn text(built: &Built, dir: &Path) -> String {
    let Built { board, clock_mhz, fmax_mhz, luts, ffs, brams, dsps, .. } = built;
    let loaded = match (built.loaded, &built.confirmed_on) {
        (None, _) => String::new(),
        (Some(_), None) => ", sent to the board, but not confirmed".into(),
        (Some(Load::Flash), Some(port)) => {
            format!(", written to the board's flash; it answers on {}", port.display())
        }
        (Some(_), Some(port)) => format!(", loaded into the board; it answers on {}", port.display()),
    };
    let (reached, bitstream) = match &built.bitstream {
        _ if !built.routed => (
            "not routed".into(),
            format!(
                "none: Yosys has checked {}, which is for the FPGA maker's tools to build",
                dir.display()
            ),
        ),
        path => (
            format!("of {fmax_mhz:.1} after routing"),
            path.as_ref().map_or("none".into(), |path| path.display().to_string()),
        ),
    };
    format!(
        "board      {board}\n\
         clock      {clock_mhz:.1} MHz, {reached}\n\
         size       {luts} LUTs, {ffs} flip-flops, {brams} block RAMs, {dsps} multipliers\n\
         speed      {} probes/ns, {}, {} a sweep\n\
         bitstream  {bitstream}{loaded}",
        rounded(built.probes_per_ns, 3),
        counted(built.replicas, "replica"),
        counted(built.cycles_per_sweep, "cycle"),
    )
}
