//! A bus to a circuit, on a board or in any simulator.

use crate::board_link::BoardLink;
use crate::engine::{Engine, HardwareOptions};
use crate::error::{Error, OrBlame, Result};
use crate::progress::Progress;
use crate::rig::Rig;
use crate::waveform::with_signal_lists;
use lehr_constraints::{Board, FlowError};
use lehr_firmware_host::Bus;
use lehr_firmware_host::link::{Link, SerialBoard};
use lehr_netlist::verilog;
use lehr_sim::{Device, External, PortBus, Simulator, Stimulus, Tool, UartLine, Waveform, WrapperBus};
use std::fs;
use std::ops::DerefMut;
use std::path::Path;

/// Every cell of this board's family has a model, so it serves [`Engine::Gates`] when no board is named.
const GATES_BOARD: &str = "icebreaker";

/// An engine's end of a running circuit.
pub(crate) enum Connection<'a> {
    Port(PortBus),
    Wrapper(WrapperBus),
    Uart(Link<UartLine>),
    Board(Box<dyn DerefMut<Target = SerialBoard> + 'a>),
}

impl<'a> Connection<'a> {
    /// `rig` is called for a simulated engine alone: a board holds what it holds.
    pub fn open(
        rig: impl FnOnce() -> Result<Rig>,
        engine: Engine,
        options: &'a HardwareOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        options.suit(engine)?;
        if engine == Engine::Board {
            return Self::board(options, progress);
        }
        let rig = rig()?;
        if let Some(bus) = rig.bus {
            return WrapperBus::new(device(&rig, engine, options, progress)?, bus.protocol())
                .map(Self::Wrapper)
                .or_blame();
        }
        if rig.cycles_per_bit.is_none() {
            return PortBus::new(device(&rig, engine, options, progress)?).map(Self::Port).or_blame();
        }
        Link::open_with_tag(uart_line(&rig, engine, options, progress)?, 0).map(Self::Uart).or_blame()
    }

    fn board(options: &'a HardwareOptions, progress: &dyn Progress) -> Result<Self> {
        progress.begin("greeting the board", None);
        if let Some(link) = &options.link {
            return Ok(Self::Board(Box::new(link.take_turn()?)));
        }
        let link = BoardLink::open(options.port.as_deref(), options.baud)?;
        if options.port.is_none() {
            progress.note(&format!("the board is on {}", link.port().display()));
        }
        Ok(Self::Board(Box::new(Box::new(link.into_board()))))
    }

    pub fn bus(&mut self) -> &mut dyn Bus {
        match self {
            Self::Port(bus) => bus,
            Self::Wrapper(bus) => bus,
            Self::Uart(link) => link,
            Self::Board(board) => &mut ***board,
        }
    }

    /// All simulated cycles so far, the host's accesses included.
    pub fn cycles(&self) -> u64 {
        match self {
            Self::Port(bus) => bus.cycles(),
            Self::Wrapper(bus) => bus.cycles(),
            Self::Uart(link) => link.line().cycles(),
            Self::Board(_) => 0,
        }
    }

    /// Completes the waveform.
    pub fn finish(&mut self) -> Result<()> {
        match self {
            Self::Port(bus) => bus.finish(),
            Self::Wrapper(bus) => bus.finish(),
            Self::Uart(link) => link.line_mut().finish(),
            Self::Board(_) => Ok(()),
        }
        .or_blame()
    }
}

/// A line to a simulated board whose PLL has locked.
pub(crate) fn uart_line(
    rig: &Rig,
    engine: Engine,
    options: &HardwareOptions,
    progress: &dyn Progress,
) -> Result<UartLine> {
    let mut device = device(rig, engine, options, progress)?;
    device.run(&[Stimulus { inputs: vec![("locked", 1), ("rx", 1)], cycles: 1 }], &[]).or_blame()?;
    Ok(UartLine::new(device, rig.cycles_per_bit.expect("the rig has a UART")))
}

fn device(
    rig: &Rig,
    engine: Engine,
    options: &HardwareOptions,
    progress: &dyn Progress,
) -> Result<Box<dyn Device>> {
    progress.begin("preparing the simulation", None);
    let vcd = options.vcd.as_deref();
    if let Some(path) = vcd {
        // Found out now, not after a long compilation, and without harm to an earlier waveform.
        fs::File::options().create(true).append(true).open(path).map_err(Error::at(path))?;
    }
    match engine {
        Engine::Software | Engine::Board => {
            Err(Error::input("this engine has no circuit to simulate; choose a simulated one, such as sim"))
        }
        Engine::Sim => built_in(rig, vcd),
        Engine::Icarus => external(rig, Tool::Icarus, None, vcd),
        Engine::Verilator => external(rig, Tool::Verilator, None, vcd),
        Engine::Gates => {
            let board = gates_board(rig, options)?;
            progress.begin(&format!("synthesising for the {}", board.name), None);
            external(rig, Tool::Icarus, Some(&board), vcd)
        }
    }
    .map(|device| with_signal_lists(device, vcd))
}

fn gates_board(rig: &Rig, options: &HardwareOptions) -> Result<Board> {
    Board::named(options.board.as_deref().or(rig.board.as_deref()).unwrap_or(GATES_BOARD)).or_blame()
}

fn built_in(rig: &Rig, vcd: Option<&Path>) -> Result<Box<dyn Device>> {
    let mut simulator = Simulator::new(&rig.netlist()?).or_blame()?;
    if let Some(path) = vcd {
        simulator.record(Waveform { path: path.into(), derived: rig.derived() }).or_blame()?;
    }
    Ok(Box::new(simulator))
}

/// Runs the Verilog, or what synthesis for a board makes of it.
fn external(rig: &Rig, tool: Tool, board: Option<&Board>, vcd: Option<&Path>) -> Result<Box<dyn Device>> {
    let netlist = rig.netlist()?;
    let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
    let write = |file: verilog::File| {
        let path = scratch.path().join(file.name);
        fs::write(&path, file.text).map_err(Error::at(&path))?;
        Ok(path)
    };
    let mut sources = match &rig.sources {
        Some(sources) => sources.clone(),
        None => verilog::files(&netlist).into_iter().map(write).collect::<Result<_>>()?,
    };
    if let Some(board) = board {
        sources = match board.gates(&sources, &netlist.top().name, &scratch.path().join("gates")) {
            // The log goes with the scratch folder.
            Err(FlowError::ToolFailed { tool, last_lines, .. }) => {
                return Err(Error::check(format!("{tool} rejected the Verilog:\n{last_lines}")));
            }
            other => other.or_blame()?,
        };
    }
    Ok(Box::new(External::start(tool, &sources, netlist.top(), vcd).or_blame()?))
}
