//! Takes the host's place between the runs of a batch.

use crate::control::{DATA_BITS, Setting};
use lehr_model::bits_for;
use lehr_model::registers::{ADDRESS_BITS, BATCH, SCORE};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Passes on the host's commands. While fewer runs are `scored` than BATCH asks for, a start goes on:
when the sweeps end, each replica is scored, and then the next runs are seeded and started.";

/// `seed` and `start` follow the host's by one cycle, and `busy` covers that cycle.
#[derive(LogicBlock)]
pub struct BatchSequencer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    pub data: Wire<In>,
    pub host_seed: Signal<In, Bit>,
    pub host_start: Signal<In, Bit>,
    pub seeding: Signal<In, Bit>,
    pub sweeping: Signal<In, Bit>,
    pub score_done: Signal<In, Bit>,
    pub seed: Signal<Out, Bit>,
    pub start: Signal<Out, Bit>,
    pub scoring: Signal<Out, Bit>,
    pub busy: Signal<Out, Bit>,
    pub scored: Wire<Out>,
    /// Present only where there are several.
    pub replica: Vec<Wire<Out>>,
    own_address: Constant,
    last_replica: Constant,
    full_at: Constant,
    wanted: Setting,
    count: Register,
    turn: Register,
    more: Flag,
    active: Flag,
    was_seeding: Flag,
    was_sweeping: Flag,
    walking: Flag,
    counted: Flag,
    deciding: Flag,
    tell_seed: Flag,
    tell_start: Flag,
    go_on: Signal<Local, Bit>,
}

impl BatchSequencer {
    pub fn new(replicas: usize) -> Self {
        let (count_bits, replica_bits) = (bits_for(SCORE.words.into()), bits_for(replicas as u64));
        Self {
            header: Header::new("batch_sequencer", SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(DATA_BITS),
            host_seed: Signal::default(),
            host_start: Signal::default(),
            seeding: Signal::default(),
            sweeping: Signal::default(),
            score_done: Signal::default(),
            seed: Signal::default(),
            start: Signal::default(),
            scoring: Signal::default(),
            busy: Signal::default(),
            scored: Wire::new(count_bits),
            replica: Wire::several(usize::from(replicas > 1), replica_bits),
            own_address: Constant::new(BATCH.address.into(), ADDRESS_BITS),
            last_replica: Constant::new(replicas as u64 - 1, replica_bits),
            full_at: Constant::count(count_bits - 1),
            wanted: Setting::default(),
            count: Register::new(count_bits),
            turn: Register::new(replica_bits),
            more: Flag::default(),
            active: Flag::default(),
            was_seeding: Flag::default(),
            was_sweeping: Flag::default(),
            walking: Flag::default(),
            counted: Flag::default(),
            deciding: Flag::default(),
            tell_seed: Flag::default(),
            tell_start: Flag::default(),
            go_on: Signal::default(),
        }
    }
}

impl Logic for BatchSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count, turn, active, walking);
        clock!(
            self,
            clock,
            wanted,
            more,
            was_seeding,
            was_sweeping,
            counted,
            deciding,
            tell_seed,
            tell_start
        );
        self.wanted.reset.next = self.host_seed.val();
        self.wanted.write.next = self.write.val();
        self.wanted.address.next = self.address.val();
        self.wanted.own_address.next = self.own_address.val();
        self.wanted.data.next = self.data.val();
        // The memory of scores ends a batch that asks for more than it holds.
        self.more.d.next = (bits(self.count.q.val(), self.data.width()) != self.wanted.value.val())
            && !self.count.q.val().get_bit(self.full_at.val());
        self.was_seeding.d.next = self.seeding.val();
        self.was_sweeping.d.next = self.sweeping.val();
        self.counted.d.next = self.score_done.val() && !self.host_seed.val();
        self.deciding.d.next = self.counted.q.val();
        self.go_on.next = self.active.q.val() && self.deciding.q.val() && self.more.q.val();

        self.tell_seed.d.next =
            self.host_seed.val() || (self.go_on.val() && (self.turn.q.val() == self.last_replica.val()));
        self.tell_start.d.next =
            self.host_start.val() || (self.active.q.val() && self.was_seeding.q.val() && !self.seeding.val());
        if self.host_start.val() {
            self.active.d.next = self.more.q.val();
        } else if self.deciding.q.val() {
            self.active.d.next = self.go_on.val();
        }
        if self.active.q.val() && self.was_sweeping.q.val() && !self.sweeping.val() {
            self.walking.d.next = true;
            self.turn.d.next = 0.into();
        } else if self.score_done.val() {
            self.walking.d.next = false;
        } else if self.go_on.val() && (self.turn.q.val() != self.last_replica.val()) {
            self.walking.d.next = true;
            self.turn.d.next = self.turn.q.val() + 1;
        }
        if self.score_done.val() && self.active.q.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        if self.host_seed.val() {
            self.active.d.next = false;
            self.walking.d.next = false;
            self.count.d.next = 0.into();
            self.turn.d.next = 0.into();
        }

        self.seed.next = self.tell_seed.q.val();
        self.start.next = self.tell_start.q.val();
        self.scoring.next = self.walking.q.val();
        self.busy.next =
            self.active.q.val() || self.tell_seed.q.val() || self.tell_start.q.val() || self.sweeping.val();
        self.scored.next = self.count.q.val();
        for i in 0..self.replica.len() {
            self.replica[i].next = self.turn.q.val();
        }
    }
}
