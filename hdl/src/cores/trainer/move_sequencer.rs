//! The state machine of a sweep.

use crate::control::DATA_BITS;
use lehr_netlist::prelude::*;

/// The cycles that it takes to make a proposal.
const SETTLING: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Propose,
    Score,
    NextRow,
    /// Idle as well, but the rings still rotate back to the first row.
    Rewind,
}

/// Steps through the moves of one sweep. It applies each change once the proposal is ready, waits for the
/// lanes to score the move, and then asks for the decision. The next move can start in the following cycle.
#[circuit]
pub struct MoveSequencer {
    pub clock: Signal<In, Clock>,
    /// Aborts the sweep, and zeroes `presentations`.
    pub clear: Signal<In, Bit>,
    /// Starts a sweep. It must not come while `sweeping` is high.
    pub launch: Signal<In, Bit>,
    /// The temperature changes, so the proposal must be made again.
    pub new_step: Signal<In, Bit>,
    /// A move is being undone, so the proposal must be made again.
    pub undoing: Signal<In, Bit>,
    /// This is the random start, which never stops and is not counted.
    pub random_start: Signal<In, Bit>,
    /// Stop at an energy of zero.
    pub stop_at_zero: Signal<In, Bit>,
    /// The energy is zero.
    pub at_zero: Signal<In, Bit>,
    /// The move has another change after the proposed one.
    pub continues: Signal<In, Bit>,
    /// The proposed move is the last of its row.
    pub ends_row: Signal<In, Bit>,
    /// The proposed move is the last of the sweep.
    pub ends_sweep: Signal<In, Bit>,
    /// Makes the proposed change.
    pub apply: Signal<Out, Bit>,
    /// The move has been scored, so accept or reject it.
    pub decide: Signal<Out, Bit>,
    /// A row has ended.
    pub next_row: Signal<Out, Bit>,
    /// The row of a hidden unit has ended.
    pub next_unit: Signal<Out, Bit>,
    /// The change that was applied last is the last of the sweep.
    pub last_row: Signal<Out, Bit>,
    /// High from the cycle after `launch` to the sweep's last `decide`.
    pub sweeping: Signal<Out, Bit>,
    /// The run has stopped at an energy of zero.
    pub stopped: Signal<Out, Bit>,
    /// The number of moves since `clear`.
    pub presentations: Wire<Out, { 2 * DATA_BITS }>,
    settled_bit: Constant<{ SETTLING - 2 }>,
    decide_bit: Constant<{ latency - 1 }>,
    move_complete: Signal<Local, Bit>,
    /// Fills with ones while the proposal's pipeline fills.
    settling: Register<{ SETTLING - 1 }>,
    /// Carries a one while the lanes score a move.
    scoring: Register<latency>,
    phase: State<Phase>,
    stops: Flag,
    row_over: Flag,
    sweep_over: Flag,
    counts: Flag,
    count: Register<{ 2 * DATA_BITS }>,
}

impl MoveSequencer {
    /// `decide` comes `latency` cycles after the last `apply` of a move.
    pub fn new(latency: usize) -> Self {
        assert!(latency + 1 >= SETTLING, "a move of one value never waits for its proposal");
        Self::from(MoveSequencerFields { latency })
    }
}

impl Logic for MoveSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, row_over, sweep_over, count);
        clock!(self, clock, settling, scoring, stops, counts);
        self.stops.d.next = self.stop_at_zero.val() && !self.random_start.val();
        self.decide.next = self.scoring.q.val().get_bit(self.decide_bit.val());
        self.stopped.next =
            (self.phase.q.val() == Phase::Propose) && self.stops.q.val() && self.at_zero.val();
        self.apply.next = (self.phase.q.val() == Phase::Propose)
            && self.settling.q.val().get_bit(self.settled_bit.val())
            && !(self.stops.q.val() && self.at_zero.val());
        self.move_complete.next = self.apply.val() && !self.continues.val();
        self.next_unit.next = self.phase.q.val() == Phase::NextRow;
        self.next_row.next = self.next_unit.val() || (self.phase.q.val() == Phase::Rewind);
        self.sweeping.next = (self.phase.q.val() != Phase::Idle) && (self.phase.q.val() != Phase::Rewind);
        self.last_row.next = self.sweep_over.q.val();
        self.presentations.next = self.count.q.val();

        match self.phase.q.val() {
            Phase::Propose => {
                if self.move_complete.val() {
                    self.phase.d.next = Phase::Score;
                }
            }
            Phase::Score => {
                if self.decide.val() && self.sweep_over.q.val() {
                    self.phase.d.next = Phase::Rewind;
                } else if self.decide.val() && self.row_over.q.val() {
                    self.phase.d.next = Phase::NextRow;
                } else if self.decide.val() {
                    self.phase.d.next = Phase::Propose;
                }
            }
            Phase::NextRow => self.phase.d.next = Phase::Propose,
            _ => {
                if self.launch.val() {
                    self.phase.d.next = Phase::Propose;
                } else {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }

        self.settling.d.next = (self.settling.q.val() << 1) | 1;
        if self.clear.val() || self.apply.val() || self.new_step.val() || self.undoing.val() {
            self.settling.d.next = 0.into();
        }
        self.scoring.d.next =
            (self.scoring.q.val() << 1) | bits(self.move_complete.val(), self.scoring.d.width());
        if self.apply.val() {
            self.row_over.d.next = self.ends_row.val();
            self.sweep_over.d.next = self.ends_sweep.val();
        }
        self.counts.d.next = self.move_complete.val() && !self.random_start.val();
        if self.counts.q.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        if self.clear.val() {
            self.phase.d.next = Phase::Idle;
            self.scoring.d.next = 0.into();
            self.counts.d.next = false;
            self.count.d.next = 0.into();
        }
    }
}
