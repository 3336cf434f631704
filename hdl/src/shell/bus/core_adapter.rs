//! What every wrapper has besides its handshakes.

use super::{Interrupt, Transfer};
use crate::control::{AnyCore, DATA_BITS};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// The core and its interrupt, one access at a time.
#[circuit(name = "bus_core_adapter", wired)]
pub struct CoreAdapter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Takes an access. It may only be high while `ready` is.
    pub start: Signal<In, Bit>,
    /// The access is a write.
    pub write: Signal<In, Bit>,
    /// The word address of the access.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word to write.
    pub write_data: Wire<In, DATA_BITS>,
    /// No access is under way, and the core is out of reset.
    pub ready: Signal<Out, Bit>,
    /// Follows `start` by one cycle more than the core's latency.
    pub done: Signal<Out, Bit>,
    /// Valid in the cycle of `done`.
    pub read_data: Wire<Out, DATA_BITS>,
    /// High from the end of a run until it is cleared.
    pub irq: Signal<Out, Bit>,
    transfer: Transfer,
    interrupt: Interrupt,
    core: AnyCore,
}

impl CoreAdapter {
    pub fn new(core: AnyCore) -> Self {
        Self::from(CoreAdapterFields { transfer: Transfer::default(), interrupt: Interrupt::default(), core })
    }
}

impl Wired for CoreAdapter {
    fn wire(&mut self, wiring: &mut Wiring) {
        let core = self.core.port();
        let transfer = &mut self.transfer;
        connect!(wiring, transfer => {
            clock: &self.clock, reset: &self.reset, start: &self.start,
            write: &self.write, address: &self.address, write_data: &self.write_data, ack: &core.ack,
        });
        connect!(wiring, self.interrupt => {
            clock: &self.clock, reset: &self.reset, done: &transfer.done, write: &transfer.core_write,
            address: &transfer.core_address, write_data: &transfer.core_write_data,
            core_data: &core.read_data, busy: &core.busy,
        });
        connect!(wiring, core => {
            clock: &self.clock, reset: &transfer.core_reset, request: &transfer.request,
            write: &transfer.core_write, address: &transfer.core_address, write_data: &transfer.core_write_data,
        });
        connect!(wiring, self => {
            ready: &self.transfer.ready, done: &self.transfer.done,
            read_data: &self.interrupt.read_data, irq: &self.interrupt.irq,
        });
    }
}
