//! The INTERRUPT register.

use crate::control::DATA_BITS;
use lehr_model::registers::{ADDRESS_BITS, CONTROL, CONTROL_RESUME, CONTROL_SEED, CONTROL_START, INTERRUPT};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The INTERRUPT register. It watches each access as it is `done`, and raises `irq` when the core
is idle after a start or a resume. The next command, or a 1 that is written here, lowers it.";

/// `irq` rises one cycle after `busy` falls.
#[derive(LogicBlock)]
pub struct Interrupt {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub write_data: Wire<In>,
    pub core_data: Wire<In>,
    pub busy: Signal<In, Bit>,
    pub read_data: Wire<Out>,
    pub irq: Signal<Out, Bit>,
    own_address: Constant,
    control_address: Constant,
    seed_code: Constant,
    start_code: Constant,
    resume_code: Constant,
    commanded: Signal<Local, Bit>,
    begun: Signal<Local, Bit>,
    abandoned: Signal<Local, Bit>,
    cleared: Signal<Local, Bit>,
    running: Flag,
    pending: Flag,
}

impl Default for Interrupt {
    fn default() -> Self {
        let code = |code: u32| Constant::new(code.into(), DATA_BITS);
        Self {
            header: Header::new("bus_interrupt", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            done: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            write_data: Wire::new(DATA_BITS),
            core_data: Wire::new(DATA_BITS),
            busy: Signal::default(),
            read_data: Wire::new(DATA_BITS),
            irq: Signal::default(),
            own_address: Constant::new(INTERRUPT.address.into(), ADDRESS_BITS),
            control_address: Constant::new(CONTROL.address.into(), ADDRESS_BITS),
            seed_code: code(CONTROL_SEED),
            start_code: code(CONTROL_START),
            resume_code: code(CONTROL_RESUME),
            commanded: Signal::default(),
            begun: Signal::default(),
            abandoned: Signal::default(),
            cleared: Signal::default(),
            running: Flag::default(),
            pending: Flag::default(),
        }
    }
}

impl Logic for Interrupt {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, running, pending);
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
        if self.reset.val() || self.abandoned.val() {
            self.running.d.next = false;
            self.pending.d.next = false;
        } else if self.begun.val() {
            self.running.d.next = true;
            self.pending.d.next = false;
        } else if self.running.q.val() && !self.busy.val() {
            self.running.d.next = false;
            self.pending.d.next = true;
        } else if self.cleared.val() {
            self.pending.d.next = false;
        }
        self.irq.next = self.pending.q.val();
        if self.address.val() == self.own_address.val() {
            self.read_data.next = bits(self.pending.q.val(), self.read_data.width());
        } else {
            self.read_data.next = self.core_data.val();
        }
    }
}
