//! Scores all runs at once, in their own lanes.

use super::shape::{ENDS_BITS, PLANE_BITS, Shape};
use crate::control::DATA_BITS;
use lehr_model::array::registers::{CONTROL, CONTROL_SCORE};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Fetch,
    Count,
    Drain,
    Add,
}

/// Runs the program with each unit's own state for its coin, so that the lanes count satisfied digits. After each
/// place it has them add that plane of their scores and store it back, and after a unit all higher planes too.
#[circuit]
pub struct Scorer {
    pub clock: Signal<In, Clock>,
    /// A seed command, which abandons any work.
    pub halt: Signal<In, Bit>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word written, one cycle after its address.
    pub data: Wire<In, DATA_BITS>,
    /// The number of the program's last instruction.
    pub last_instruction: Wire<In, counter_bits>,
    /// The number of a score's highest bit.
    pub last_plane: Wire<In, PLANE_BITS>,
    /// An instruction goes to be decoded.
    pub valid: Signal<In, Bit>,
    /// What the instruction ends.
    pub ends: Wire<In, ENDS_BITS>,
    /// High from the score command to its last operation.
    pub scoring: Signal<Out, Bit>,
    /// Drops the instructions that were fetched past the end of a place, or before a halt.
    pub flush: Signal<Out, Bit>,
    /// Fetches again, from `target`.
    pub jump: Signal<Out, Bit>,
    /// The first instruction that has not been counted.
    pub target: Wire<Out, counter_bits>,
    /// Has the lanes read the unit's own state.
    pub peek: Signal<Out, Bit>,
    /// Has the lanes add `plane` to their sums, and store the lowest bit there.
    pub add: Signal<Out, Bit>,
    /// With `add`: the lanes halve their sums first.
    pub add_halves: Signal<Out, Bit>,
    /// The bit of the scores that is next.
    pub plane: Wire<Out, PLANE_BITS>,
    control_address: Constant<{ CONTROL.address }, ADDRESS_BITS>,
    score_code: Constant<CONTROL_SCORE, DATA_BITS>,
    selected: Flag,
    phase: State<Phase>,
    working: Flag,
    flushing: Flag,
    next: Register<counter_bits>,
    ended_unit: Flag,
    ended_program: Flag,
    /// Counts the cycles in which a place's last instruction passes the decoder.
    waited: Register<2>,
    next_plane: Register<PLANE_BITS>,
    was_adding: Flag,
}

impl Scorer {
    pub fn new(shape: &Shape) -> Self {
        Self::from(ScorerFields { counter_bits: shape.counter_bits() })
    }
}

impl Logic for Scorer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            phase,
            working,
            flushing,
            next,
            ended_unit,
            ended_program,
            waited,
            next_plane
        );
        clock!(self, clock, selected, was_adding);
        self.selected.d.next = self.write.val() && (self.address.val() == self.control_address.val());
        match self.phase.q.val() {
            Phase::Idle => {
                self.working.d.next = self.selected.q.val() && (self.data.val() == self.score_code.val());
                self.flushing.d.next = false;
                self.next.d.next = 0.into();
                self.waited.d.next = 0.into();
                self.next_plane.d.next = 0.into();
                if self.working.q.val() {
                    self.working.d.next = true;
                    self.phase.d.next = Phase::Fetch;
                }
            }
            Phase::Fetch => self.phase.d.next = Phase::Count,
            Phase::Count => {
                self.ended_unit.d.next = !self.ends.val().get_bit(1);
                self.ended_program.d.next = self.next.q.val() == self.last_instruction.val();
                if self.valid.val() {
                    self.next.d.next = self.next.q.val() + 1;
                    if self.ends.val().any() {
                        self.flushing.d.next = true;
                        self.phase.d.next = Phase::Drain;
                    }
                }
            }
            Phase::Drain => {
                self.waited.d.next = self.waited.q.val() + 1;
                if self.waited.q.val() == 3 {
                    self.phase.d.next = Phase::Add;
                }
            }
            Phase::Add => {
                self.flushing.d.next = false;
                self.next_plane.d.next = self.next_plane.q.val() + 1;
                if !self.ended_unit.q.val() {
                    self.phase.d.next = Phase::Fetch;
                } else if self.next_plane.q.val() == self.last_plane.val() {
                    self.next_plane.d.next = 0.into();
                    self.phase.d.next = Phase::Fetch;
                    if self.ended_program.q.val() {
                        self.working.d.next = false;
                        self.phase.d.next = Phase::Idle;
                    }
                }
            }
        }
        if self.halt.val() {
            self.phase.d.next = Phase::Idle;
            self.working.d.next = false;
            self.flushing.d.next = true;
        }
        self.scoring.next = self.working.q.val();
        self.flush.next = self.flushing.q.val();
        self.jump.next = self.phase.q.val() == Phase::Fetch;
        self.target.next = self.next.q.val();
        self.peek.next = self.jump.val() && !self.next_plane.q.val().any();
        self.add.next = self.phase.q.val() == Phase::Add;
        self.was_adding.d.next = self.add.val();
        self.add_halves.next = self.was_adding.q.val();
        self.plane.next = self.next_plane.q.val();
    }
}
