//! Makes a failed run again, to leave a short waveform of where it first goes wrong.

use super::{Connection, SimTarget};
use crate::error::{Error, Result};
use crate::options::{Engine, HardwareOptions};
use crate::progress::Progress;
use lehr_firmware_host::Bus;
use lehr_netlist::ir::{Module, Netlist};
use lehr_sim::difference::{self, MARK};
use serde::Serialize;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The cycles of the waveform before and after the one that it is about.
const MARGIN_CYCLES: u64 = 32;
/// The search goes back from the failure for so many cycles times signals, which bounds its temporary files.
const SEARCHED_VALUES: u64 = 1_000_000_000;

/// Where a simulated circuit first goes wrong.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// A VCD file of the cycles around `cycle`.
    pub waveform: PathBuf,
    /// From the start of the simulation: that in which `signal` first differs, or else the core's last at work.
    pub cycle: u64,
    /// The path of the first signal to differ from the Verilog as lehr writes it, if edited files were run.
    pub signal: Option<String>,
    /// The signal's value in that Verilog.
    pub expected: Option<String>,
    /// The signal's value in the files.
    pub actual: Option<String>,
    /// The search began at `cycle`, so the difference may be older.
    pub may_be_earlier: bool,
}

/// A simulation that differed from the golden model or broke down.
pub(crate) struct FailedRun<'a> {
    pub target: SimTarget,
    pub engine: Engine,
    pub hardware: &'a HardwareOptions,
    /// How long it ran.
    pub cycles: u64,
    pub broke_down: bool,
    /// Makes its accesses again.
    pub again: &'a dyn Fn(&mut dyn Bus),
}

impl FailedRun<'_> {
    /// The verdict stands without a waveform, so a failure here is only noted.
    pub fn trace(&self, path: &Path, progress: &dyn Progress) -> Option<Trace> {
        progress.begin("looking for the first difference", None);
        self.search(path).inspect_err(|error| progress.note(&format!("there is no waveform: {error}"))).ok()
    }

    fn search(&self, path: &Path) -> Result<Trace> {
        let netlist = self.target.netlist()?;
        let first_cycle = self.cycles.saturating_sub(SEARCHED_VALUES / signals(&netlist, netlist.top()));
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let [tested, reference] = ["tested.vcd", "reference.vcd"].map(|name| scratch.path().join(name));
        let target = SimTarget { replayed: Some(first_cycle..=self.cycles), ..self.target.clone() };
        self.record(target.clone(), &tested)?;
        // After synthesis, signals have no names to compare by.
        let found = match target.sources.is_some() && self.engine != Engine::Gates {
            true => {
                self.record(SimTarget { sources: None, ..target }, &reference)?;
                difference::first(&tested, &reference, &netlist).map_err(Error::at(&tested))?
            }
            false => None,
        };
        let cycle = match &found {
            Some(found) => Ok(found.cycle),
            None => {
                difference::last_change(&tested, &netlist.top().name, (!self.broke_down).then_some("busy"))
            }
        };
        let cycle = cycle.map_err(Error::at(&tested))?;
        let around = cycle.saturating_sub(MARGIN_CYCLES)..=cycle + MARGIN_CYCLES;
        let excerpt = difference::excerpt(&tested, around, found.as_ref().map(|found| (&*reference, found)));
        let waveform = free_path(path);
        excerpt.and_then(|bytes| lehr_files::write(&waveform, bytes)).map_err(Error::at(&waveform))?;
        Ok(Trace {
            waveform,
            cycle,
            may_be_earlier: found.is_some() && first_cycle > 0 && cycle <= first_cycle,
            signal: found.as_ref().map(|found| found.signal.clone()),
            expected: found.as_ref().map(|found| found.expected.clone()),
            actual: found.map(|found| found.actual),
        })
    }

    fn record(&self, target: SimTarget, vcd: &Path) -> Result<()> {
        let hardware = HardwareOptions { vcd: Some(vcd.into()), ..self.hardware.clone() };
        let mut connection = Connection::open(|| Ok(target), self.engine, &hardware, &())?;
        (self.again)(connection.bus());
        connection.finish()
    }
}

fn signals(netlist: &Netlist, module: &Module) -> u64 {
    let below = module.instances.iter().map(|instance| signals(netlist, &netlist.modules[instance.module]));
    module.signals.len() as u64 + below.sum::<u64>()
}

/// The path, or one with a number if a file that is no earlier excerpt is in the way.
fn free_path(path: &Path) -> PathBuf {
    let is_free = |path: &PathBuf| {
        let mut start = [0; MARK.len()];
        !path.is_file()
            || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && start == MARK.as_bytes()
    };
    let numbered = (2..).map(|number| path.with_extension(format!("{number}.vcd")));
    [path.into()].into_iter().chain(numbered).find(is_free).expect("some number is free")
}
