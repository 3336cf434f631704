//! The side of the stream that gives answers out.

use super::STATUS_BITS;
use crate::control::DATA_BITS;
use lehr_model::bits_for;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers as own;
use lehr_model::programmable::stream::OUT_OF_RANGE;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// The bits of a unit's place in its word of spins.
const PLACE_BITS: usize = DATA_BITS.ilog2() as usize;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    AwaitCore,
    Read,
    AwaitWords,
    Send,
}

/// The word of the answer that is being made.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Part {
    Status,
    /// It is read, but not sent.
    Best,
    Energy,
    Spins,
}

/// Once the core is idle, reads each word of the answer from it and offers that until it is taken.
#[circuit(name = "stream_answer_writer")]
pub struct AnswerWriter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Asks for an answer. It may only be high with `is_idle`.
    pub take_over: Signal<In, Bit>,
    /// With `take_over`: 0 if the core is annealing, and else the whole answer.
    pub status: Wire<In, STATUS_BITS>,
    /// With `take_over`: the last unit of the problem.
    pub last_unit: Wire<In, unit_bits>,
    /// The busy bit of the core.
    pub busy: Signal<In, Bit>,
    /// The core answers an access.
    pub ack: Signal<In, Bit>,
    /// The word that was read, with `ack`.
    pub read_data: Wire<In, DATA_BITS>,
    /// Takes the word on offer.
    pub ready: Signal<In, Bit>,
    /// No answer is owed.
    pub is_idle: Signal<Out, Bit>,
    /// Reads `address`.
    pub read: Signal<Out, Bit>,
    /// The register to read.
    pub address: Wire<Out, ADDRESS_BITS>,
    /// The word on offer.
    pub word: Wire<Out, DATA_BITS>,
    /// There is a word on offer.
    pub valid: Signal<Out, Bit>,
    /// It is the last of its packet.
    pub last: Signal<Out, Bit>,
    faults_at: Constant<{ own::FAULTS.address }, ADDRESS_BITS>,
    best_at: Constant<{ own::BEST.address }, ADDRESS_BITS>,
    energy_at: Constant<{ own::ENERGY.address }, ADDRESS_BITS>,
    states_at: Constant<{ own::STATES.address }, ADDRESS_BITS>,
    out_of_range: Constant<OUT_OF_RANGE, DATA_BITS>,
    oldest: Constant<{ read_latency - 1 }>,
    last_place: Constant<{ u32::BITS - 1 }, PLACE_BITS>,
    /// The states of every run, with zeros up to a power of two.
    states: Wire<Local, state_bits>,
    has_word: Signal<Local, Bit>,
    phase: State<Phase>,
    part: State<Part>,
    final_unit: Register<unit_bits>,
    unit: Register<unit_bits>,
    /// A bit for each of the last cycles in which a read was made.
    in_flight: Register<read_latency>,
    best: Register<replica_bits>,
    /// The bit of `held` that the next spin goes to.
    spin_mask: Register<DATA_BITS>,
    held: Register<DATA_BITS>,
    ends_packet: Flag,
}

impl AnswerWriter {
    /// `ack` follows `read` by `read_latency` cycles.
    pub fn new(capacity: &Capacity, read_latency: usize) -> Self {
        let replica_bits = bits_for(capacity.replicas as u64 - 1);
        let unit_bits = capacity.unit_bits();
        Self::from(AnswerWriterFields {
            unit_bits,
            replica_bits,
            state_bits: 1 << replica_bits,
            read_latency,
        })
    }
}

impl Logic for AnswerWriter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, part, final_unit, unit, best, spin_mask, held, ends_packet);
        clock!(self, clock, in_flight);
        self.is_idle.next = self.phase.q.val() == Phase::Idle;
        self.read.next = self.phase.q.val() == Phase::Read;
        self.valid.next = self.phase.q.val() == Phase::Send;
        self.in_flight.d.next =
            (self.in_flight.q.val() << 1) | bits(self.read.val(), self.in_flight.d.width());
        self.has_word.next = self.ack.val() && self.in_flight.q.val().get_bit(self.oldest.val());
        self.states.next = bits(self.read_data.val(), self.states.width());

        match self.part.q.val() {
            Part::Status => {
                self.address.next = self.faults_at.val();
                if self.has_word.val() {
                    self.held.d.next = self.out_of_range.val() * self.read_data.val().any();
                    self.ends_packet.d.next = self.read_data.val().any();
                }
            }
            Part::Best => {
                self.address.next = self.best_at.val();
                if self.has_word.val() {
                    self.best.d.next = bits(self.read_data.val(), self.best.d.width());
                }
            }
            Part::Energy => {
                self.address.next = self.energy_at.val();
                if self.has_word.val() {
                    self.held.d.next = self.read_data.val();
                }
            }
            Part::Spins => {
                self.address.next = self.states_at.val() | bits(self.unit.q.val(), ADDRESS_BITS);
                if self.has_word.val() {
                    self.held.d.next = self.held.q.val()
                        | (self.spin_mask.q.val() * self.states.val().get_bit(self.best.q.val()));
                    self.spin_mask.d.next = self.spin_mask.q.val() << 1;
                }
            }
        }

        match self.phase.q.val() {
            Phase::Idle => {
                self.part.d.next = Part::Status;
                self.final_unit.d.next = self.last_unit.val();
                self.unit.d.next = 0.into();
                self.held.d.next = bits(self.status.val(), DATA_BITS);
                self.ends_packet.d.next = true;
                if self.take_over.val() && self.status.val().any() {
                    self.phase.d.next = Phase::Send;
                } else if self.take_over.val() {
                    self.phase.d.next = Phase::AwaitCore;
                }
            }
            Phase::AwaitCore => {
                if !self.busy.val() {
                    self.phase.d.next = Phase::Read;
                }
            }
            Phase::Read => {
                self.phase.d.next = Phase::AwaitWords;
                if self.part.q.val() == Part::Spins {
                    self.unit.d.next = self.unit.q.val() + 1;
                    if self.unit.q.val() == self.final_unit.q.val() {
                        self.ends_packet.d.next = true;
                    } else if bits(self.unit.q.val(), PLACE_BITS) != self.last_place.val() {
                        self.phase.d.next = Phase::Read;
                    }
                }
            }
            Phase::AwaitWords => {
                if !self.in_flight.q.val().any() && (self.part.q.val() == Part::Best) {
                    self.part.d.next = Part::Energy;
                    self.phase.d.next = Phase::Read;
                } else if !self.in_flight.q.val().any() {
                    self.phase.d.next = Phase::Send;
                }
            }
            Phase::Send => {
                if self.ready.val() {
                    self.held.d.next = 0.into();
                    self.spin_mask.d.next = 1.into();
                    self.part.d.next = Part::Spins;
                    if self.part.q.val() == Part::Status {
                        self.part.d.next = Part::Best;
                    }
                    self.phase.d.next = Phase::Read;
                    if self.ends_packet.q.val() {
                        self.phase.d.next = Phase::Idle;
                    }
                }
            }
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
            self.in_flight.d.next = 0.into();
        }
        self.word.next = self.held.q.val();
        self.last.next = self.ends_packet.q.val();
    }
}
