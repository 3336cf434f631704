//! The INTERRUPT register.

use crate::control::DATA_BITS;
use lehr_model::registers::{ADDRESS_BITS, CONTROL, CONTROL_RESUME, CONTROL_SEED, CONTROL_START, INTERRUPT};
use lehr_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Running,
    Pending,
}

/// The INTERRUPT register. It raises `irq` when the core is idle after a start or a resume. The next command,
/// or a 1 that is written here, lowers it.
#[circuit(name = "bus_interrupt")]
pub struct Interrupt {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// An access ends in this cycle.
    pub done: Signal<In, Bit>,
    /// The access is a write.
    pub write: Signal<In, Bit>,
    /// The word address of the access.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word that the access writes.
    pub write_data: Wire<In, DATA_BITS>,
    /// The word that the core has read.
    pub core_data: Wire<In, DATA_BITS>,
    /// The busy bit of STATUS.
    pub busy: Signal<In, Bit>,
    /// This register if `address` is its own, and else `core_data`.
    pub read_data: Wire<Out, DATA_BITS>,
    /// Rises one cycle after `busy` falls.
    pub irq: Signal<Out, Bit>,
    phase: State<Phase>,
    own_address: Constant<{ INTERRUPT.address }, ADDRESS_BITS>,
    control_address: Constant<{ CONTROL.address }, ADDRESS_BITS>,
    seed_code: Constant<CONTROL_SEED, DATA_BITS>,
    start_code: Constant<CONTROL_START, DATA_BITS>,
    resume_code: Constant<CONTROL_RESUME, DATA_BITS>,
    commanded: Signal<Local, Bit>,
    begun: Signal<Local, Bit>,
    abandoned: Signal<Local, Bit>,
    cleared: Signal<Local, Bit>,
}

impl Logic for Interrupt {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase);
        self.commanded.next =
            self.done.val() && self.write.val() && (self.address.val() == self.control_address.val());
        self.begun.next = self.commanded.val()
            && ((self.write_data.val() == self.start_code.val())
                || (self.write_data.val() == self.resume_code.val()));
        self.abandoned.next = self.commanded.val() && (self.write_data.val() == self.seed_code.val());
        self.cleared.next = self.done.val()
            && self.write.val()
            && (self.address.val() == self.own_address.val())
            && self.write_data.val().get_bit(0);
        match self.phase.q.val() {
            Phase::Idle => {}
            Phase::Running => {
                if !self.busy.val() {
                    self.phase.d.next = Phase::Pending;
                }
            }
            Phase::Pending => {
                if self.cleared.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }
        if self.reset.val() || self.abandoned.val() {
            self.phase.d.next = Phase::Idle;
        } else if self.begun.val() {
            self.phase.d.next = Phase::Running;
        }
        self.irq.next = self.phase.q.val() == Phase::Pending;
        if self.address.val() == self.own_address.val() {
            self.read_data.next = bits(self.irq.val(), self.read_data.width());
        } else {
            self.read_data.next = self.core_data.val();
        }
    }
}
