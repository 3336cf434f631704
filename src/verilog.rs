//! Writes a core as a folder of Verilog.

use crate::design::{Core, Design, PREFIX};
use crate::error::{Error, OrBlame, Result};
use crate::folder::{BoardSetting, Contents, Manifest, RTL};
use crate::progress::Progress;
use crate::solve::RESULT_VERSION;
use crate::test_bench;
use lehr_constraints::{Board, Pll, Project};
use lehr_model::plan::{PLAN_VERSION, PlanOptions};
use lehr_netlist::verilog;
use serde::Serialize;
use std::path::Path;

/// What to write beside the core.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerilogOptions {
    /// A board's name or file. It adds the UART, the PLL, the pins and a Makefile.
    pub board: Option<String>,
    /// The board's clock; the nearest that its PLL makes, and not above. Chosen from the core when left out.
    pub clock_mhz: Option<f64>,
    /// The speed of the board's UART.
    pub baud: u32,
}

impl Default for VerilogOptions {
    fn default() -> Self {
        Self { board: None, clock_mhz: None, baud: 1_000_000 }
    }
}

/// The outcome of [`Design::write_verilog`]. It serialises as `lehr verilog --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Written {
    format_version: u32,
    plan_version: u32,
    /// The module at the top of `rtl/`.
    pub top: String,
    /// The files beside the manifest, relative to the folder.
    pub files: Vec<String>,
    /// The units of the core.
    pub units: usize,
    /// The clock cycles of a sweep.
    pub cycles_per_sweep: u64,
}

impl Written {
    /// The options that the Verilog in a folder was written with.
    pub fn plan_options(dir: impl AsRef<Path>) -> Result<PlanOptions> {
        match Manifest::read(dir.as_ref())?.core {
            Core::Spatial(core) => Ok(core.plan.options),
        }
    }
}

impl Design {
    /// Writes `rtl/`, a test bench in `tb/` and the manifest `lehr.json`. No foreign file is replaced.
    pub fn write_verilog(
        &self,
        dir: impl AsRef<Path>,
        options: &VerilogOptions,
        progress: &dyn Progress,
    ) -> Result<Written> {
        let (contents, _) = self.folder(options, progress)?;
        let pace = self.core.blueprint().pace();
        let written = Written {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            top: contents.manifest.top.clone(),
            files: contents.files.iter().map(|(path, _)| path.clone()).collect(),
            units: pace.units,
            cycles_per_sweep: pace.cycles_per_sweep,
        };
        contents.write(dir.as_ref(), progress)?;
        Ok(written)
    }

    /// What a folder holds, and how to build it if it is for a board.
    pub(crate) fn folder(
        &self,
        options: &VerilogOptions,
        progress: &dyn Progress,
    ) -> Result<(Contents, Option<Project>)> {
        let target = options.board.as_deref().map(|name| self.target(name, options)).transpose()?;
        let setting = target.as_ref().map(|(.., setting)| setting.clone());
        progress.begin("writing Verilog", None);
        let netlist = self.core.netlist(PREFIX, setting.as_ref().map(BoardSetting::cycles_per_bit))?;
        let top = &netlist.top().name;
        let placed = |folder: &str, file: verilog::File| (format!("{folder}/{}", file.name), file.text);
        let mut files: Vec<_> = verilog::files(&netlist).into_iter().map(|file| placed(RTL, file)).collect();
        let sources = files.iter().map(|(path, _)| path.clone()).collect();
        let project =
            target.map(|(board, pll, _)| Project::new(board, pll, top, sources)).transpose().or_blame()?;
        files.push(placed("tb", test_bench::file(&format!("{PREFIX}core"), self)));
        files.extend(project.iter().flat_map(Project::files));
        let outputs = project.iter().flat_map(Project::outputs).collect();
        Ok((Contents { manifest: Manifest::new(&self.core, PREFIX, top, setting), files, outputs }, project))
    }

    fn target(&self, name: &str, options: &VerilogOptions) -> Result<(Board, Pll, BoardSetting)> {
        let board = Board::named(name).or_blame()?;
        let usual_mhz = self.core.blueprint().usual_mhz(&board);
        let pll = Pll::at_most(&board, options.clock_mhz.unwrap_or(usual_mhz)).or_blame()?;
        let setting = BoardSetting { name: board.name.clone(), clock_mhz: pll.mhz(), baud: options.baud };
        setting.check().map_err(Error::input)?;
        Ok((board, pll, setting))
    }
}
