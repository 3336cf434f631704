//! What a simulated engine runs: a core as lehr makes it, or as a folder now holds it.

use crate::design::{Core, PREFIX};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::folder::{self, Manifest};
use lehr_netlist::ir::Netlist;
use lehr_sim::Derived;
use std::path::{Path, PathBuf};

/// Where no bitstream says otherwise, a simulated UART is as fast as it can safely be.
const SHORT_BIT: f64 = 8.0;

pub(crate) struct Rig {
    pub core: Core,
    pub prefix: String,
    /// The clock cycles of one bit on the UART, if the core is driven through one.
    pub cycles_per_bit: Option<f64>,
    /// Files to run in place of the core's own Verilog.
    pub sources: Option<Vec<PathBuf>>,
}

impl Rig {
    pub fn new(core: Core, uart: bool) -> Self {
        Self { core, prefix: PREFIX.into(), cycles_per_bit: uart.then_some(SHORT_BIT), sources: None }
    }

    pub fn written_in(dir: &Path, engine: Engine, uart: bool) -> Result<Self> {
        if !matches!(engine, Engine::Icarus | Engine::Verilator) {
            return Err(Error::input("only --engine icarus and --engine verilator read Verilog files"));
        }
        let Manifest { core, prefix, board, .. } = Manifest::read(dir)?;
        let no_uart = || Error::at(dir)("this Verilog has no UART; write it with --board");
        let cycles_per_bit = uart.then(|| board.map(|board| board.cycles_per_bit()).ok_or_else(no_uart));
        Ok(Self {
            core,
            prefix,
            cycles_per_bit: cycles_per_bit.transpose()?,
            sources: Some(folder::sources(dir)?),
        })
    }

    pub fn netlist(&self) -> Result<Netlist> {
        self.core.netlist(&self.prefix, self.cycles_per_bit)
    }

    pub fn derived(&self) -> Vec<Derived> {
        self.core.blueprint().derived(if self.cycles_per_bit.is_some() { "core." } else { "" })
    }
}
