//! The pipeline between the native port and the bus inside a core.

use super::DATA_BITS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Registers each request, and acknowledges it when the read pipeline has its answer.
#[circuit]
pub struct Port {
    pub clock: Signal<In, Clock>,
    /// Synchronous. Hold it for 16 cycles: it clears the registers and acts as a seed command.
    pub reset: Signal<In, Bit>,
    /// Makes one request in each cycle that it is high.
    pub request: Signal<In, Bit>,
    /// The request is a write, and not a read.
    pub write: Signal<In, Bit>,
    /// The address of the request, in 32-bit words.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word to write.
    pub write_data: Wire<In, DATA_BITS>,
    /// Answers each request, a fixed number of cycles later.
    pub ack: Signal<Out, Bit>,
    /// High one cycle after a request to write.
    pub bus_write: Signal<Out, Bit>,
    /// `address`, one cycle later.
    pub bus_address: Wire<Out, ADDRESS_BITS>,
    /// `write_data`, two cycles later, when the address has been decoded.
    pub bus_data: Wire<Out, DATA_BITS>,
    oldest: Constant<{ latency - 1 }>,
    in_flight: Register<latency>,
    write_held: Flag,
    address_held: Register<ADDRESS_BITS>,
    data_early: Register<DATA_BITS>,
    data_held: Register<DATA_BITS>,
}

impl Port {
    /// `ack` follows `request` by `latency` cycles.
    pub fn new(latency: usize) -> Self {
        Self::from(PortFields { latency })
    }
}

impl Logic for Port {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, in_flight, write_held, address_held, data_early, data_held);
        self.in_flight.d.next =
            (self.in_flight.q.val() << 1) | bits(self.request.val(), self.in_flight.d.width());
        self.write_held.d.next = self.request.val() && self.write.val();
        if self.reset.val() {
            self.in_flight.d.next = 0.into();
            self.write_held.d.next = false;
        }
        self.address_held.d.next = self.address.val();
        self.data_early.d.next = self.write_data.val();
        self.data_held.d.next = self.data_early.q.val();
        self.ack.next = self.in_flight.q.val().get_bit(self.oldest.val());
        self.bus_write.next = self.write_held.q.val();
        self.bus_address.next = self.address_held.q.val();
        self.bus_data.next = self.data_held.q.val();
    }
}
