//! Shares the fabrics' windows between the host and the scorer, and gathers what the host reads.

use crate::control::DATA_BITS;
use crate::parts::Delay;
use lehr_model::registers::{ADDRESS_BITS, CLAMP, STATE};
use lehr_netlist::prelude::*;

/// The cycles from an address to each word that can answer it.
#[derive(Clone, Copy, Debug)]
pub struct Latencies {
    pub register: usize,
    pub states: usize,
    pub score: usize,
}

impl Latencies {
    /// The cycles from an address to [`StateArbiter::read_data`].
    pub fn answer(self) -> usize {
        1 + self.register.max(self.states).max(self.score)
    }
}

/// Shares the path to the states between the host and the scorer, and merges the words that can answer a read.
#[circuit]
pub struct StateArbiter {
    pub clock: Signal<In, Clock>,
    /// The host writes to `address`.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The scorer has the path, and the host cannot reach states or clamps.
    pub scoring: Signal<In, Bit>,
    /// The word of states that the scorer wants.
    pub scorer_index: Wire<In, index_bits>,
    /// The register at `address`, or zero.
    pub register: Wire<In, DATA_BITS>,
    /// The word of states at `index`.
    pub states: Wire<In, DATA_BITS>,
    /// The score or the word of the graph at `address`, or zero.
    pub score: Wire<In, DATA_BITS>,
    /// The word of states or clamps to read or write, in the same cycle.
    pub index: Wire<Out, index_bits>,
    /// The host writes to STATE.
    pub write_states: Signal<Out, Bit>,
    /// The host writes to CLAMP.
    pub write_clamps: Signal<Out, Bit>,
    /// The answer to a read, valid with `ack`.
    pub read_data: Wire<Out, DATA_BITS>,
    index_bits: Constant<index_bits>,
    states_page: Constant,
    clamps_page: Constant,
    page: Wire<Local, { ADDRESS_BITS - index_bits }>,
    in_states: Signal<Local, Bit>,
    merged: Wire<Local, DATA_BITS>,
    wanted: Delay,
    late_register: Delay,
    late_states: Delay,
    late_score: Delay,
    held: Register<DATA_BITS>,
}

impl StateArbiter {
    pub fn new(index_bits: usize, latencies: Latencies) -> Self {
        let page = |address: u32| Constant::new((address >> index_bits).into(), ADDRESS_BITS - index_bits);
        let slowest = latencies.answer() - 1;
        Self::from(StateArbiterFields {
            index_bits,
            states_page: page(STATE.address),
            clamps_page: page(CLAMP.address),
            wanted: Delay::new(1, slowest),
            late_register: Delay::new(DATA_BITS, slowest - latencies.register),
            late_states: Delay::new(DATA_BITS, slowest - latencies.states),
            late_score: Delay::new(DATA_BITS, slowest - latencies.score),
        })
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
        self.merged.next = self.late_register.delayed.val() | self.late_score.delayed.val();
        if self.wanted.delayed.val().any() {
            self.merged.next = self.merged.val() | self.late_states.delayed.val();
        }
        self.held.d.next = self.merged.val();
        self.read_data.next = self.held.q.val();
    }
}
