//! The LFSRs of a bank's replicas.

use super::{replica_bits, slot_bits};
use crate::parts::LfsrStep;
use lehr_model::lfsr::Taps;
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

/// Keeps the state of every LFSR of one bank in a memory, and steps one at a time.
#[circuit(keep)]
pub struct LfsrBank {
    pub clock: Signal<In, Clock>,
    /// The LFSR to read.
    pub fetch_from: Wire<In, slot_bits>,
    /// The LFSR to write.
    pub store_to: Wire<In, slot_bits>,
    /// Loads the state that was read. It comes two cycles after `fetch_from`.
    pub take: Signal<In, Bit>,
    /// Writes the state back, one step further on.
    pub store: Signal<In, Bit>,
    /// Shifts in `origin_word` in place of the feedback.
    pub fill: Signal<In, Bit>,
    /// A word of the state that seeding starts from.
    pub origin_word: Wire<In, word_bits>,
    /// The step takes in `key` through the seeding hash.
    pub mix: Signal<In, Bit>,
    /// A bit of the seed or of RUN.
    pub key: Signal<In, Bit>,
    /// `key` is a bit of RUN, to which the replica's number is added, lowest bit first.
    pub in_run: Signal<In, Bit>,
    /// The replica that bank 0 is seeding.
    pub first_replica: Wire<In, replica_bits>,
    /// This bank's number.
    pub number: Wire<In, replica_bits>,
    /// The random word. The first comes two cycles after `take`.
    pub word: Wire<Out, word_bits>,
    word_bits: Constant<word_bits>,
    states: Ram,
    step: LfsrStep,
    read_address: Register<slot_bits>,
    write_address: Register<slot_bits>,
    taken: Flag,
    stored: Flag,
    filled: Flag,
    mixed: Flag,
    keyed: Flag,
    carry: Flag,
    origin: Register<word_bits>,
    replica: Register<replica_bits>,
    fetched: Register<state_bits>,
    state: Register<state_bits>,
    stepped: Wire<Local, state_bits>,
}

impl LfsrBank {
    /// The cycles from the token that chooses a source to `take`.
    pub const FETCH_CYCLES: usize = 3;

    pub fn new(capacity: &Capacity, taps: Taps) -> Self {
        let state_bits = taps.state_bits() as usize;
        let slot_bits = slot_bits(capacity);
        Self::from(LfsrBankFields {
            slot_bits,
            replica_bits: replica_bits(capacity),
            state_bits,
            word_bits: taps.word_bits as usize,
            states: Ram::uncontested(slot_bits, state_bits),
            step: LfsrStep::new(taps),
        })
    }
}

impl Logic for LfsrBank {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, states, read_address, write_address, taken, stored, filled, mixed, keyed);
        clock!(self, clock, carry, origin, replica, fetched, state);
        self.read_address.d.next = self.fetch_from.val();
        self.write_address.d.next = self.store_to.val();
        self.taken.d.next = self.take.val();
        self.stored.d.next = self.store.val();
        self.filled.d.next = self.fill.val();
        self.origin.d.next = self.origin_word.val();
        self.mixed.d.next = self.mix.val();
        if self.in_run.val() {
            self.keyed.d.next = self.key.val() ^ self.replica.q.val().get_bit(0) ^ self.carry.q.val();
            self.carry.d.next = (self.key.val() && self.replica.q.val().get_bit(0))
                || (self.carry.q.val() && (self.key.val() || self.replica.q.val().get_bit(0)));
            self.replica.d.next = self.replica.q.val() >> 1;
        } else {
            self.keyed.d.next = self.key.val();
            self.carry.d.next = false;
            self.replica.d.next = self.first_replica.val() + self.number.val();
        }

        self.step.state.next = self.state.q.val();
        self.step.mix.next = self.mixed.q.val();
        self.step.key.next = self.keyed.q.val();
        if self.filled.q.val() {
            self.stepped.next = (self.state.q.val() << self.word_bits.val())
                | bits(self.origin.q.val(), self.stepped.width());
        } else {
            self.stepped.next = self.step.stepped.val();
        }
        if self.taken.q.val() {
            self.state.d.next = self.fetched.q.val();
        } else {
            self.state.d.next = self.stepped.val();
        }
        self.word.next = bits(self.state.q.val(), self.word.width());

        self.states.address.next = self.read_address.q.val();
        self.fetched.d.next = self.states.data.val();
        self.states.write.next = self.stored.q.val();
        self.states.write_address.next = self.write_address.q.val();
        self.states.write_data.next = self.stepped.val();
    }
}
