//! Verilog, run by Icarus or Verilator in a child process.

mod build;
mod harness;
mod process;

use crate::SimError;
use crate::device::{Device, Sample, Stimulus, find_port};
use build::BuildFolder;
use harness::Report;
use lehr_files::OutputFile;
use lehr_netlist::ir::{Module, Signal, mask};
use process::Process;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// The longest wait for the harness's next report, which comes every few cycles. A larger design gets longer.
const BASE_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT_PER_SOURCE_BYTE: Duration = Duration::from_micros(200);

/// A Verilog simulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Four-state, so it shows undefined bits.
    Icarus,
    /// Two-state and much faster, once it has compiled. Undefined bits are pseudo-random.
    Verilator,
}

/// A simulation in another program, which is killed when this is dropped.
pub struct External {
    process: Process,
    folder: TempDir,
    /// Each port with its width.
    inputs: Vec<(String, usize)>,
    outputs: Vec<(String, usize)>,
    driven: Vec<u64>,
    cycles: u64,
    timeout: Duration,
    vcd: Option<(PathBuf, OutputFile)>,
}

impl External {
    /// Compiles and starts `sources`, which must define a module with the name and ports of `top`.
    pub fn start(
        tool: Tool,
        sources: &[PathBuf],
        top: &Module,
        vcd: Option<&Path>,
    ) -> Result<Self, SimError> {
        Self::launch(tool, sources, top, vcd, None)
    }

    /// Like [`Self::start`]. With `replayed_from`, the waveform begins at that cycle and is to be compared with another's.
    ///
    /// Verilator's state then starts at zero, since any edit would change its pseudo-random values.
    pub fn launch(
        tool: Tool,
        sources: &[PathBuf],
        top: &Module,
        vcd: Option<&Path>,
        replayed_from: Option<u64>,
    ) -> Result<Self, SimError> {
        let build_folder = BuildFolder::new(sources)?;
        let dump = vcd.map(|_| replayed_from.unwrap_or(0));
        let process = match tool {
            Tool::Icarus => build_folder.icarus(top, dump)?,
            Tool::Verilator => build_folder.verilator(top, dump, replayed_from.is_some())?,
        };
        let create = |path: &Path| {
            OutputFile::create(path).map(|file| (path.into(), file)).map_err(SimError::io("write", path))
        };
        let port = |(_, signal): (usize, &Signal)| (signal.name.clone(), signal.width);
        Ok(Self {
            vcd: vcd.map(create).transpose()?,
            process,
            inputs: top.inputs().map(port).collect(),
            outputs: top.outputs().map(port).collect(),
            driven: vec![0; top.inputs().count()],
            cycles: 0,
            timeout: BASE_TIMEOUT + TIMEOUT_PER_SOURCE_BYTE.mul_f64(build_folder.source_bytes as f64),
            folder: build_folder.folder,
        })
    }

    /// Sets how long the simulation may go without progress before it counts as [`SimError::Stalled`].
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    fn commands(&mut self, stimuli: &[Stimulus<'_>]) -> Result<String, SimError> {
        let mut commands = String::new();
        for stimulus in stimuli {
            for &(name, value) in &stimulus.inputs {
                let input = find_port(&self.inputs, "input", name)?;
                self.driven[input] = value & mask(self.inputs[input].1);
            }
            if stimulus.cycles > 0 {
                commands += &harness::command(stimulus.cycles, &self.driven);
            }
        }
        Ok(commands + &harness::command(0, &self.driven))
    }

    fn deliver_waveform(&mut self) -> Result<(), SimError> {
        let Some((path, mut file)) = self.vcd.take() else { return Ok(()) };
        let dump = File::open(self.folder.path().join(harness::VCD_FILE));
        dump.and_then(|mut dump| io::copy(&mut dump, &mut file))
            .and_then(|_| file.commit())
            .map_err(SimError::io("write", path))
    }
}

impl Device for External {
    fn run(&mut self, stimuli: &[Stimulus<'_>], watched: &[&str]) -> Result<Vec<Sample>, SimError> {
        let watched = watched.iter().map(|name| find_port(&self.outputs, "output", name));
        let watched = watched.collect::<Result<Vec<_>, _>>()?;
        let commands = self.commands(stimuli)?;
        self.process.send(commands);
        let mut samples = Vec::<Sample>::new();
        loop {
            match self.process.report(self.timeout)? {
                Report::Outputs(Sample { cycle, values }) => {
                    let values =
                        watched.iter().map(|&output| values.get(output).copied().flatten()).collect();
                    if samples.last().is_none_or(|last| last.values != values) {
                        samples.push(Sample { cycle, values });
                    }
                }
                Report::Alive => {}
                Report::RunEnded => break,
            }
        }
        self.cycles += stimuli.iter().map(|stimulus| stimulus.cycles).sum::<u64>();
        Ok(samples)
    }

    fn cycles(&self) -> u64 {
        self.cycles
    }

    fn finish(&mut self) -> Result<(), SimError> {
        let ended = self.process.finish(self.timeout);
        ended.and(self.deliver_waveform())
    }
}

impl Drop for External {
    /// The waveform of a run that went wrong is the one that is wanted most.
    fn drop(&mut self) {
        if self.vcd.is_some() {
            _ = self.finish();
        }
    }
}
