//! The engines, and a bus to a circuit on each simulated one.

use crate::circuit::Circuit;
use crate::error::{Error, OrBlame, Result};
use crate::progress::Progress;
use lehr_firmware_host::Bus;
use lehr_firmware_host::link::Link;
use lehr_netlist::verilog;
use lehr_sim::{Derived, Device, External, PortBus, Simulator, Tool, UartLine, Waveform};
use serde::Serialize;
use std::fs;
use std::path::{Path, PathBuf};

/// What makes the runs. All engines give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// The golden model, made fast.
    Software,
    /// The circuit, cycle by cycle, in lehr's own simulator.
    Sim,
    /// The Verilog, in Icarus.
    Icarus,
    /// The Verilog, in Verilator.
    Verilator,
}

/// What to simulate, and how.
pub(crate) struct Setup<'a> {
    pub engine: Engine,
    pub circuit: &'a Circuit,
    /// Files to run in place of the circuit's own Verilog.
    pub sources: Option<Vec<PathBuf>>,
    pub vcd: Option<&'a Path>,
    /// Signals that the built-in simulator adds to the waveform.
    pub derived: Vec<Derived>,
}

/// A running circuit.
pub(crate) enum Simulation {
    Port(PortBus),
    Uart(Link<UartLine>),
}

impl Simulation {
    pub fn start(setup: Setup, progress: &dyn Progress) -> Result<Self> {
        progress.begin("preparing the simulation", None);
        let cycles_per_bit = setup.circuit.cycles_per_bit;
        let mut device = setup.device()?;
        let Some(cycles_per_bit) = cycles_per_bit else {
            return PortBus::new(device).map(Self::Port).or_blame();
        };
        device
            .run(&[lehr_sim::Stimulus { inputs: vec![("locked", 1), ("rx", 1)], cycles: 1 }], &[])
            .or_blame()?;
        Link::open_with_tag(UartLine::new(device, cycles_per_bit), 0).map(Self::Uart).or_blame()
    }

    pub fn bus(&mut self) -> &mut dyn Bus {
        match self {
            Self::Port(bus) => bus,
            Self::Uart(link) => link,
        }
    }

    /// All cycles so far, the host's accesses included.
    pub fn cycles(&self) -> u64 {
        match self {
            Self::Port(bus) => bus.cycles(),
            Self::Uart(link) => link.line().cycles(),
        }
    }

    /// Completes the waveform.
    pub fn finish(&mut self) -> Result<()> {
        match self {
            Self::Port(bus) => bus.finish(),
            Self::Uart(link) => link.line_mut().finish(),
        }
        .or_blame()
    }
}

impl Setup<'_> {
    fn device(self) -> Result<Box<dyn Device>> {
        if let Some(path) = self.vcd {
            // Found out now, not after a long compilation, and without harm to an earlier waveform.
            fs::File::options().create(true).append(true).open(path).map_err(Error::at(path))?;
        }
        match self.engine {
            Engine::Software => {
                Err(Error::input("the software engine has no circuit; choose a simulated one"))
            }
            Engine::Sim => self.built_in(),
            Engine::Icarus => self.external(Tool::Icarus),
            Engine::Verilator => self.external(Tool::Verilator),
        }
    }

    fn built_in(self) -> Result<Box<dyn Device>> {
        let mut simulator = Simulator::new(&self.circuit.netlist).or_blame()?;
        if let Some(path) = self.vcd {
            simulator.record(Waveform { path: path.into(), derived: self.derived }).or_blame()?;
        }
        Ok(Box::new(simulator))
    }

    fn external(self, tool: Tool) -> Result<Box<dyn Device>> {
        let netlist = &self.circuit.netlist;
        let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
        let write = |file: verilog::File| {
            let path = scratch.path().join(file.name);
            fs::write(&path, file.text).map_err(Error::at(&path))?;
            Ok(path)
        };
        let sources = match self.sources {
            Some(sources) => sources,
            None => verilog::files(netlist).into_iter().map(write).collect::<Result<_>>()?,
        };
        Ok(Box::new(External::start(tool, &sources, netlist.top(), self.vcd).or_blame()?))
    }
}
