//! What all the files around a core's Verilog are made from.

use super::bus::BusKind;
use super::name::Name;
use crate::design::Core;
use lehr_firmware_host::{Access, Script};
use lehr_model::registers::{CONTROL, CONTROL_SEED, INTERRUPT, Register};
use lehr_model::sigmoid::{RANGE_BITS, Sigmoid};
use lehr_netlist::ir::Module;

pub(crate) const NOTICE: &str = "Written by lehr. This file is yours: no licence terms come with it.";

/// No access takes longer, apart from the work that it waits for.
const CYCLES_AN_ACCESS: u64 = 64;

/// A core as the engineer's design meets it.
pub(crate) struct Package<'a> {
    pub(super) name: &'a Name,
    pub(super) core: &'a Core,
    pub(super) bus: Option<BusKind>,
    /// The wrapper, or without one the core.
    pub(super) module: &'a Module,
    /// The registers, in the order of their addresses.
    pub(super) registers: Vec<Register>,
    pub(super) script: Script,
}

impl<'a> Package<'a> {
    pub fn new(
        core: &'a Core,
        script: &Script,
        name: &'a Name,
        bus: Option<BusKind>,
        module: &'a Module,
    ) -> Self {
        let mut registers = core.design().registers();
        registers.extend(bus.map(|_| INTERRUPT));
        registers.sort_by_key(|register| register.address);
        let script = if bus.is_some() { with_interrupts(script) } else { script.clone() };
        Self { name, core, bus, module, registers, script }
    }
}

/// A script takes fewer cycles than this, reset included.
pub(super) fn patience(script: &Script) -> u64 {
    script.busy_cycles + (script.words() as u64 + 1) * CYCLES_AN_ACCESS
}

/// The same run, which also checks and clears the interrupt each time that it is due.
fn with_interrupts(plain: &Script) -> Script {
    let mut script = Script { accesses: Vec::new(), ..plain.clone() };
    let mut running = false;
    for access in &plain.accesses {
        script.accesses.push(access.clone());
        match access {
            Access::Write(register, command) if register.address == CONTROL.address => {
                running = *command != [CONTROL_SEED];
            }
            Access::AwaitIdle if std::mem::take(&mut running) => {
                script.accesses.extend([
                    Access::Remark("The end has raised the interrupt. Clear it."),
                    Access::Expect(INTERRUPT, vec![1]),
                    Access::Write(INTERRUPT, vec![1]),
                    Access::Expect(INTERRUPT, vec![0]),
                ]);
            }
            _ => {}
        }
    }
    script
}

/// The bits below the point in the mantissa of an inverse temperature.
pub(crate) fn fraction_bits(sigmoid: &Sigmoid) -> u32 {
    sigmoid.argument_bits() - RANGE_BITS
}
