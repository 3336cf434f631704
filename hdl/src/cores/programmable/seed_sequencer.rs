//! Seeds the random sources, one of each bank at a time.

use super::{BurstCounter, TURN_BITS, replica_bits, slot_bits};
use crate::control::{DATA_BITS, Seeder};
use crate::parts::Countdown;
use lehr_model::bits_for;
use lehr_model::lfsr::{RUN_STEPS, SEED_STEPS, Taps};
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "After `halt`, takes each slot of each turn through the seeding hash: `fill` shifts in its origin,
oldest word first, and then come the steps of the seeder. While `in_run`, `key` is a bit of RUN, to which
a bank adds the number of its replica. `sown` comes with the cycle in which a source is ready.";

const STEP_BITS: usize = 8;

/// `sowing` is high from the cycle after `halt` to the last `sown`, or to the end of `wiping`.
#[derive(LogicBlock)]
pub struct SeedSequencer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub halt: Signal<In, Bit>,
    /// The levels are still being cleared.
    pub wiping: Signal<In, Bit>,
    pub seed_low: Wire<In>,
    pub seed_high: Wire<In>,
    pub run: Wire<In>,
    pub last_slot: Wire<In>,
    pub last_turn: Wire<In>,
    pub fill: Signal<Out, Bit>,
    pub origin_word: Wire<Out>,
    pub mix: Signal<Out, Bit>,
    pub key: Signal<Out, Bit>,
    pub in_run: Signal<Out, Bit>,
    /// The replica that bank 0 is seeding.
    pub first_replica: Wire<Out>,
    pub sown: Signal<Out, Bit>,
    pub sowing: Signal<Out, Bit>,
    pub replicas: Wire<Out>,
    first_origin: Constant,
    last_word: Constant,
    word_bits: Constant,
    oldest_at: Constant,
    before_run: Constant,
    end_of_run: Constant,
    banks: Constant,
    words: BurstCounter,
    seeder: Seeder,
    slots: Countdown,
    turns: Countdown,
    ends: Signal<Local, Bit>,
    new_turn: Signal<Local, Bit>,
    in_sowing: Flag,
    begins: Flag,
    origin: Register,
    step: Register,
    on_run: Flag,
    replica: Register,
    all_replicas: Register,
    filled: Flag,
    mixed: Flag,
    keyed: Flag,
    ran: Flag,
    ended: Flag,
    word: Register,
}

impl SeedSequencer {
    pub fn new(capacity: &Capacity, taps: Taps) -> Self {
        let (word_bits, state_bits) = (taps.word_bits as usize, taps.state_bits() as usize);
        let (index_bits, replica_bits) = (bits_for(u64::from(taps.words) - 1), replica_bits(capacity));
        Self {
            header: Header::new("seed_sequencer", SUMMARY),
            clock: Signal::default(),
            halt: Signal::default(),
            wiping: Signal::default(),
            seed_low: Wire::new(DATA_BITS),
            seed_high: Wire::new(DATA_BITS),
            run: Wire::new(DATA_BITS),
            last_slot: Wire::new(slot_bits(capacity)),
            last_turn: Wire::new(TURN_BITS),
            fill: Signal::default(),
            origin_word: Wire::new(word_bits),
            mix: Signal::default(),
            key: Signal::default(),
            in_run: Signal::default(),
            first_replica: Wire::new(replica_bits),
            sown: Signal::default(),
            sowing: Signal::default(),
            replicas: Wire::new(replica_bits),
            first_origin: Constant::new(taps.origin(0), state_bits),
            last_word: Constant::new(u64::from(taps.words) - 1, index_bits),
            word_bits: Constant::count(word_bits),
            oldest_at: Constant::count(state_bits - word_bits),
            before_run: Constant::new(u64::from(SEED_STEPS) - 1, STEP_BITS),
            end_of_run: Constant::new(u64::from(SEED_STEPS + RUN_STEPS) - 1, STEP_BITS),
            banks: Constant::new(capacity.banks as u64, replica_bits),
            words: BurstCounter::new(1, index_bits, false),
            seeder: Seeder::default(),
            slots: Countdown::new(slot_bits(capacity)),
            turns: Countdown::new(TURN_BITS),
            ends: Signal::default(),
            new_turn: Signal::default(),
            in_sowing: Flag::default(),
            begins: Flag::default(),
            origin: Register::new(state_bits),
            step: Register::new(STEP_BITS),
            on_run: Flag::default(),
            replica: Register::new(replica_bits),
            all_replicas: Register::new(replica_bits),
            filled: Flag::default(),
            mixed: Flag::default(),
            keyed: Flag::default(),
            ran: Flag::default(),
            ended: Flag::default(),
            word: Register::new(word_bits),
        }
    }
}

impl Logic for SeedSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_sowing, origin, on_run, replica);
        clock!(self, clock, word);
        clock!(
            self,
            clock,
            words,
            seeder,
            slots,
            turns,
            begins,
            step,
            all_replicas,
            filled,
            mixed,
            keyed,
            ran,
            ended
        );
        self.words.clear.next = self.halt.val();
        self.words.token.next = bits(self.begins.q.val(), 1);
        self.words.last.next = self.last_word.val();
        self.seeder.restart.next = self.halt.val() || self.begins.q.val() || self.words.active.val();
        self.seeder.seed_low.next = self.seed_low.val();
        self.seeder.seed_high.next = self.seed_high.val();
        self.seeder.run.next = self.run.val();
        self.ends.next = self.seeder.stir.val() && !self.seeder.mix.val() && !self.halt.val();

        // `ended` comes a cycle after the last step, and before the next origin is needed.
        self.new_turn.next = self.halt.val() || (self.ended.q.val() && self.slots.empty.val());
        self.slots.clear.next = false;
        self.slots.load.next = self.new_turn.val();
        self.slots.value.next = self.last_slot.val();
        self.slots.step.next = self.ended.q.val();
        self.turns.clear.next = false;
        self.turns.load.next = self.halt.val();
        self.turns.value.next = self.last_turn.val();
        self.turns.step.next = self.new_turn.val();
        self.begins.d.next =
            self.halt.val() || (self.ends.val() && !(self.slots.empty.val() && self.turns.empty.val()));
        if self.new_turn.val() {
            self.origin.d.next = self.first_origin.val();
            self.replica.d.next = (self.replica.q.val() + self.banks.val()) * !self.halt.val();
        } else if self.ended.q.val() {
            self.origin.d.next = self.origin.q.val() + self.first_origin.val();
        } else if self.words.active.val() {
            self.origin.d.next =
                (self.origin.q.val() << self.word_bits.val()) | (self.origin.q.val() >> self.oldest_at.val());
        }
        self.in_sowing.d.next =
            self.halt.val() || (self.in_sowing.q.val() && (self.begins.q.val() || !self.ended.q.val()));

        self.step.d.next =
            (self.step.q.val() + bits(self.seeder.mix.val(), STEP_BITS)) * !self.words.passed.val().any();
        if self.words.active.val() || (self.step.q.val() == self.end_of_run.val()) {
            self.on_run.d.next = false;
        } else if self.step.q.val() == self.before_run.val() {
            self.on_run.d.next = true;
        }
        self.word.d.next = bits(self.origin.q.val() >> self.oldest_at.val(), self.word.d.width());
        self.filled.d.next = self.words.active.val();
        self.mixed.d.next = self.seeder.mix.val();
        self.keyed.d.next = self.seeder.key.val();
        self.ran.d.next = self.on_run.q.val();
        self.ended.d.next = self.ends.val();
        self.all_replicas.d.next =
            bits(self.last_turn.val(), self.replicas.width()) * self.banks.val() + self.banks.val();

        self.fill.next = self.filled.q.val();
        self.origin_word.next = self.word.q.val();
        self.mix.next = self.mixed.q.val();
        self.key.next = self.keyed.q.val();
        self.in_run.next = self.ran.q.val();
        self.first_replica.next = self.replica.q.val();
        self.sown.next = self.ended.q.val();
        self.sowing.next = self.in_sowing.q.val() || self.wiping.val();
        self.replicas.next = self.all_replicas.q.val();
    }
}
