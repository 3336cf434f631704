//! Takes the host's place between the runs of a batch.

use super::{DATA_BITS, Setting};
use lehr_model::bits_for;
use lehr_model::registers::{ADDRESS_BITS, BATCH, SCORE};
use lehr_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    /// `start` is high, and `running` is about to be.
    Start,
    Run,
    Score,
    /// The new count of scores is being compared with BATCH.
    Compare,
    Decide,
    /// `seed` is high, and `seeding` is about to be.
    Reseed,
    Seed,
}

/// Passes on the host's commands, one cycle later. While fewer runs are `scored` than BATCH asks for, a start
/// goes on: when the schedule ends, each replica is scored, and then the next runs are seeded and started.
#[circuit]
pub struct BatchSequencer {
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In, ADDRESS_BITS>,
    pub data: Wire<In, DATA_BITS>,
    /// The host's seed command, which also abandons the batch and clears BATCH.
    pub host_seed: Signal<In, Bit>,
    /// The host's start command.
    pub host_start: Signal<In, Bit>,
    /// The random sources are being seeded.
    pub seeding: Signal<In, Bit>,
    /// The schedule is running.
    pub running: Signal<In, Bit>,
    /// The scorer has finished with `replica`.
    pub score_done: Signal<In, Bit>,
    /// A seed command, from the host or for the next runs.
    pub seed: Signal<Out, Bit>,
    /// A start command, from the host or for the next runs.
    pub start: Signal<Out, Bit>,
    /// Asks for a score, until `score_done`. Low for two cycles between replicas.
    pub scoring: Signal<Out, Bit>,
    /// A command, a run or a batch is under way.
    pub busy: Signal<Out, Bit>,
    /// The runs of this batch that have a score.
    pub scored: Wire<Out, count_bits>,
    /// The replica to score, if there are several.
    pub replica: Vec<Wire<Out>>,
    last_replica: Constant,
    full_at: Constant<{ count_bits - 1 }>,
    next_phase: Signal<Local, Phase>,
    phase: State<Phase>,
    wanted: Setting,
    count: Register<count_bits>,
    turn: Register<replica_bits>,
    more: Flag,
    seed_pulse: Flag,
    start_pulse: Flag,
    /// Decoded ahead of time, since it steers the path to every state.
    in_score: Flag,
}

impl BatchSequencer {
    pub fn new(replicas: usize) -> Self {
        let count_bits = bits_for(SCORE.words.into());
        let replica_bits = bits_for(replicas as u64);
        Self::from(BatchSequencerFields {
            count_bits,
            replica_bits,
            replica: Wire::several(usize::from(replicas > 1), replica_bits),
            last_replica: Constant::new(replicas as u64 - 1, replica_bits),
            wanted: Setting::new(BATCH.address, DATA_BITS),
        })
    }
}

impl Logic for BatchSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count, turn);
        clock!(self, clock, phase, wanted, more, seed_pulse, start_pulse, in_score);
        self.wanted.clear.next = self.host_seed.val();
        self.wanted.write.next = self.write.val();
        self.wanted.address.next = self.address.val();
        self.wanted.data.next = self.data.val();
        // A batch also ends when the memory of scores is full.
        self.more.d.next = (bits(self.count.q.val(), self.data.width()) != self.wanted.value.val())
            && !self.count.q.val().get_bit(self.full_at.val());

        self.next_phase.next = self.phase.q.val();
        match self.phase.q.val() {
            Phase::Idle => {
                if self.host_start.val() && self.more.q.val() {
                    self.next_phase.next = Phase::Start;
                }
            }
            Phase::Start => {
                self.next_phase.next = Phase::Run;
                self.turn.d.next = 0.into();
            }
            Phase::Run => {
                if !self.running.val() {
                    self.next_phase.next = Phase::Score;
                }
            }
            Phase::Score => {
                if self.score_done.val() {
                    self.next_phase.next = Phase::Compare;
                    self.count.d.next = self.count.q.val() + 1;
                }
            }
            Phase::Compare => self.next_phase.next = Phase::Decide,
            Phase::Decide => {
                if !self.more.q.val() {
                    self.next_phase.next = Phase::Idle;
                } else if self.turn.q.val() == self.last_replica.val() {
                    self.next_phase.next = Phase::Reseed;
                } else {
                    self.next_phase.next = Phase::Score;
                    self.turn.d.next = self.turn.q.val() + 1;
                }
            }
            Phase::Reseed => self.next_phase.next = Phase::Seed,
            Phase::Seed => {
                if !self.seeding.val() {
                    self.next_phase.next = Phase::Start;
                }
            }
        }
        if self.host_seed.val() {
            self.next_phase.next = Phase::Idle;
            self.count.d.next = 0.into();
        }
        self.phase.d.next = self.next_phase.val();
        self.seed_pulse.d.next = self.host_seed.val() || (self.next_phase.val() == Phase::Reseed);
        self.start_pulse.d.next = self.host_start.val() || (self.next_phase.val() == Phase::Start);
        self.in_score.d.next = self.next_phase.val() == Phase::Score;

        self.seed.next = self.seed_pulse.q.val();
        self.start.next = self.start_pulse.q.val();
        self.scoring.next = self.in_score.q.val();
        self.busy.next =
            (self.phase.q.val() != Phase::Idle) || self.seed.val() || self.start.val() || self.running.val();
        self.scored.next = self.count.q.val();
        for i in 0..self.replica.len() {
            self.replica[i].next = self.turn.q.val();
        }
    }
}
