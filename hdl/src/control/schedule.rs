//! The memory of steps.

use super::DATA_BITS;
use crate::parts::SplitRam;
use lehr_model::bits_for;
use lehr_model::registers::{ADDRESS_BITS, STEP_BETA, STEP_SWEEPS};
use lehr_netlist::prelude::*;

/// The cycles from a new index to its step at the outputs, which is the memories' latency.
const FETCH_CYCLES: usize = 2;

/// Holds the steps of the schedule, and offers the next while the current one is swept.
#[circuit]
pub struct Schedule {
    pub clock: Signal<In, Clock>,
    /// The host writes to `address`.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word written, one cycle after `write`.
    pub data: Wire<In, DATA_BITS>,
    /// The number of steps.
    pub steps: Wire<In, { index_bits + 1 }>,
    /// Goes back to the first step.
    pub rewind: Signal<In, Bit>,
    /// Makes the next step the current one.
    pub take: Signal<In, Bit>,
    /// The next step can be taken. Falls one cycle after `take` or `rewind`.
    pub ready: Signal<Out, Bit>,
    /// There is no next step. Falls one cycle after `take` or `rewind`.
    pub exhausted: Signal<Out, Bit>,
    /// The inverse temperature of the next step, for a datapath that prepares for it.
    pub next_beta: Vec<Wire<Out>>,
    /// The sweeps of the next step.
    pub next_sweeps: Wire<Out, DATA_BITS>,
    /// The inverse temperature of the current step; zero before the first.
    pub beta: Wire<Out, beta_bits>,
    index_bits: Constant<index_bits>,
    beta_at: Constant<beta_at>,
    beta_page: Constant,
    sweeps_page: Constant,
    /// The cycles from a new index to `ready`.
    wait_cycles: Constant,
    page: Wire<Local, { ADDRESS_BITS - index_bits }>,
    beta_write: Flag,
    sweeps_write: Flag,
    write_index: Register<index_bits>,
    betas: SplitRam<index_bits, beta_bits>,
    lengths: SplitRam<index_bits, DATA_BITS>,
    index: Register<{ index_bits + 1 }>,
    waited: Register,
    offering: Flag,
    ended: Flag,
    taken_beta: Register<beta_bits>,
}

impl Schedule {
    /// A step keeps `beta_bits` of its word, from `beta_at` up. `lead` is the number of cycles for which `next_beta`
    /// stands before it can be taken.
    pub fn new(beta_at: usize, beta_bits: usize, lead: usize) -> Self {
        let index_bits = STEP_BETA.words.ilog2() as usize;
        let page = |address: u32| Constant::new((address >> index_bits).into(), ADDRESS_BITS - index_bits);
        Self::from(ScheduleFields {
            beta_at,
            beta_bits,
            index_bits,
            next_beta: Wire::several(usize::from(lead > 0), beta_bits),
            beta_page: page(STEP_BETA.address),
            sweeps_page: page(STEP_SWEEPS.address),
            wait_cycles: Constant::count(FETCH_CYCLES + lead),
            waited: Register::new(bits_for((FETCH_CYCLES + lead) as u64)),
        })
    }
}

impl Logic for Schedule {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, index, waited, offering, ended, taken_beta);
        clock!(self, clock, beta_write, sweeps_write, write_index, betas, lengths);
        self.page.next = bits(self.address.val() >> self.index_bits.val(), self.page.width());
        self.beta_write.d.next = self.write.val() && (self.page.val() == self.beta_page.val());
        self.sweeps_write.d.next = self.write.val() && (self.page.val() == self.sweeps_page.val());
        self.write_index.d.next = bits(self.address.val(), self.write_index.d.width());
        self.betas.write.next = self.beta_write.q.val();
        self.betas.write_address.next = self.write_index.q.val();
        self.betas.write_data.next = bits(self.data.val() >> self.beta_at.val(), self.beta.width());
        self.lengths.write.next = self.sweeps_write.q.val();
        self.lengths.write_address.next = self.write_index.q.val();
        self.lengths.write_data.next = self.data.val();

        self.betas.address.next = bits(self.index.q.val(), self.write_index.d.width());
        self.lengths.address.next = bits(self.index.q.val(), self.write_index.d.width());

        if self.rewind.val() || self.take.val() {
            self.waited.d.next = 0.into();
            self.offering.d.next = false;
            self.ended.d.next = false;
        } else if self.waited.q.val() == self.wait_cycles.val() {
            self.offering.d.next = self.index.q.val() != self.steps.val();
            self.ended.d.next = self.index.q.val() == self.steps.val();
        } else {
            self.waited.d.next = self.waited.q.val() + 1;
        }
        if self.rewind.val() {
            self.index.d.next = 0.into();
            self.taken_beta.d.next = 0.into();
        } else if self.take.val() {
            self.index.d.next = self.index.q.val() + 1;
            self.taken_beta.d.next = self.betas.data.val();
        }
        self.ready.next = self.offering.q.val();
        self.exhausted.next = self.ended.q.val();
        for i in 0..self.next_beta.len() {
            self.next_beta[i].next = self.betas.data.val();
        }
        self.next_sweeps.next = self.lengths.data.val();
        self.beta.next = self.taken_beta.q.val();
    }
}
