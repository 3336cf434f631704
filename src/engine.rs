//! The engines, and a bus to a circuit on each simulated one.

use crate::design::CoreKind;
use crate::error::{Error, OrBlame, Result};
use crate::progress::Progress;
use crate::rig::Rig;
use lehr_firmware_host::Bus;
use lehr_firmware_host::link::Link;
use lehr_netlist::verilog;
use lehr_sim::{Device, External, PortBus, Simulator, Tool, UartLine, Waveform};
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

/// Which circuit an engine runs, and how it is watched.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HardwareOptions {
    /// The spatial core when left out.
    pub core: Option<CoreKind>,
    /// The name or file of the board that the core is made for.
    pub board: Option<String>,
    /// Where a simulated engine writes its waveform.
    pub vcd: Option<PathBuf>,
}

/// An engine's end of a running circuit.
pub(crate) enum Connection {
    Port(PortBus),
    Uart(Link<UartLine>),
}

impl Connection {
    pub fn open(
        rig: &Rig,
        engine: Engine,
        options: &HardwareOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.begin("preparing the simulation", None);
        let mut device = device(rig, engine, options.vcd.as_deref())?;
        let Some(cycles_per_bit) = rig.cycles_per_bit else {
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

fn device(rig: &Rig, engine: Engine, vcd: Option<&Path>) -> Result<Box<dyn Device>> {
    if let Some(path) = vcd {
        // Found out now, not after a long compilation, and without harm to an earlier waveform.
        fs::File::options().create(true).append(true).open(path).map_err(Error::at(path))?;
    }
    match engine {
        Engine::Software => Err(Error::input("the software engine has no circuit; choose a simulated one")),
        Engine::Sim => built_in(rig, vcd),
        Engine::Icarus => external(rig, Tool::Icarus, vcd),
        Engine::Verilator => external(rig, Tool::Verilator, vcd),
    }
}

fn built_in(rig: &Rig, vcd: Option<&Path>) -> Result<Box<dyn Device>> {
    let mut simulator = Simulator::new(&rig.netlist()?).or_blame()?;
    if let Some(path) = vcd {
        simulator.record(Waveform { path: path.into(), derived: rig.derived() }).or_blame()?;
    }
    Ok(Box::new(simulator))
}

fn external(rig: &Rig, tool: Tool, vcd: Option<&Path>) -> Result<Box<dyn Device>> {
    let netlist = rig.netlist()?;
    let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
    let write = |file: verilog::File| {
        let path = scratch.path().join(file.name);
        fs::write(&path, file.text).map_err(Error::at(&path))?;
        Ok(path)
    };
    let sources = match &rig.sources {
        Some(sources) => sources.clone(),
        None => verilog::files(&netlist).into_iter().map(write).collect::<Result<_>>()?,
    };
    Ok(Box::new(External::start(tool, &sources, netlist.top(), vcd).or_blame()?))
}
