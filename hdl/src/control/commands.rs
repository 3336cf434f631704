//! The CONTROL, STATUS and CYCLES registers.

use super::DATA_BITS;
use crate::parts::{AddressDecoder, Broadcast};
use lehr_model::registers::{ADDRESS_BITS, CONTROL, CONTROL_RESUME, CONTROL_SEED, CONTROL_START};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Turns writes to CONTROL into pulses; reset acts as a seed command. `busy` covers a command from
its write until the last state has changed, and `cycles` counts it.";

/// A pulse, and `busy`, come one cycle after `data`, which comes one after `write` and `address`.
#[derive(LogicBlock)]
pub struct Commands {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub data: Wire<In>,
    pub seeding: Signal<In, Bit>,
    pub sweeping: Signal<In, Bit>,
    pub seed: Signal<Out, Bit>,
    pub start: Signal<Out, Bit>,
    pub resume: Signal<Out, Bit>,
    pub busy: Signal<Out, Bit>,
    pub cycles: Wire<Out>,
    control_address: Constant,
    seed_code: Constant,
    start_code: Constant,
    resume_code: Constant,
    decoder: AddressDecoder,
    working: Signal<Local, Bit>,
    told_seed: Flag,
    told_start: Flag,
    told_resume: Flag,
    draining: Register,
    occupied: Flag,
    count: Register,
}

impl Default for Commands {
    fn default() -> Self {
        Self::new(2 * DATA_BITS, Broadcast::LATENCY)
    }
}

impl Commands {
    /// States may change until `drain_cycles` after `seeding` or `sweeping`.
    pub fn new(cycle_bits: usize, drain_cycles: usize) -> Self {
        let code = |code: u32| Constant::new(code.into(), DATA_BITS);
        Self {
            header: Header::new("commands", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(DATA_BITS),
            seeding: Signal::default(),
            sweeping: Signal::default(),
            seed: Signal::default(),
            start: Signal::default(),
            resume: Signal::default(),
            busy: Signal::default(),
            cycles: Wire::new(cycle_bits),
            control_address: Constant::new(CONTROL.address.into(), ADDRESS_BITS),
            seed_code: code(CONTROL_SEED),
            start_code: code(CONTROL_START),
            resume_code: code(CONTROL_RESUME),
            decoder: AddressDecoder::default(),
            working: Signal::default(),
            told_seed: Flag::default(),
            told_start: Flag::default(),
            told_resume: Flag::default(),
            draining: Register::new(drain_cycles),
            occupied: Flag::default(),
            count: Register::new(cycle_bits),
        }
    }
}

impl Logic for Commands {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count);
        clock!(self, clock, decoder, told_seed, told_start, told_resume, draining, occupied);
        self.decoder.write.next = self.write.val();
        self.decoder.address.next = self.address.val();
        self.decoder.own_address.next = self.control_address.val();
        self.told_seed.d.next =
            self.reset.val() || (self.decoder.selected.val() && (self.data.val() == self.seed_code.val()));
        self.told_start.d.next = self.decoder.selected.val() && (self.data.val() == self.start_code.val());
        self.told_resume.d.next = self.decoder.selected.val() && (self.data.val() == self.resume_code.val());
        self.seed.next = self.told_seed.q.val();
        self.start.next = self.told_start.q.val();
        self.resume.next = self.told_resume.q.val();

        self.working.next = self.seeding.val() || self.sweeping.val();
        self.draining.d.next =
            (self.draining.q.val() << 1) | bits(self.working.val(), self.draining.d.width());
        self.occupied.d.next = self.decoder.selected.val()
            || self.seed.val()
            || self.start.val()
            || self.resume.val()
            || self.working.val()
            || self.draining.q.val().any();
        self.busy.next = self.occupied.q.val();
        if self.seed.val() {
            self.count.d.next = 0.into();
        } else if self.busy.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        self.cycles.next = self.count.q.val();
    }
}
