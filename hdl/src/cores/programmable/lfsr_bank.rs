//! The random sources of a bank's replicas.

use super::{LfsrStep, replica_bits, slot_bits};
use lehr_model::lfsr::Taps;
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Keeps the state of every random source of one bank in a memory, and steps one at a time.
`take` loads the one that was fetched, and each cycle of `store` writes it back one step further on.
During seeding it adds the number of its replica to the run, a bit a cycle.";

/// `word` is the first draw two cycles after `take`, which comes two after `fetch_from`.
#[derive(LogicBlock)]
pub struct LfsrBank {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub fetch_from: Wire<In>,
    pub store_to: Wire<In>,
    pub take: Signal<In, Bit>,
    pub store: Signal<In, Bit>,
    pub fill: Signal<In, Bit>,
    pub origin_word: Wire<In>,
    pub mix: Signal<In, Bit>,
    pub key: Signal<In, Bit>,
    pub in_run: Signal<In, Bit>,
    pub first_replica: Wire<In>,
    pub number: Wire<In>,
    pub word: Wire<Out>,
    word_bits: Constant,
    oldest_at: Constant,
    rotated_at: Constant,
    shifted_at: Constant,
    states: Ram,
    recurrence: LfsrStep,
    reading: Register,
    writing: Register,
    taken: Flag,
    stored: Flag,
    filled: Flag,
    mixed: Flag,
    keyed: Flag,
    carry: Flag,
    origin: Register,
    replica: Register,
    fetched: Register,
    state: Register,
    nudge: Signal<Local, Bit>,
    newest: Wire<Local>,
    stepped: Wire<Local>,
}

impl LfsrBank {
    /// From the token that chooses a source to `take`.
    pub const FETCH_CYCLES: usize = 3;

    pub fn new(capacity: &Capacity, taps: Taps) -> Self {
        let (word_bits, state_bits) = (taps.word_bits as usize, taps.state_bits() as usize);
        let (slot_bits, replica_bits) = (slot_bits(capacity), replica_bits(capacity));
        Self {
            header: Header::new("lfsr_bank", SUMMARY).kept(),
            clock: Signal::default(),
            fetch_from: Wire::new(slot_bits),
            store_to: Wire::new(slot_bits),
            take: Signal::default(),
            store: Signal::default(),
            fill: Signal::default(),
            origin_word: Wire::new(word_bits),
            mix: Signal::default(),
            key: Signal::default(),
            in_run: Signal::default(),
            first_replica: Wire::new(replica_bits),
            number: Wire::new(replica_bits),
            word: Wire::new(word_bits),
            word_bits: Constant::count(word_bits),
            oldest_at: Constant::count(state_bits - word_bits),
            rotated_at: Constant::count(taps.rotated_tap as usize * word_bits),
            shifted_at: Constant::count(taps.shifted_tap as usize * word_bits),
            states: Ram::uncontested(slot_bits, state_bits),
            recurrence: LfsrStep::new(taps),
            reading: Register::new(slot_bits),
            writing: Register::new(slot_bits),
            taken: Flag::default(),
            stored: Flag::default(),
            filled: Flag::default(),
            mixed: Flag::default(),
            keyed: Flag::default(),
            carry: Flag::default(),
            origin: Register::new(word_bits),
            replica: Register::new(replica_bits),
            fetched: Register::new(state_bits),
            state: Register::new(state_bits),
            nudge: Signal::default(),
            newest: Wire::new(word_bits),
            stepped: Wire::new(state_bits),
        }
    }
}

impl Logic for LfsrBank {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self, clock, states, reading, writing, taken, stored, filled, mixed, keyed, carry, origin,
            replica
        );
        clock!(self, clock, fetched, state);
        self.reading.d.next = self.fetch_from.val();
        self.writing.d.next = self.store_to.val();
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

        self.recurrence.oldest.next = bits(self.state.q.val() >> self.oldest_at.val(), self.word.width());
        self.recurrence.rotated.next = bits(self.state.q.val() >> self.rotated_at.val(), self.word.width());
        self.recurrence.shifted.next = bits(self.state.q.val() >> self.shifted_at.val(), self.word.width());
        if self.mixed.q.val() {
            self.nudge.next = self.keyed.q.val()
                ^ (self.state.q.val().get_bit(0) && self.state.q.val().get_bit(self.word_bits.val()));
        } else {
            self.nudge.next = self.keyed.q.val() && !self.recurrence.fresh.val().get_bit(0);
        }
        if self.filled.q.val() {
            self.newest.next = self.origin.q.val();
        } else {
            self.newest.next = self.recurrence.fresh.val() ^ bits(self.nudge.val(), self.word.width());
        }
        self.stepped.next =
            (self.state.q.val() << self.word_bits.val()) | bits(self.newest.val(), self.stepped.width());
        if self.taken.q.val() {
            self.state.d.next = self.fetched.q.val();
        } else {
            self.state.d.next = self.stepped.val();
        }
        self.word.next = bits(self.state.q.val(), self.word.width());

        self.states.address.next = self.reading.q.val();
        self.fetched.d.next = self.states.data.val();
        self.states.write.next = self.stored.q.val();
        self.states.write_address.next = self.writing.q.val();
        self.states.write_data.next = self.stepped.val();
    }
}
