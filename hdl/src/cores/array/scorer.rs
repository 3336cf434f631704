//! Scores all runs at once, in their own lanes.

use super::instruction_decoder::InstructionDecoder;
use super::shape::{ENDS_BITS, PLANE_BITS, Shape};
use crate::control::DATA_BITS;
use crate::parts::Delay;
use lehr_model::array::registers::{CONTROL, CONTROL_SCORE};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// `scoring` outlasts the last request by one more than so many cycles, until its plane has been stored.
const TAIL_CYCLES: usize = 5;
const WIDE_PLANE_BITS: usize = PLANE_BITS + 1;

/// Runs the program with each unit's own state for its coin, so that the lanes count satisfied digits. The instructions
/// come in every other cycle. After each place but a unit's last, the cycle between adds that plane of the scores to
/// the sums and stores it back.
///
/// The sums *ripple* through all higher planes after a unit of several places, or before they could overflow. The
/// instructions that were fetched meanwhile are fetched again.
#[circuit]
pub struct Scorer {
    pub clock: Signal<In, Clock>,
    /// A seed command, which abandons any work.
    pub halt: Signal<In, Bit>,
    /// Starts, as the host's score command does.
    pub start: Signal<In, Bit>,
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
    /// High from the cycle after the start until the scores are stored.
    pub scoring: Signal<Out, Bit>,
    /// Drops the instructions that were fetched past a ripple, or before a halt.
    pub flush: Signal<Out, Bit>,
    /// Fetches again, from `target`.
    pub jump: Signal<Out, Bit>,
    /// The first instruction that has not been counted.
    pub target: Wire<Out, counter_bits>,
    /// Has the lanes clear `plane`.
    pub wipe: Signal<Out, Bit>,
    /// Has the lanes add `plane` to their sums, store the lowest bit there, and halve them.
    pub add: Signal<Out, Bit>,
    /// The number of a bit of the scores.
    pub plane: Wire<Out, PLANE_BITS>,
    control_address: Constant<{ CONTROL.address }, ADDRESS_BITS>,
    score_code: Constant<CONTROL_SCORE, DATA_BITS>,
    full_at: Constant<{ count_bits - 1 }>,
    /// The planes that can ripple while the next instruction is on its way.
    planes_in_a_fetch: Constant,
    begins: Signal<Local, Bit>,
    counts: Signal<Local, Bit>,
    must_ripple: Signal<Local, Bit>,
    selected: Flag,
    working: Flag,
    is_scoring: Flag,
    tail: Register<TAIL_CYCLES>,
    flushing: Flag,
    next: Register<counter_bits>,
    at_last_instruction: Flag,
    /// One more than the instructions since the last ripple. The top bit stays set.
    counted: Register<count_bits>,
    /// This cycle's request is for `next_plane`.
    asking: Flag,
    wiping: Flag,
    rippling: Flag,
    next_plane: Register<PLANE_BITS>,
    has_places: Flag,
    ends_soon: Flag,
    owes_jump: Flag,
    jumping: Flag,
    /// The requests wait for the instructions before them to be decoded.
    late_request: Delay<2, { InstructionDecoder::LATENCY - 1 }>,
    late_plane: Delay<PLANE_BITS, { InstructionDecoder::LATENCY - 1 }>,
}

impl Scorer {
    pub fn new(shape: &Shape) -> Self {
        let planes_in_a_fetch = shape.fetch_latency() + shape.decode_wait() - 1;
        Self::from(ScorerFields {
            counter_bits: shape.counter_bits(),
            count_bits: shape.capacity.instructions_between_ripples().ilog2() as usize + 1,
            planes_in_a_fetch: Constant::new(planes_in_a_fetch as u64, WIDE_PLANE_BITS),
        })
    }
}

impl Logic for Scorer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, working, next, counted, wiping, rippling, next_plane, has_places, owes_jump);
        clock!(self, clock, selected, is_scoring, tail, flushing, at_last_instruction, asking, ends_soon);
        clock!(self, clock, jumping, late_request, late_plane);
        self.selected.d.next = self.write.val() && (self.address.val() == self.control_address.val());
        self.begins.next = !self.working.q.val()
            && (self.start.val() || (self.selected.q.val() && (self.data.val() == self.score_code.val())));

        self.counts.next = self.working.q.val() && self.valid.val();
        self.at_last_instruction.d.next = self.next.q.val() == self.last_instruction.val();
        self.must_ripple.next = self.at_last_instruction.q.val()
            || ((self.ends.val() == 1)
                && (self.has_places.q.val() || self.counted.q.val().get_bit(self.full_at.val())));
        self.flushing.d.next = self.counts.val() && self.must_ripple.val();
        self.asking.d.next = self.rippling.q.val()
            || (self.counts.val() && (self.must_ripple.val() || self.ends.val().get_bit(1)));
        if self.counts.val() {
            self.next.d.next = self.next.q.val() + 1;
            self.counted.d.next = self.counted.q.val()
                + bits(!self.counted.q.val().get_bit(self.full_at.val()), self.counted.d.width());
            self.has_places.d.next = self.has_places.q.val() || self.ends.val().get_bit(1);
            self.rippling.d.next = self.must_ripple.val();
            self.owes_jump.d.next = self.must_ripple.val() && !self.at_last_instruction.q.val();
            self.working.d.next = !self.at_last_instruction.q.val();
        }

        if self.asking.q.val() {
            self.next_plane.d.next = self.next_plane.q.val() + 1;
        }
        if self.rippling.q.val() {
            self.counted.d.next = 1.into();
            self.has_places.d.next = false;
            if self.next_plane.q.val() == self.last_plane.val() {
                self.asking.d.next = false;
                self.rippling.d.next = false;
                self.wiping.d.next = false;
                self.next_plane.d.next = 0.into();
            }
        }
        self.ends_soon.d.next = (bits(self.next_plane.q.val(), WIDE_PLANE_BITS)
            + self.planes_in_a_fetch.val())
            >= bits(self.last_plane.val(), WIDE_PLANE_BITS);
        self.jumping.d.next = false;
        if self.owes_jump.q.val() && (self.ends_soon.q.val() || !self.rippling.q.val()) {
            self.jumping.d.next = true;
            self.owes_jump.d.next = false;
        }

        if self.begins.val() {
            self.working.d.next = true;
            self.next.d.next = 0.into();
            self.asking.d.next = true;
            self.wiping.d.next = true;
            self.rippling.d.next = true;
            self.owes_jump.d.next = true;
        }
        if self.halt.val() {
            self.working.d.next = false;
            self.flushing.d.next = true;
            self.asking.d.next = false;
            self.wiping.d.next = false;
            self.rippling.d.next = false;
            self.owes_jump.d.next = false;
            self.jumping.d.next = false;
            self.next_plane.d.next = 0.into();
        }
        self.tail.d.next =
            (self.tail.q.val() << 1) | bits(self.working.q.val() || self.rippling.q.val(), TAIL_CYCLES);
        self.is_scoring.d.next =
            self.begins.val() || self.working.q.val() || self.rippling.q.val() || self.tail.q.val().any();

        self.late_request.source.next =
            bits(self.asking.q.val() && !self.wiping.q.val(), 2) | (bits(self.wiping.q.val(), 2) << 1);
        self.late_plane.source.next = self.next_plane.q.val();
        self.add.next = self.late_request.delayed.val().get_bit(0);
        self.wipe.next = self.late_request.delayed.val().get_bit(1);
        self.plane.next = self.late_plane.delayed.val();
        self.scoring.next = self.is_scoring.q.val();
        self.flush.next = self.flushing.q.val();
        self.jump.next = self.jumping.q.val();
        self.target.next = self.next.q.val();
    }
}
