//! Takes the host's place between the anneals of generations.

use super::instruction_decoder::InstructionDecoder;
use super::shape::{PLANE_BITS, Shape};
use super::steering::DISTANCE_BITS;
use crate::control::DATA_BITS;
use lehr_model::array::registers::{CONTROL, CONTROL_GENERATIONS, GENERATION_COUNT_AT};
use lehr_model::low_bits;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const COUNT_BITS: usize = DATA_BITS - GENERATION_COUNT_AT;
/// Each phase is followed by a pause of 2 to this power cycles, in which its last result is stored.
const PAUSE_BITS: usize = 3;
/// The cycle of a pause that waits for the scorer and the schedule, and then takes the next phase.
const TURNING_CYCLE: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    /// No command has come since the last seed command.
    Seeded,
    Score,
    /// Subtracts each child's score from its parent's, a bit at a time.
    Compare,
    /// Stores the lanes whose child is worse, in the row that holds nothing else.
    Judge,
    /// Saves those lanes in the tiles.
    Recall,
    /// Copies the states and scores of the other lanes' children over their parents.
    Keep,
    /// Saves the lanes whose partner has to be flipped.
    Align,
    Cross,
    Anneal,
    /// Waits for the last sweep to pass the decoder.
    Drain,
}

/// Makes generations: it crosses the kept copies, runs the schedule, scores the children, and keeps those that are no
/// worse. The first command after a seed command begins by scoring and keeping the states as they are.
#[circuit]
pub struct GenerationSequencer {
    pub clock: Signal<In, Clock>,
    /// A seed command, which abandons any work and goes back to the first distance.
    pub halt: Signal<In, Bit>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word written, one cycle after its address.
    pub data: Wire<In, DATA_BITS>,
    /// The number of a score's highest bit.
    pub last_plane: Wire<In, PLANE_BITS>,
    /// The number of units, less one.
    pub last_unit: Wire<In, { address_bits - 1 }>,
    /// The highest address of a state.
    pub last_state: Wire<In, { address_bits - 1 }>,
    /// The address at which partners are compared.
    pub reference: Wire<In, address_bits>,
    /// The scorer is at work.
    pub scoring: Signal<In, Bit>,
    /// The schedule is running.
    pub running: Signal<In, Bit>,
    /// High from the cycle after the command's word until the last child has been kept.
    pub busy: Signal<Out, Bit>,
    /// Starts the scorer.
    pub score: Signal<Out, Bit>,
    /// Asks for an operation of the comparison at `place`.
    pub compare: Signal<Out, Bit>,
    /// Asks for its outcome to be stored at `place`.
    pub judge: Signal<Out, Bit>,
    /// Asks for `place` to be saved.
    pub recall: Signal<Out, Bit>,
    /// Asks for an operation of keeping at `place`.
    pub keep: Signal<Out, Bit>,
    /// Asks for partners to be compared at `place`.
    pub align: Signal<Out, Bit>,
    /// Asks for the next unit to be crossed.
    pub crossing: Signal<Out, Bit>,
    /// Starts the schedule.
    pub anneal: Signal<Out, Bit>,
    /// An address: the row in the high bits, the bank in the low two. Its top bit picks the kept copy.
    pub place: Wire<Out, address_bits>,
    /// Which of the four distances this generation's partners are at.
    pub distance: Wire<Out, DISTANCE_BITS>,
    control_address: Constant<{ CONTROL.address }, ADDRESS_BITS>,
    command_code: Constant<CONTROL_GENERATIONS, GENERATION_COUNT_AT>,
    count_at: Constant<GENERATION_COUNT_AT>,
    copy_at: Constant<{ address_bits - 1 }>,
    turning_cycle: Constant<TURNING_CYCLE, PAUSE_BITS>,
    last_pause_cycle: Constant<{ (1u64 << PAUSE_BITS) - 1 }, PAUSE_BITS>,
    spare_place: Constant,
    last_drain_step: Constant,
    selected: Flag,
    phase: State<Phase>,
    is_busy: Flag,
    /// The phase is making its steps, and not pausing.
    stepping: Flag,
    step: Register<address_bits>,
    last_step: Register<address_bits>,
    pause: Register<PAUSE_BITS>,
    left: Register<COUNT_BITS>,
    any_left: Flag,
    /// The next score ends a generation.
    has_annealed: Flag,
    turn: Register<DISTANCE_BITS>,
    held_place: Register<address_bits>,
    scores: Flag,
    compares: Flag,
    judges: Flag,
    recalls: Flag,
    keeps: Flag,
    aligns: Flag,
    crosses: Flag,
    anneals: Flag,
}

impl GenerationSequencer {
    pub fn new(shape: &Shape) -> Self {
        let address_bits = shape.address_bits();
        let on_the_way = shape.fetch_latency() + shape.decode_wait() + InstructionDecoder::LATENCY;
        Self::from(GenerationSequencerFields {
            address_bits,
            spare_place: Constant::new(low_bits(address_bits as u32), address_bits),
            last_drain_step: Constant::new((on_the_way - (1 << PAUSE_BITS)) as u64, address_bits),
        })
    }
}

impl Logic for GenerationSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, is_busy, stepping, pause, left, turn);
        clock!(self, clock, selected, step, last_step, any_left, has_annealed, held_place);
        clock!(self, clock, scores, compares, judges, recalls, keeps, aligns, crosses, anneals);
        self.selected.d.next = self.write.val() && (self.address.val() == self.control_address.val());
        self.any_left.d.next = self.left.q.val().any();

        // Comparing and keeping take two steps an address: the parents', and then the children's.
        self.last_step.d.next = 0.into();
        self.held_place.d.next = (self.step.q.val() >> 1)
            | (bits(!self.step.q.val().get_bit(0), self.place.width()) << self.copy_at.val());
        if self.phase.q.val() == Phase::Compare {
            self.last_step.d.next = (bits(self.last_plane.val(), self.place.width()) << 1) | 1;
        } else if self.phase.q.val() == Phase::Keep {
            self.last_step.d.next = (bits(self.last_state.val(), self.place.width()) << 1) | 1;
        } else if self.phase.q.val() == Phase::Cross {
            self.last_step.d.next = bits(self.last_unit.val(), self.place.width());
        } else if self.phase.q.val() == Phase::Drain {
            self.last_step.d.next = self.last_drain_step.val();
        } else if self.phase.q.val() == Phase::Align {
            self.held_place.d.next = self.reference.val();
        } else {
            self.held_place.d.next = self.spare_place.val();
        }

        self.step.d.next = (self.step.q.val() + 1) * self.stepping.q.val();
        if self.stepping.q.val() {
            self.stepping.d.next = self.step.q.val() != self.last_step.q.val();
        } else if self.pause.q.val() != self.turning_cycle.val() {
            self.pause.d.next = self.pause.q.val() + 1;
            self.stepping.d.next = self.pause.q.val() == self.last_pause_cycle.val();
        } else if self.is_busy.q.val() && !self.scoring.val() && !self.running.val() {
            self.pause.d.next = self.pause.q.val() + 1;
            match self.phase.q.val() {
                Phase::Seeded => self.phase.d.next = Phase::Score,
                Phase::Score => self.phase.d.next = Phase::Compare,
                Phase::Compare => self.phase.d.next = Phase::Judge,
                Phase::Judge => self.phase.d.next = Phase::Recall,
                Phase::Recall => self.phase.d.next = Phase::Keep,
                Phase::Keep => {
                    if self.any_left.q.val() {
                        self.phase.d.next = Phase::Align;
                    } else {
                        self.is_busy.d.next = false;
                        self.pause.d.next = self.turning_cycle.val();
                    }
                }
                Phase::Align => self.phase.d.next = Phase::Cross,
                Phase::Cross => self.phase.d.next = Phase::Anneal,
                Phase::Anneal => self.phase.d.next = Phase::Drain,
                Phase::Drain => self.phase.d.next = Phase::Score,
            }
        }
        if self.scores.q.val() && self.has_annealed.q.val() {
            self.turn.d.next = self.turn.q.val() + 1;
            self.left.d.next = self.left.q.val() - 1;
        }
        self.has_annealed.d.next =
            self.anneals.q.val() || (self.has_annealed.q.val() && !self.scores.q.val());
        if self.selected.q.val() && (bits(self.data.val(), GENERATION_COUNT_AT) == self.command_code.val()) {
            self.is_busy.d.next = true;
            self.any_left.d.next = (self.data.val() >> self.count_at.val()).any();
            self.left.d.next = bits(self.data.val() >> self.count_at.val(), COUNT_BITS);
        }

        self.scores.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Score);
        self.compares.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Compare);
        self.judges.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Judge);
        self.recalls.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Recall);
        self.keeps.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Keep);
        self.aligns.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Align);
        self.crosses.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Cross);
        self.anneals.d.next = self.stepping.q.val() && (self.phase.q.val() == Phase::Anneal);
        if self.halt.val() {
            self.phase.d.next = Phase::Seeded;
            self.is_busy.d.next = false;
            self.stepping.d.next = false;
            self.pause.d.next = self.turning_cycle.val();
            self.turn.d.next = 0.into();
            self.has_annealed.d.next = false;
            self.scores.d.next = false;
            self.anneals.d.next = false;
        }
        self.busy.next = self.is_busy.q.val();
        self.score.next = self.scores.q.val();
        self.compare.next = self.compares.q.val();
        self.judge.next = self.judges.q.val();
        self.recall.next = self.recalls.q.val();
        self.keep.next = self.keeps.q.val();
        self.align.next = self.aligns.q.val();
        self.crossing.next = self.crosses.q.val();
        self.anneal.next = self.anneals.q.val();
        self.place.next = self.held_place.q.val();
        self.distance.next = self.turn.q.val();
    }
}
