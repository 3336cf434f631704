//! Seeds the LFSRs, one of each bank at a time.

use super::{TURN_BITS, replica_bits, slot_bits};
use crate::control::{DATA_BITS, Seeder};
use crate::parts::Countdown;
use lehr_model::lfsr::{RUN_STEPS, SEED_STEPS, Taps};
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

const STEP_BITS: usize = 8;

/// `Begin` to `Hash` is the loop over LFSRs.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Begin,
    Fill,
    Hash,
    Finish,
}

/// Takes the LFSR of each slot of each turn through the seeding hash.
#[circuit]
pub struct SeedSequencer {
    pub clock: Signal<In, Clock>,
    /// Starts the seeding.
    pub halt: Signal<In, Bit>,
    /// The levels are still being cleared.
    pub clearing: Signal<In, Bit>,
    /// The SEED_LOW register.
    pub seed_low: Wire<In, DATA_BITS>,
    /// The SEED_HIGH register.
    pub seed_high: Wire<In, DATA_BITS>,
    /// RUN, the run number of the first replica.
    pub run: Wire<In, DATA_BITS>,
    /// The slots of the plan, less one.
    pub last_slot: Wire<In>,
    /// The turns of a row, less one.
    pub last_turn: Wire<In, TURN_BITS>,
    /// Has the banks shift in `origin_word`.
    pub fill: Signal<Out, Bit>,
    /// A word of the state that seeding starts from, the oldest first.
    pub origin_word: Wire<Out, word_bits>,
    /// Has the banks take in `key` through the hash.
    pub mix: Signal<Out, Bit>,
    /// A bit of the seed or of RUN.
    pub key: Signal<Out, Bit>,
    /// `key` is a bit of RUN, to which a bank adds the number of its replica.
    pub in_run: Signal<Out, Bit>,
    /// The replica that bank 0 is seeding.
    pub first_replica: Wire<Out, replica_bits>,
    /// An LFSR is ready in this cycle.
    pub seeded: Signal<Out, Bit>,
    /// High from the cycle after `halt` until all LFSRs are seeded and all levels cleared.
    pub seeding: Signal<Out, Bit>,
    /// The number of replicas in use.
    pub replicas: Wire<Out, replica_bits>,
    phase: State<Phase>,
    idle: Signal<Local, Bit>,
    first_origin: Constant,
    last_word: Constant,
    word_bits: Constant<word_bits>,
    oldest_at: Constant<{ state_bits - word_bits }>,
    before_run: Constant,
    end_of_run: Constant,
    banks: Constant,
    seeder: Seeder,
    slots: Countdown,
    turns: Countdown<TURN_BITS>,
    new_turn: Signal<Local, Bit>,
    origin: Register<state_bits>,
    /// Counts the words of the origin, and then the steps of the hash.
    step: Register<STEP_BITS>,
    on_run: Flag,
    replica: Register<replica_bits>,
    all_replicas: Register<replica_bits>,
    filled: Flag,
    mixed: Flag,
    keyed: Flag,
    was_on_run: Flag,
    ended: Flag,
    word: Register<word_bits>,
}

impl SeedSequencer {
    pub fn new(capacity: &Capacity, taps: Taps) -> Self {
        let state_bits = taps.state_bits() as usize;
        let replica_bits = replica_bits(capacity);
        Self::from(SeedSequencerFields {
            replica_bits,
            state_bits,
            word_bits: taps.word_bits as usize,
            last_slot: Wire::new(slot_bits(capacity)),
            first_origin: Constant::new(taps.origin(0), state_bits),
            last_word: Constant::new(u64::from(taps.words) - 1, STEP_BITS),
            before_run: Constant::new(u64::from(SEED_STEPS) - 1, STEP_BITS),
            end_of_run: Constant::new(u64::from(SEED_STEPS + RUN_STEPS) - 1, STEP_BITS),
            banks: Constant::new(capacity.banks as u64, replica_bits),
            seeder: Seeder::default(),
            slots: Countdown::new(slot_bits(capacity)),
        })
    }
}

impl Logic for SeedSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, origin, on_run, replica);
        clock!(self, clock, seeder, slots, turns, step, all_replicas, word);
        clock!(self, clock, filled, mixed, keyed, was_on_run, ended);
        self.step.d.next = 0.into();
        self.ended.d.next = false;
        match self.phase.q.val() {
            Phase::Begin => self.phase.d.next = Phase::Fill,
            Phase::Fill => {
                self.origin.d.next = (self.origin.q.val() << self.word_bits.val())
                    | (self.origin.q.val() >> self.oldest_at.val());
                self.on_run.d.next = false;
                if self.step.q.val() == self.last_word.val() {
                    self.phase.d.next = Phase::Hash;
                } else {
                    self.step.d.next = self.step.q.val() + 1;
                }
            }
            Phase::Hash => {
                self.step.d.next = self.step.q.val() + 1;
                if self.step.q.val() == self.before_run.val() {
                    self.on_run.d.next = true;
                } else if self.step.q.val() == self.end_of_run.val() {
                    self.on_run.d.next = false;
                }
                // Only the last step does not mix.
                if self.seeder.stir.val() && !self.seeder.mix.val() {
                    self.ended.d.next = true;
                    if self.slots.empty.val() && self.turns.empty.val() {
                        self.phase.d.next = Phase::Finish;
                    } else {
                        self.phase.d.next = Phase::Begin;
                    }
                }
            }
            _ => self.phase.d.next = Phase::Idle,
        }
        self.filled.d.next = self.phase.q.val() == Phase::Fill;
        self.seeder.restart.next =
            self.halt.val() || self.phase.q.val() == Phase::Begin || self.phase.q.val() == Phase::Fill;
        self.seeder.seed_low.next = self.seed_low.val();
        self.seeder.seed_high.next = self.seed_high.val();
        self.seeder.run.next = self.run.val();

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
        if self.new_turn.val() {
            self.origin.d.next = self.first_origin.val();
            self.replica.d.next = self.replica.q.val() + self.banks.val();
        } else if self.ended.q.val() {
            self.origin.d.next = self.origin.q.val() + self.first_origin.val();
        }
        if self.halt.val() {
            self.phase.d.next = Phase::Begin;
            self.replica.d.next = 0.into();
            self.ended.d.next = false;
        }

        self.word.d.next = bits(self.origin.q.val() >> self.oldest_at.val(), self.word.d.width());
        self.mixed.d.next = self.seeder.mix.val();
        self.keyed.d.next = self.seeder.key.val();
        self.was_on_run.d.next = self.on_run.q.val();
        self.all_replicas.d.next =
            bits(self.last_turn.val(), self.replicas.width()) * self.banks.val() + self.banks.val();

        self.fill.next = self.filled.q.val();
        self.origin_word.next = self.word.q.val();
        self.mix.next = self.mixed.q.val();
        self.key.next = self.keyed.q.val();
        self.in_run.next = self.was_on_run.q.val();
        self.first_replica.next = self.replica.q.val();
        self.seeded.next = self.ended.q.val();
        self.idle.next = self.phase.q.val() == Phase::Idle;
        self.seeding.next = !self.idle.val() || self.clearing.val();
        self.replicas.next = self.all_replicas.q.val();
    }
}
