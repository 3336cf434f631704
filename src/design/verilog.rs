//! Writes a core as a folder of Verilog.

use crate::design::folder::{BoardSetting, Contents, Manifest, RTL};
use crate::design::ip::{self, BusKind, Exchange, Name, Package};
use crate::design::{Design, PREFIX};
use crate::error::{Error, OrError, Result};
use crate::output::RESULT_VERSION;
use crate::progress::Progress;
use lehr_constraints::{Board, Pll, Project};
use lehr_model::plan::{PLAN_VERSION, PlanOptions};
use lehr_netlist::ir::Netlist;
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
    /// A wrapper that puts the core on this bus and adds an interrupt, or between two streams.
    pub bus: Option<BusKind>,
    /// What the name of every module, C symbol and file starts with, so that several cores fit one design.
    pub name: String,
}

impl Default for VerilogOptions {
    fn default() -> Self {
        let name = PREFIX.trim_end_matches('_').into();
        Self { board: None, clock_mhz: None, baud: crate::options::USUAL_BAUD, bus: None, name }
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
        Ok(Manifest::read(dir.as_ref())?.core.design().plan_options())
    }

    pub(crate) fn write(
        contents: Contents<impl Serialize>,
        dir: &Path,
        units: usize,
        cycles_per_sweep: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let top = contents.manifest.top.clone();
        let files = contents.files.iter().map(|(path, _)| path.clone()).collect();
        contents.write(dir, progress)?;
        Ok(Self {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            top,
            files,
            units,
            cycles_per_sweep,
        })
    }
}

/// The path and text of each module's file, and the paths alone.
pub(crate) fn rtl_files(netlist: &Netlist) -> (Vec<(String, String)>, Vec<String>) {
    let placed = |file: verilog::File| {
        let path = format!("{RTL}/{}", file.name);
        ((path.clone(), file.text), path)
    };
    verilog::files(netlist).into_iter().map(placed).unzip()
}

impl Design {
    /// Writes `rtl/`, a test bench in `tb/`, C in `sw/`, a FuseSoC core file, a data sheet and the manifest
    /// `lehr.json`. No foreign file is replaced.
    pub fn write_verilog(
        &self,
        dir: impl AsRef<Path>,
        options: &VerilogOptions,
        progress: &dyn Progress,
    ) -> Result<Written> {
        self.note.iter().for_each(|note| progress.note(note));
        let (contents, _) = self.folder(options, progress)?;
        let throughput = self.core.design().throughput();
        Written::write(contents, dir.as_ref(), throughput.units, throughput.cycles_per_sweep, progress)
    }

    /// The speed of the UART that suits this core on a board, for [`VerilogOptions::baud`]. A host finds it unaided.
    pub fn usual_baud(&self, board: &str) -> Result<u32> {
        self.usual_baud_at(board, None)
    }

    /// Like [`Self::usual_baud`], for a [clock](VerilogOptions::clock_mhz) that may be slower than the usual one.
    pub fn usual_baud_at(&self, board: &str, clock_mhz: Option<f64>) -> Result<u32> {
        let board = Board::named(board).or_error()?;
        let design = self.core.design();
        let clock_mhz = clock_mhz.unwrap_or_else(|| design.usual_mhz(&board));
        Ok(crate::options::usual_baud(&board, design.loads_long_frames(), clock_mhz))
    }

    /// What a folder holds, and how to build it if it is for a board.
    pub(crate) fn folder(
        &self,
        options: &VerilogOptions,
        progress: &dyn Progress,
    ) -> Result<(Contents, Option<Project>)> {
        let name = Name::new(&options.name)?;
        let prefix = name.prefix();
        let target = options.board.as_deref().map(|name| self.target(name, options)).transpose()?;
        let setting = target.as_ref().map(|(.., setting)| setting.clone());
        progress.begin("writing Verilog", None);
        let netlist = match (options.bus, &setting) {
            (Some(_), Some(_)) => {
                return Err(Error::input("on a board the core sits behind the UART, so it takes no bus"));
            }
            (Some(bus), None) => bus.netlist(&self.core, &prefix)?,
            (None, _) => self.core.netlist(&prefix, setting.as_ref().map(BoardSetting::cycles_per_bit))?,
        };
        let top = netlist.top();
        let core = netlist.modules.iter().find(|module| module.name.strip_prefix(&prefix) == Some("core"));
        let driven = core.filter(|_| options.bus.is_none()).unwrap_or(top);
        let (mut files, sources) = rtl_files(&netlist);
        if options.bus == Some(BusKind::AxiStream) {
            let (plan, recipe) = self.bench_run.as_ref().expect("the stream has taken the core");
            let exchange = Exchange::new(self.core.design(), plan, recipe)?;
            files.extend(ip::stream::files(self.core.design(), &exchange, &name, top, &sources)?);
        } else {
            let package = Package::new(&self.core, &self.script, &name, options.bus, driven);
            files.extend(ip::files(&package, self.c_driver.as_ref(), &top.name, &sources));
        }
        let project = target
            .map(|(board, pll, _)| Project::new(board, pll, &top.name, sources))
            .transpose()
            .or_error()?
            .map(|project| project.with_large_fabric(self.core.design().is_large_fabric()));
        files.extend(project.iter().flat_map(Project::files));
        let outputs = project.iter().flat_map(Project::outputs).collect();
        let mut manifest = Manifest::new(self.core.clone(), &prefix, &top.name, setting);
        manifest.bus = options.bus;
        Ok((Contents { manifest, files, outputs }, project))
    }

    fn target(&self, name: &str, options: &VerilogOptions) -> Result<(Board, Pll, BoardSetting)> {
        let board = Board::named(name).or_error()?;
        let usual_mhz = self.core.design().usual_mhz(&board);
        let pll =
            options.clock_mhz.map_or_else(|| Pll::near(&board, usual_mhz), |mhz| Pll::at_most(&board, mhz));
        let pll = pll.or_error()?;
        let setting = BoardSetting { name: board.name.clone(), clock_mhz: pll.mhz(), baud: options.baud };
        setting.check().map_err(Error::input)?;
        if let Some(fastest) = board.fastest_baud.filter(|&fastest| options.baud > fastest) {
            return Err(Error::input(format!(
                "the `fastest_baud` of the {} is {fastest}, so it cannot do {} baud",
                board.name, options.baud
            )));
        }
        Ok((board, pll, setting))
    }
}
