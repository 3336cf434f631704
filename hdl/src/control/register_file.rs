//! The register file, built from a core's register table.

use super::per_register::{PerRegister, find};
use super::{DATA_BITS, NativePort, Port, Readback, Setting};
use crate::parts::Optional;
use lehr_model::registers::{self as map, ADDRESS_BITS, Access, Register};
use lehr_netlist::prelude::*;

const COMMON_CONSTANTS: [(Register, u64); 2] =
    [(map::ID, map::MAGIC as u64), (map::VERSION, map::INTERFACE_VERSION as u64)];
const COMMON_OUTPUTS: [(Register, usize); 5] = [
    (map::SEED_LOW, DATA_BITS),
    (map::SEED_HIGH, DATA_BITS),
    (map::RUN, DATA_BITS),
    (map::STEPS, map::STEP_BETA.words.ilog2() as usize + 1),
    (map::PAUSE_AFTER, DATA_BITS),
];

/// A core's register table, and what the table does not say.
#[derive(Default)]
pub struct RegisterMap {
    /// The core's registers. Windows are left to the core, which decodes them from the register file's bus.
    pub table: Vec<Register>,
    /// The read-only registers that never change, besides ID and VERSION. The others become inputs.
    pub constants: Vec<(Register, u64)>,
    /// The core's own settings, and how many of their low bits it uses.
    pub outputs: Vec<(Register, usize)>,
    /// A window that is read like one register: the core maps all its addresses to the first.
    pub folded: Option<Register>,
}

impl RegisterMap {
    /// The cycles from `bus_address` to `read_data`.
    pub fn latency(&self) -> usize {
        Readback::latency(self.readable().count())
    }

    fn readable(&self) -> impl Iterator<Item = &Register> {
        let single = |register: &&Register| register.words == 1 || self.folded == Some(**register);
        self.table.iter().filter(single).filter(|register| register.access != Access::Write)
    }

    fn constant(&self, register: &Register) -> Option<u64> {
        find(&COMMON_CONSTANTS, register).or(find(&self.constants, register)).copied()
    }

    fn output_bits(&self, register: &Register) -> Option<usize> {
        find(&COMMON_OUTPUTS, register).or(find(&self.outputs, register)).copied()
    }

    /// A register that cannot be read back keeps only the bits that the core uses.
    fn stored_bits(&self, register: &Register) -> Option<usize> {
        match register.access {
            Access::ReadWrite if register.words == 1 => Some(DATA_BITS),
            _ => self.output_bits(register),
        }
    }
}

/// Takes the host's requests, stores the registers that it writes and selects the one that it reads.
#[circuit(wired)]
pub struct RegisterFile {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In, ADDRESS_BITS>,
    pub write_data: Wire<In, DATA_BITS>,
    /// `bus_address`, but the first address of the folded window in place of its others.
    pub folded_address: Optional<Wire<In>>,
    /// What the read-only register of this name reads as.
    report: PerRegister<Wire<In>>,
    pub ack: Signal<Out, Bit>,
    pub bus_write: Signal<Out, Bit>,
    pub bus_address: Wire<Out, ADDRESS_BITS>,
    pub bus_data: Wire<Out, DATA_BITS>,
    /// The answer to a read, a fixed number of cycles later. Zero where there is no register.
    pub read_data: Wire<Out, DATA_BITS>,
    /// What the host last wrote to the register of this name; zero after reset.
    setting: PerRegister<Wire<Out>>,
    port: Port,
    stored: PerRegister<Setting>,
    readback: Readback,
    _map: RegisterMap,
}

impl RegisterFile {
    /// The core's `read_data` follows `bus_address` by `read_latency` cycles, at least the map's own latency.
    pub fn new(map: RegisterMap, read_latency: usize) -> Self {
        let varies =
            |register: &Register| register.access == Access::Read && map.constant(register).is_none();
        let stored = |register: &Register| Some(Setting::new(register.address, map.stored_bits(register)?));
        Self::from(RegisterFileFields {
            folded_address: Optional(map.folded.map(|_| Wire::new(ADDRESS_BITS))),
            report: PerRegister::new(map.readable(), |register| {
                varies(register).then(|| Wire::new(DATA_BITS))
            }),
            setting: PerRegister::new(&map.table, |register| map.output_bits(register).map(Wire::new)),
            port: Port::new(1 + read_latency),
            stored: PerRegister::new(&map.table, stored),
            readback: Readback::new(map.readable().map(|register| register.address).collect()),
            _map: map,
        })
    }

    /// Takes the requests of the core's port, and drives its `ack`.
    pub fn serve(&mut self, wiring: &mut Wiring, port: &mut NativePort) {
        connect!(wiring, self => {
            clock: &port.clock, reset: &port.reset,
            request: &port.request, write: &port.write, address: &port.address, write_data: &port.write_data,
        });
        wiring.drive(&mut port.ack, &self.ack);
    }

    /// The `write`, `address` and `data` from which a core decodes its windows.
    pub fn bus(&self) -> (&Signal<Out, Bit>, &Wire<Out>, &Wire<Out>) {
        (&self.bus_write, &self.bus_address, &self.bus_data)
    }

    pub fn has(&self, register: Register) -> bool {
        self._map.table.iter().any(|own| own.address == register.address)
    }

    /// What the host wrote to one of the map's outputs, or to SEED_LOW, SEED_HIGH or RUN.
    pub fn value(&self, register: Register) -> Tap {
        find(&self.setting.0, &register).unwrap_or_else(|| panic!("{} is no output", register.name)).into()
    }

    /// Makes a read-only register read as the low 32 bits of a signal.
    pub fn show(&mut self, wiring: &mut Wiring, register: Register, signal: impl Into<Tap>) {
        let row = self.report.0.iter_mut().find(|row| row.0.address == register.address);
        let (_, input) = row.unwrap_or_else(|| panic!("{} is no input", register.name));
        wiring.drive(input, signal.into().slice(0, DATA_BITS));
    }
}

impl Wired for RegisterFile {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        let reset = &self.reset;
        connect!(wiring, self.port => {
            clock: clock, reset: reset,
            request: &self.request, write: &self.write, address: &self.address, write_data: &self.write_data,
        });
        let Port { ack, bus_write: write, bus_address: address, bus_data: data, .. } = &self.port;
        for (_, stored) in &mut self.stored.0 {
            let data = Tap::from(data).slice(0, stored.data.width());
            connect!(wiring, stored => { clock: clock, clear: reset, write: write, address: address, data: data });
        }
        let stored = |register: &Register| find(&self.stored.0, register).map(|it| Tap::from(&it.value));
        for (register, output) in &mut self.setting.0 {
            let value = stored(register).expect("every output is stored").slice(0, output.width());
            wiring.drive(output, value);
        }
        let word = |register: &Register| match find(&self.report.0, register) {
            Some(input) => Tap::from(input),
            None => self._map.constant(register).map(Tap::from).or(stored(register)).expect("it is stored"),
        };
        wiring.drive_each(&mut self.readback.word, self._map.readable().map(word));
        let read_address = self.folded_address.0.as_ref().map_or(Tap::from(address), Tap::from);
        connect!(wiring, self.readback => { clock: clock, address: read_address });
        connect!(wiring, self => {
            ack: ack, bus_write: write, bus_address: address, bus_data: data, read_data: &self.readback.data,
        });
    }
}
