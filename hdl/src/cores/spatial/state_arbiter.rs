//! Shares the fabrics' windows between the host and the scorer, and gathers what the host reads.

use crate::control::DATA_BITS;
use crate::parts::Delay;
use lehr_model::registers::{ADDRESS_BITS, CLAMP, STATE};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Turns the host's address into the index of a word of states or clamps, unless the scorer needs the
window. Answers a read with that word or with a register or a score, which are zero unless addressed.";

/// The cycles from an address to each word that can answer it.
#[derive(Clone, Copy, Debug)]
pub struct Latencies {
    pub register: usize,
    pub states: usize,
    pub score: usize,
}

impl Latencies {
    /// From an address to [`StateArbiter::answer`].
    pub fn answer(self) -> usize {
        1 + self.register.max(self.states).max(self.score)
    }
}

/// `index` and the writes follow the inputs at once.
#[derive(LogicBlock)]
pub struct StateArbiter {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub scoring: Signal<In, Bit>,
    pub scorer_index: Wire<In>,
    pub register: Wire<In>,
    pub states: Wire<In>,
    pub score: Wire<In>,
    pub index: Wire<Out>,
    pub write_states: Signal<Out, Bit>,
    pub write_clamps: Signal<Out, Bit>,
    pub answer: Wire<Out>,
    index_bits: Constant,
    states_page: Constant,
    clamps_page: Constant,
    page: Wire<Local>,
    in_states: Signal<Local, Bit>,
    wanted: Delay,
    late_register: Delay,
    late_states: Delay,
    late_score: Delay,
    held: Register,
}

impl StateArbiter {
    pub fn new(index_bits: usize, latencies: Latencies) -> Self {
        let page = |address: u32| Constant::new((address >> index_bits).into(), ADDRESS_BITS - index_bits);
        let slowest = latencies.answer() - 1;
        Self {
            header: Header::new("state_arbiter", SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            scoring: Signal::default(),
            scorer_index: Wire::new(index_bits),
            register: Wire::new(DATA_BITS),
            states: Wire::new(DATA_BITS),
            score: Wire::new(DATA_BITS),
            index: Wire::new(index_bits),
            write_states: Signal::default(),
            write_clamps: Signal::default(),
            answer: Wire::new(DATA_BITS),
            index_bits: Constant::count(index_bits),
            states_page: page(STATE.address),
            clamps_page: page(CLAMP.address),
            page: Wire::new(ADDRESS_BITS - index_bits),
            in_states: Signal::default(),
            wanted: Delay::new(1, slowest),
            late_register: Delay::new(DATA_BITS, slowest - latencies.register),
            late_states: Delay::new(DATA_BITS, slowest - latencies.states),
            late_score: Delay::new(DATA_BITS, slowest - latencies.score),
            held: Register::new(DATA_BITS),
        }
    }
}

impl Logic for StateArbiter {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, wanted, late_register, late_states, late_score, held);
        self.page.next = bits(self.address.val() >> self.index_bits.val(), self.page.width());
        self.in_states.next = (self.page.val() == self.states_page.val()) && !self.scoring.val();
        self.write_states.next = self.write.val() && self.in_states.val();
        self.write_clamps.next =
            self.write.val() && (self.page.val() == self.clamps_page.val()) && !self.scoring.val();
        if self.scoring.val() {
            self.index.next = self.scorer_index.val();
        } else {
            self.index.next = bits(self.address.val(), self.index.width());
        }

        self.wanted.source.next = bits(self.in_states.val(), 1);
        self.late_register.source.next = self.register.val();
        self.late_states.source.next = self.states.val();
        self.late_score.source.next = self.score.val();
        self.held.d.next = self.late_register.delayed.val()
            | self.late_score.delayed.val()
            | (self.late_states.delayed.val() * self.wanted.delayed.val());
        self.answer.next = self.held.q.val();
    }
}
