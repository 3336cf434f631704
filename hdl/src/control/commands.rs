//! The CONTROL, STATUS and CYCLES registers.

use super::DATA_BITS;
use crate::parts::WrapCounter;
use lehr_model::registers::{ADDRESS_BITS, CONTROL, CONTROL_RESUME, CONTROL_SEED, CONTROL_START};
use lehr_netlist::prelude::*;

/// Turns writes to CONTROL into pulses, and counts the cycles for which they keep the core busy.
#[circuit]
pub struct Commands {
    pub clock: Signal<In, Clock>,
    /// Acts as a seed command.
    pub reset: Signal<In, Bit>,
    /// The host writes to `address`.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word written, one cycle after `write`.
    pub data: Wire<In, DATA_BITS>,
    /// Acts as a start command, from the core itself.
    pub restart: Signal<In, Bit>,
    /// The random sources are being seeded.
    pub seeding: Signal<In, Bit>,
    /// A schedule or a batch is running.
    pub running: Signal<In, Bit>,
    /// The seed command: a pulse one cycle after `data`.
    pub seed: Signal<Out, Bit>,
    /// The start command: a pulse one cycle after `data`.
    pub start: Signal<Out, Bit>,
    /// The resume command: a pulse one cycle after `data`.
    pub resume: Signal<Out, Bit>,
    /// The busy bit of STATUS: high from a command until the last state has changed.
    pub busy: Signal<Out, Bit>,
    /// Busy cycles since the last seed command, low half.
    pub cycles_low: Wire<Out, DATA_BITS>,
    /// The high half, which lags by one cycle.
    pub cycles_high: Wire<Out, DATA_BITS>,
    control_address: Constant<{ CONTROL.address }, ADDRESS_BITS>,
    seed_code: Constant<CONTROL_SEED, DATA_BITS>,
    start_code: Constant<CONTROL_START, DATA_BITS>,
    resume_code: Constant<CONTROL_RESUME, DATA_BITS>,
    working: Signal<Local, Bit>,
    selected: Flag,
    seed_pulse: Flag,
    start_pulse: Flag,
    resume_pulse: Flag,
    /// `working` in each of the last cycles, while the datapath's pipeline empties.
    draining: Register<drain_cycles>,
    is_busy: Flag,
    count: Register<DATA_BITS>,
    wraps: WrapCounter<DATA_BITS>,
}

impl Commands {
    /// States may change until `drain_cycles` after `seeding` or `running`.
    pub fn new(drain_cycles: usize) -> Self {
        Self::from(CommandsFields { drain_cycles })
    }
}

impl Logic for Commands {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count);
        clock!(self, clock, selected, seed_pulse, start_pulse, resume_pulse, draining, is_busy, wraps);
        self.selected.d.next = self.write.val() && (self.address.val() == self.control_address.val());
        self.seed_pulse.d.next =
            self.reset.val() || (self.selected.q.val() && (self.data.val() == self.seed_code.val()));
        self.start_pulse.d.next = !self.seed_pulse.q.val() && self.restart.val()
            || (self.selected.q.val() && (self.data.val() == self.start_code.val()));
        self.resume_pulse.d.next = self.selected.q.val() && (self.data.val() == self.resume_code.val());
        self.seed.next = self.seed_pulse.q.val();
        self.start.next = self.start_pulse.q.val();
        self.resume.next = self.resume_pulse.q.val();

        self.working.next = self.seeding.val() || self.running.val();
        self.draining.d.next =
            (self.draining.q.val() << 1) | bits(self.working.val(), self.draining.d.width());
        self.is_busy.d.next = self.selected.q.val()
            || self.seed.val()
            || self.start.val()
            || self.resume.val()
            || self.working.val()
            || self.draining.q.val().any();
        self.busy.next = self.is_busy.q.val();

        if self.seed.val() {
            self.count.d.next = 0.into();
        } else if self.busy.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        self.wraps.clear.next = self.seed.val();
        self.wraps.top_bit.next = self.count.q.val().get_bit(31);
        self.cycles_low.next = self.count.q.val();
        self.cycles_high.next = self.wraps.wraps.val();
    }
}
