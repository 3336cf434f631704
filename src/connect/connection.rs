//! A bus to a circuit, on a board or in any simulator.

use super::target::SimTarget;
use super::waveform::with_signal_lists;
use crate::error::{Error, OrError, Result};
use crate::options::{BoardLink, Engine, HardwareOptions};
use crate::progress::Progress;
use lehr_constraints::{Board, FlowError};
use lehr_firmware_host::Bus;
use lehr_firmware_host::link::{Link, SerialBoard};
use lehr_netlist::verilog;
use lehr_sim::{Device, External, PortBus, Simulator, Stimulus, Tool, UartLine, Until, Waveform, WrapperBus};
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
    /// `target` is called for a simulated engine alone: a board holds what it holds.
    pub fn open(
        target: impl FnOnce() -> Result<SimTarget>,
        engine: Engine,
        options: &'a HardwareOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        options.validate(engine)?;
        if engine == Engine::Board {
            return Self::board(options, progress);
        }
        let target = target()?;
        if let Some(bus) = target.bus {
            let protocol =
                bus.protocol().ok_or_else(|| Error::input("a stream has no registers to drive"))?;
            return WrapperBus::new(device(&target, engine, options, progress)?, protocol)
                .map(Self::Wrapper)
                .or_error();
        }
        if target.cycles_per_bit.is_none() {
            return PortBus::new(device(&target, engine, options, progress)?).map(Self::Port).or_error();
        }
        Link::open_with_tag(uart_line(&target, engine, options, progress)?, 0).map(Self::Uart).or_error()
    }

    fn board(options: &'a HardwareOptions, progress: &dyn Progress) -> Result<Self> {
        Ok(Self::Board(match &options.link {
            Some(link) => Box::new(link.take_turn()?),
            None => Box::new(Box::new(open_link(options, progress)?.into_board())),
        }))
    }

    pub fn bus(&mut self) -> &mut dyn Bus {
        match self {
            Self::Port(bus) => bus,
            Self::Wrapper(bus) => bus,
            Self::Uart(link) => link,
            Self::Board(board) => &mut ***board,
        }
    }

    /// All simulated cycles so far, the host's accesses included. None on a board.
    pub fn cycles(&self) -> Option<u64> {
        match self {
            Self::Port(bus) => Some(bus.cycles()),
            Self::Wrapper(bus) => Some(bus.cycles()),
            Self::Uart(link) => Some(link.line().cycles()),
            Self::Board(_) => None,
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
        .or_error()
    }
}

/// The link that the options hold, or else a new one to the port that they name.
pub(super) fn open_link(options: &HardwareOptions, progress: &dyn Progress) -> Result<BoardLink> {
    if options.has_more_boards() {
        return Err(Error::input(
            "several boards share only a search; solve with ‹time_limit› and with no ‹runs› or ‹sweeps›, or name one",
        ));
    }
    progress.begin("greeting the board", None);
    if let Some(link) = &options.link {
        return Ok(link.clone());
    }
    let link = BoardLink::open(options.port.as_deref(), options.baud)?;
    if options.port.is_none() {
        progress.note(&format!("the board is on {}", link.port().display()));
    }
    Ok(link)
}

/// A line to a simulated board whose PLL has locked.
pub(super) fn uart_line(
    target: &SimTarget,
    engine: Engine,
    options: &HardwareOptions,
    progress: &dyn Progress,
) -> Result<UartLine> {
    let mut device = device(target, engine, options, progress)?;
    device.run(&[Stimulus { inputs: vec![("locked", 1), ("rx", 1)], cycles: 1 }], &[]).or_error()?;
    Ok(UartLine::new(device, target.cycles_per_bit.expect("the target has a UART")))
}

pub(crate) fn device(
    target: &SimTarget,
    engine: Engine,
    options: &HardwareOptions,
    progress: &dyn Progress,
) -> Result<Box<dyn Device>> {
    progress.begin("preparing the simulation", None);
    let vcd = options.vcd.as_deref();
    if let Some(path) = vcd {
        target
            .sources
            .iter()
            .flatten()
            .filter(|source| lehr_files::same_file(source, path))
            .for_each(|source| lehr_files::protect(source));
        // Found out now, not after a long compilation. To open a pipe and close it would end its reader.
        if !path.exists() || path.is_file() || path.is_dir() {
            lehr_files::OutputFile::create(path).map_err(Error::at(path))?;
        }
    }
    match engine {
        Engine::Software | Engine::Board => {
            Err(Error::input("this engine has no circuit to simulate; choose a simulated one, such as sim"))
        }
        Engine::Sim => built_in(target, vcd),
        Engine::Icarus => external(target, Tool::Icarus, None, vcd),
        Engine::Verilator => external(target, Tool::Verilator, None, vcd),
        Engine::Gates => {
            let board = gates_board(target, options)?;
            progress.begin(&format!("synthesising for the {}", board.name), None);
            external(target, Tool::Icarus, Some(&board), vcd)
        }
    }
    .map(|device| match &target.replayed {
        Some(cycles) => Box::new(Until { device, last_cycle: *cycles.end() }),
        None => with_signal_lists(device, vcd),
    })
}

fn gates_board(target: &SimTarget, options: &HardwareOptions) -> Result<Board> {
    Board::named(options.board.as_deref().or(target.board.as_deref()).unwrap_or(GATES_BOARD)).or_error()
}

fn built_in(target: &SimTarget, vcd: Option<&Path>) -> Result<Box<dyn Device>> {
    let mut simulator = Simulator::new(&target.netlist()?).or_error()?;
    if let Some(path) = vcd {
        simulator.record(Waveform { path: path.into(), derived: target.derived() }).or_error()?;
    }
    simulator.record_from(target.replayed.as_ref().map_or(0, |cycles| *cycles.start()));
    Ok(Box::new(simulator))
}

/// Runs the Verilog, or what synthesis for a board makes of it.
fn external(
    target: &SimTarget,
    tool: Tool,
    board: Option<&Board>,
    vcd: Option<&Path>,
) -> Result<Box<dyn Device>> {
    let netlist = target.netlist()?;
    let scratch = tempfile::tempdir().map_err(Error::at(&std::env::temp_dir()))?;
    let write = |file: verilog::File| {
        let path = scratch.path().join(file.name);
        fs::write(&path, file.text).map_err(Error::at(&path))?;
        Ok(path)
    };
    let mut sources = match &target.sources {
        Some(sources) => sources.clone(),
        None => verilog::files(&netlist).into_iter().map(write).collect::<Result<_>>()?,
    };
    if let Some(board) = board {
        sources = match board.gates(&sources, &netlist.top().name, &scratch.path().join("gates")) {
            // The log goes with the scratch folder.
            Err(FlowError::ToolFailed { tool, quoted, .. }) => {
                return Err(Error::check(format!("{tool} rejected the Verilog:\n{quoted}")));
            }
            other => other.or_error()?,
        };
    }
    let replayed_from = vcd.and(target.replayed.as_ref()).map(|cycles| *cycles.start());
    Ok(Box::new(External::launch(tool, &sources, netlist.top(), vcd, replayed_from).or_error()?))
}
