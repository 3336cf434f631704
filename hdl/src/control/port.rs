//! The core's native port.

use super::DATA_BITS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Registers each request, and acknowledges it when the read pipeline has its answer.
`data` comes a cycle after `writing` and `place`, to meet the decoders' outputs.";

/// `writing` and `place` follow a request by one cycle, `data` by two and `ack` by the latency given.
#[derive(LogicBlock)]
pub struct Port {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub write_data: Wire<In>,
    pub ack: Signal<Out, Bit>,
    pub writing: Signal<Out, Bit>,
    pub place: Wire<Out>,
    pub data: Wire<Out>,
    oldest: Constant,
    in_flight: Register,
    write_held: Flag,
    address_held: Register,
    data_early: Register,
    data_held: Register,
}

impl Port {
    pub fn new(latency: usize) -> Self {
        Self {
            header: Header::new("port", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            request: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            write_data: Wire::new(DATA_BITS),
            ack: Signal::default(),
            writing: Signal::default(),
            place: Wire::new(ADDRESS_BITS),
            data: Wire::new(DATA_BITS),
            oldest: Constant::count(latency - 1),
            in_flight: Register::new(latency),
            write_held: Flag::default(),
            address_held: Register::new(ADDRESS_BITS),
            data_early: Register::new(DATA_BITS),
            data_held: Register::new(DATA_BITS),
        }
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
        self.writing.next = self.write_held.q.val();
        self.place.next = self.address_held.q.val();
        self.data.next = self.data_held.q.val();
    }
}
