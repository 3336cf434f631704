//! What makes a folder of Verilog ready to drop into another design: a test bench, a FuseSoC core file, a C
//! header with a driver and an example, wrappers for LiteX and Amaranth, and a data sheet.
//!
//! All are made from the netlist's ports, the register table and the script. The only text of the user's in them is
//! a [`Name`].

mod bus;
mod c_driver;
mod c_example;
mod c_header;
mod data_sheet;
mod frameworks;
mod fusesoc;
mod name;
mod test_bench;
mod unit;

pub use bus::BusKind;
pub(crate) use c_driver::CDriver;
pub(crate) use name::Name;
pub use unit::Unit;

use crate::design::{Core, Design};
use lehr_firmware_host::{Access, Script};
use lehr_model::registers::{CONTROL, CONTROL_SEED, INTERRUPT, Register};
use lehr_model::sigmoid::{RANGE_BITS, Sigmoid};
use lehr_netlist::ir::Module;

const NOTICE: &str = "Written by lehr. This file is yours: no licence terms come with it.";

/// No access takes longer, apart from the work that it waits for.
const CYCLES_AN_ACCESS: u64 = 64;

/// A core as the engineer's design meets it.
pub(crate) struct Package<'a> {
    name: &'a Name,
    core: &'a Core,
    bus: Option<BusKind>,
    /// The wrapper, or without one the core.
    module: &'a Module,
    /// In the order of their addresses.
    registers: Vec<Register>,
    script: Script,
    design: &'a Design,
}

impl<'a> Package<'a> {
    pub fn new(design: &'a Design, name: &'a Name, bus: Option<BusKind>, module: &'a Module) -> Self {
        let mut registers = design.core.design().registers();
        registers.extend(bus.map(|_| INTERRUPT));
        registers.sort_by_key(|register| register.address);
        let script = if bus.is_some() { with_interrupts(&design.script) } else { design.script.clone() };
        Self { name, core: &design.core, bus, module, registers, script, design }
    }

    /// Each relative path with its text. `sources` are the paths of the Verilog, whose top module is `top`.
    pub fn files(&self, top: &str, sources: &[String]) -> Vec<(String, String)> {
        let bench = test_bench::file(self);
        let program = [c_header::file(self), c_example::program(self), c_example::platform(self)];
        let [header, example, platform] = program.each_ref().map(|(path, _)| path.as_str());
        let example = fusesoc::Example { top: &self.module.name, header, example, platform };
        let core_file = fusesoc::file(self.name, top, sources, &bench.0, Some(example));
        let files = [bench, core_file, data_sheet::file(self)].into_iter().chain(program);
        files.chain(c_driver::files(self)).chain(frameworks::files(self, sources)).collect()
    }
}

/// A script takes fewer cycles than this, reset included.
fn patience(script: &Script) -> u64 {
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
fn fraction_bits(sigmoid: &Sigmoid) -> u32 {
    sigmoid.argument_bits() - RANGE_BITS
}
