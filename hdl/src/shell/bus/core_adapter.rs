//! What every wrapper has besides its handshakes.

use super::{Interrupt, Transfer};
use crate::control::{AnyCore, DATA_BITS};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The core and its interrupt, one access at a time. `start` may be given while `ready` is high, and
`done` then comes once, with `read_data`.";

/// `done` follows `start` by one cycle more than the core's latency.
#[derive(LogicBlock)]
pub struct CoreAdapter {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub write_data: Wire<In>,
    pub ready: Signal<Out, Bit>,
    pub done: Signal<Out, Bit>,
    pub read_data: Wire<Out>,
    pub irq: Signal<Out, Bit>,
    transfer: Transfer,
    interrupt: Interrupt,
    core: AnyCore,
    _wiring: Wiring,
}

impl CoreAdapter {
    pub fn new(core: AnyCore) -> Self {
        let mut core_adapter = Self {
            header: Header::new("bus_core_adapter", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            start: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            write_data: Wire::new(DATA_BITS),
            ready: Signal::default(),
            done: Signal::default(),
            read_data: Wire::new(DATA_BITS),
            irq: Signal::default(),
            transfer: Transfer::default(),
            interrupt: Interrupt::default(),
            core,
            _wiring: Wiring::default(),
        };
        core_adapter._wiring = core_adapter.record();
        core_adapter
    }
}

impl Wired for CoreAdapter {
    fn wire(&mut self, wiring: &mut Wiring) {
        let (core, transfer) = (self.core.port(), &mut self.transfer);
        connect!(wiring, transfer => {
            clock: &self.clock, reset: &self.reset, start: &self.start,
            write: &self.write, address: &self.address, write_data: &self.write_data, ack: core.ack,
        });
        connect!(wiring, self.interrupt => {
            clock: &self.clock, reset: &self.reset, done: &transfer.done,
            write: &transfer.writing, address: &transfer.place, write_data: &transfer.data,
            core_data: core.read_data, busy: core.busy,
        });
        wiring.drive(core.clock, &self.clock);
        wiring.drive(core.reset, &transfer.core_reset);
        wiring.drive(core.request, &transfer.request);
        wiring.drive(core.write, &transfer.writing);
        wiring.drive(core.address, &transfer.place);
        wiring.drive(core.write_data, &transfer.data);
        connect!(wiring, self => {
            ready: &self.transfer.ready, done: &self.transfer.done,
            read_data: &self.interrupt.read_data, irq: &self.interrupt.irq,
        });
    }
}
wired_logic!(CoreAdapter);
