//! One access at a time on the native port.

use crate::control::DATA_BITS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Makes one request of the core for each `start`, and holds the access steady until its `ack`.
A bus may reset for a single cycle, so `core_reset` lasts the 16 that the core needs.";

const RESET_CYCLES: usize = 16;

/// `request` comes one cycle after `start`, which may only be given while `ready` is high.
#[derive(LogicBlock)]
pub struct Transfer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub write_data: Wire<In>,
    pub ack: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub done: Signal<Out, Bit>,
    pub core_reset: Signal<Out, Bit>,
    pub request: Signal<Out, Bit>,
    pub writing: Signal<Out, Bit>,
    pub place: Wire<Out>,
    pub data: Wire<Out>,
    reset_over_at: Constant,
    since_reset: Register,
    requesting: Flag,
    waiting: Flag,
    write_held: Flag,
    address_held: Register,
    data_held: Register,
}

impl Default for Transfer {
    fn default() -> Self {
        let reset_over_at = RESET_CYCLES.ilog2() as usize;
        Self {
            header: Header::new("bus_transfer", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            start: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            write_data: Wire::new(DATA_BITS),
            ack: Signal::default(),
            ready: Signal::default(),
            done: Signal::default(),
            core_reset: Signal::default(),
            request: Signal::default(),
            writing: Signal::default(),
            place: Wire::new(ADDRESS_BITS),
            data: Wire::new(DATA_BITS),
            reset_over_at: Constant::count(reset_over_at),
            since_reset: Register::new(reset_over_at + 1),
            requesting: Flag::default(),
            waiting: Flag::default(),
            write_held: Flag::default(),
            address_held: Register::new(ADDRESS_BITS),
            data_held: Register::new(DATA_BITS),
        }
    }
}

impl Logic for Transfer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, since_reset, requesting, waiting, write_held, address_held, data_held);
        self.core_reset.next = !self.since_reset.q.val().get_bit(self.reset_over_at.val());
        self.ready.next = !self.core_reset.val() && !self.waiting.q.val();
        self.done.next = self.waiting.q.val() && self.ack.val();
        if self.core_reset.val() {
            self.since_reset.d.next = self.since_reset.q.val() + 1;
        }
        self.requesting.d.next = self.start.val();
        if self.start.val() {
            self.waiting.d.next = true;
            self.write_held.d.next = self.write.val();
            self.address_held.d.next = self.address.val();
            self.data_held.d.next = self.write_data.val();
        } else if self.ack.val() {
            self.waiting.d.next = false;
        }
        if self.reset.val() {
            self.since_reset.d.next = 0.into();
            self.requesting.d.next = false;
            self.waiting.d.next = false;
        }
        self.request.next = self.requesting.q.val();
        self.writing.next = self.write_held.q.val();
        self.place.next = self.address_held.q.val();
        self.data.next = self.data_held.q.val();
    }
}
