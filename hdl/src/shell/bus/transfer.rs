//! One access at a time on the native port.

use crate::control::DATA_BITS;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const RESET_CYCLES: usize = 16;
const RESET_OVER_AT: usize = RESET_CYCLES.ilog2() as usize;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Request,
    AwaitAck,
}

/// Makes one request of the core for each `start`, and holds the access steady until its `ack`.
#[circuit(name = "bus_transfer")]
pub struct Transfer {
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
    /// The core's answer to `request`.
    pub ack: Signal<In, Bit>,
    /// No access is under way, and the core is out of reset.
    pub ready: Signal<Out, Bit>,
    /// The access ends in this cycle.
    pub done: Signal<Out, Bit>,
    /// Lasts the 16 cycles that the core needs, since a bus may reset for a single one.
    pub core_reset: Signal<Out, Bit>,
    /// High for the cycle after `start`.
    pub request: Signal<Out, Bit>,
    /// `write`, held until the next `start`.
    pub core_write: Signal<Out, Bit>,
    /// `address`, likewise.
    pub core_address: Wire<Out, ADDRESS_BITS>,
    /// `write_data`, likewise.
    pub core_write_data: Wire<Out, DATA_BITS>,
    phase: State<Phase>,
    reset_over_at: Constant<RESET_OVER_AT>,
    since_reset: Register<{ RESET_OVER_AT + 1 }>,
    write_held: Flag,
    address_held: Register<ADDRESS_BITS>,
    data_held: Register<DATA_BITS>,
}

impl Logic for Transfer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, since_reset, phase, write_held, address_held, data_held);
        self.core_reset.next = !self.since_reset.q.val().get_bit(self.reset_over_at.val());
        self.ready.next = !self.core_reset.val() && self.phase.q.val() == Phase::Idle;
        self.request.next = self.phase.q.val() == Phase::Request;
        self.done.next = self.phase.q.val() != Phase::Idle && self.ack.val();
        if self.core_reset.val() {
            self.since_reset.d.next = self.since_reset.q.val() + 1;
        }
        if self.start.val() {
            self.phase.d.next = Phase::Request;
            self.write_held.d.next = self.write.val();
            self.address_held.d.next = self.address.val();
            self.data_held.d.next = self.write_data.val();
        } else if self.ack.val() {
            self.phase.d.next = Phase::Idle;
        } else if self.request.val() {
            self.phase.d.next = Phase::AwaitAck;
        }
        if self.reset.val() {
            self.since_reset.d.next = 0.into();
            self.phase.d.next = Phase::Idle;
        }
        self.core_write.next = self.write_held.q.val();
        self.core_address.next = self.address_held.q.val();
        self.core_write_data.next = self.data_held.q.val();
    }
}
