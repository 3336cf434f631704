//! What a simulated engine runs: a core as lehr makes it, or as a folder now holds it.

use crate::design::folder::{self, BoardSetting, Manifest};
use crate::design::ip::BusKind;
use crate::design::{Core, PREFIX};
use crate::error::{Error, Result};
use crate::options::Engine;
use lehr_netlist::ir::Netlist;
use lehr_sim::Derived;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Where no bitstream says otherwise, a simulated UART is as fast as it can safely be.
const SHORT_BIT: f64 = 8.0;

#[derive(Clone)]
pub(crate) struct SimTarget {
    pub core: Core,
    pub prefix: String,
    /// The clock cycles of one bit on the UART, if the core is driven through one.
    pub cycles_per_bit: Option<f64>,
    /// Files to run in place of the core's own Verilog.
    pub sources: Option<Vec<PathBuf>>,
    /// The name of the board that those were written for.
    pub board: Option<String>,
    /// The bus of the wrapper that those put around the core.
    pub bus: Option<BusKind>,
    /// The cycles to record, in a run that is made again for its waveform. It stops after them.
    pub replayed: Option<RangeInclusive<u64>>,
}

impl SimTarget {
    pub fn new(core: Core, uart: bool) -> Self {
        Self {
            core,
            prefix: PREFIX.into(),
            cycles_per_bit: uart.then_some(SHORT_BIT),
            sources: None,
            board: None,
            bus: None,
            replayed: None,
        }
    }

    pub fn written_in(dir: &Path, engine: Engine, uart: bool) -> Result<Self> {
        if !matches!(engine, Engine::Icarus | Engine::Verilator | Engine::Gates) {
            return Err(Error::input("only ‹engine=icarus›, verilator and gates read Verilog files"));
        }
        let Manifest { core, prefix, board, bus, .. } = Manifest::read(dir)?;
        let cycles_per_bit =
            uart.then(|| board.as_ref().map(BoardSetting::cycles_per_bit).ok_or_else(|| no_uart(dir)));
        Ok(Self {
            core,
            prefix,
            cycles_per_bit: cycles_per_bit.transpose()?,
            sources: Some(folder::sources(dir)?),
            board: board.map(|board| board.name),
            bus,
            replayed: None,
        })
    }

    /// The board in a folder, and its baud rate. In the built-in simulator its bits are short.
    pub fn emulating(dir: &Path, engine: Engine) -> Result<(Self, u32)> {
        let Manifest { core, prefix, board, .. } = Manifest::read(dir)?;
        let baud = board.ok_or_else(|| no_uart(dir))?.baud;
        match engine {
            Engine::Sim => Ok((
                Self { prefix, cycles_per_bit: Some(BoardSetting::SHORTEST_BIT), ..Self::new(core, true) },
                baud,
            )),
            _ => Ok((Self::written_in(dir, engine, true)?, baud)),
        }
    }

    pub fn netlist(&self) -> Result<Netlist> {
        match self.bus {
            Some(bus) => bus.netlist(&self.core, &self.prefix),
            None => self.core.netlist(&self.prefix, self.cycles_per_bit),
        }
    }

    pub fn derived(&self) -> Vec<Derived> {
        self.core.design().derived(if self.cycles_per_bit.is_some() { "core." } else { "" })
    }
}

fn no_uart(dir: &Path) -> Error {
    Error::at(dir)("this Verilog has no UART; write it with ‹board›")
}
