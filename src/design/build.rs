//! From a core to a bitstream.

use crate::design::Design;
use crate::design::load::{self, Link};
use crate::design::verilog::VerilogOptions;
use crate::error::{Error, OrError, Result};
use crate::output::RESULT_VERSION;
use crate::progress::Progress;
use lehr_constraints::{Board, CriticalPath, Load, Project, Report};
use lehr_files::FolderLock;
use lehr_model::plan::PLAN_VERSION;
use serde::Serialize;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

/// A second placement differs from the first, so its clock keeps this far below what the first reached.
const RETRY_MARGIN: f64 = 0.9;

/// What to build.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The board, which is needed, and its clock. With no clock, a miss is built again at a slower one.
    pub verilog: VerilogOptions,
    /// How many placements to try, side by side. The fastest is kept.
    pub seeds: NonZeroU32,
    /// Where on the board to load the bitstream, with openFPGALoader.
    pub load: Option<Load>,
    /// The serial port on which to confirm the load. With none, the only USB serial port, if there is one.
    pub port: Option<PathBuf>,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self { verilog: VerilogOptions::default(), seeds: NonZeroU32::MIN, load: None, port: None }
    }
}

/// The post-route figures of a build. They serialise as `lehr build --json` prints them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Built {
    format_version: u32,
    plan_version: u32,
    /// The name of the board.
    pub board: String,
    /// What the bitstream runs at.
    pub clock_mhz: f64,
    /// False for a board with no open flow. Its folder is an export, and the sizes are from synthesis.
    pub routed: bool,
    /// The fastest clock that the routed design would take, and NaN for an export.
    pub fmax_mhz: f64,
    /// Whether that is fast enough.
    pub timing_met: bool,
    /// Four-input LUTs, with those of carry chains.
    pub luts: u32,
    /// Flip-flops.
    pub ffs: u32,
    /// Block RAMs.
    pub brams: u32,
    /// Hard multipliers.
    pub dsps: u32,
    /// The units of its problem, or the most that a programmable core holds.
    pub units: usize,
    /// The width of a coupling in a programmable core.
    pub weight_bits: Option<usize>,
    /// The runs that the core makes side by side.
    pub replicas: u32,
    /// The clock cycles of a sweep.
    pub cycles_per_sweep: u64,
    /// The probes a nanosecond at `clock_mhz`, over all replicas.
    pub probes_per_ns: f64,
    /// What limits the clock.
    pub critical_path: Option<CriticalPath>,
    /// The seed of the placement that was kept.
    pub placement_seed: u32,
    /// There is none when timing is missed.
    pub bitstream: Option<PathBuf>,
    /// Where on the board the bitstream was loaded.
    pub loaded: Option<Load>,
    /// The serial port on which the board then answered as this design. With none, only the loader vouches for it.
    pub confirmed_on: Option<PathBuf>,
}

impl Design {
    /// Writes the Verilog, synthesises, places and routes it, and packs a bitstream.
    ///
    /// Missed timing is no error: the result says so. For a board with no open flow it stops after synthesis. An
    /// earlier bitstream stays until there is a new one.
    pub fn build(
        &self,
        dir: impl AsRef<Path>,
        options: &BuildOptions,
        progress: &dyn Progress,
    ) -> Result<Built> {
        let dir = dir.as_ref();
        let mut options = options.clone();
        let name = options.verilog.board.as_deref().ok_or_else(|| Error::input("a build needs a board"))?;
        let board = Board::named(name).or_error()?;
        self.core.design().might_fit(&board)?;
        self.note.iter().for_each(|note| progress.note(note));
        let link_advice = board.advice.link.iter().map(|advice| format!("on the {}: {advice}", board.name));
        let load_advice = options.load.and_then(|load| load::advice(&board, load));
        link_advice.chain(load_advice).for_each(|advice| progress.note(&advice));
        let mut lock = None;
        let routed = board.family.has_open_flow();
        let (mut project, mut report) = self.build_once(dir, &mut lock, &options, progress)?;
        if routed && !report.timing_met && options.verilog.clock_mhz.is_none() {
            let Report { fmax_mhz, clock_mhz, .. } = report;
            progress.note(&format!(
                "the design reaches {fmax_mhz:.1} MHz, not {clock_mhz:.1}; building it again, slower"
            ));
            options.verilog.clock_mhz = Some(RETRY_MARGIN * fmax_mhz);
            (project, report) = self.build_once(dir, &mut lock, &options, progress)?;
        }
        let loaded = options.load.filter(|_| report.timing_met);
        let confirmed_on = match loaded {
            Some(load) => {
                let link = Link { port: options.port.clone(), baud: options.verilog.baud };
                load::load(&self.script, &board, &project, dir, load, link, progress)?
            }
            None => None,
        };
        let throughput = self.core.design().throughput();
        Ok(Built {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            board: board.name,
            clock_mhz: report.clock_mhz,
            routed,
            fmax_mhz: report.fmax_mhz,
            timing_met: report.timing_met,
            luts: report.luts,
            ffs: report.ffs,
            brams: report.brams,
            dsps: report.dsps,
            units: throughput.units,
            weight_bits: self.core.design().matrix().map(|shape| shape.capacity.weight_bits),
            replicas: throughput.replicas,
            cycles_per_sweep: throughput.cycles_per_sweep,
            probes_per_ns: throughput.probes_per_ns(report.clock_mhz),
            critical_path: report.critical_path,
            placement_seed: report.seed,
            bitstream: report.bitstream,
            loaded,
            confirmed_on,
        })
    }

    /// Takes the `lock` on the folder once the design is known to be good, and leaves it held.
    fn build_once(
        &self,
        dir: &Path,
        lock: &mut Option<FolderLock>,
        options: &BuildOptions,
        progress: &dyn Progress,
    ) -> Result<(Project, Report)> {
        let (contents, project) = self.folder(&options.verilog, progress)?;
        let project = project.expect("a folder for a board has a project");
        if options.load.is_some() {
            project.check_loader().or_error()?;
        }
        project.check_tools().or_error()?;
        let held = lock.take().map_or_else(|| super::folder::lock(dir), Ok)?;
        let earlier = contents.write_locked(dir, lock.insert(held), &Project::is_bitstream, progress)?;
        let report = project.build(dir, options.seeds, &mut |stage| progress.begin(stage, None));
        let fresh = report.as_ref().ok().and_then(|report| report.bitstream.as_ref());
        for path in earlier.iter().filter(|&path| Some(path) != fresh) {
            match fresh {
                Some(_) => std::fs::remove_file(path).map_err(Error::at(path))?,
                None => progress.note(&format!("{} is still that of an earlier build", path.display())),
            }
        }
        Ok((project, report.or_error()?))
    }
}
