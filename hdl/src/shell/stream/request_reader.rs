//! The side of the stream that takes problems in.

use super::STATUS_BITS;
use crate::control::DATA_BITS;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::{self as own, RULE_HOPFIELD};
use lehr_model::programmable::stream::{LONG_PACKET, MOST_STEPS, OUT_OF_RANGE, RULE_AT, SHORT_PACKET};
use lehr_model::registers::{self as map, ADDRESS_BITS};
use lehr_netlist::prelude::*;

const STEP_BITS: usize = MOST_STEPS.ilog2() as usize + 1;
const INFINITY: u32 = f32::INFINITY.to_bits();
/// After a command, the core says within so many cycles that it is busy, and has taken up its problem.
const SETTLING_CYCLES: usize = 7;

/// What the reader waits for or writes. In the phases that are named for a word of the packet, it takes that word.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Units,
    Couplings,
    Field,
    /// The answer before has to leave first, since the core holds one seed and one schedule.
    AwaitTurn,
    SeedLow,
    SeedHigh,
    Options,
    WriteSteps,
    WriteInfinity,
    WriteOneSweep,
    Temperature,
    Sweeps,
    Seed,
    AwaitSeeded,
    Start,
    AwaitStarted,
    /// Takes the rest of a bad packet.
    Discard,
    Refuse,
}

/// Writes each word of a request to its register, and then seeds and starts the core. A problem's rows are taken
/// while the one before is annealed. Every packet is handed over once, with a status.
#[circuit(name = "stream_request_reader")]
pub struct RequestReader {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The word on offer.
    pub word: Wire<In, DATA_BITS>,
    /// There is a word on offer.
    pub valid: Signal<In, Bit>,
    /// It is the last of its packet.
    pub last: Signal<In, Bit>,
    /// The busy bit of the core.
    pub busy: Signal<In, Bit>,
    /// The answer writer has nothing left to do.
    pub is_answered: Signal<In, Bit>,
    /// The answer writer has the core's port in this cycle.
    pub must_yield: Signal<In, Bit>,
    /// Takes the word on offer.
    pub ready: Signal<Out, Bit>,
    /// Writes `data` to `address`.
    pub write: Signal<Out, Bit>,
    /// The register to write.
    pub address: Wire<Out, ADDRESS_BITS>,
    /// The word for it.
    pub data: Wire<Out, DATA_BITS>,
    /// A packet has been started or refused. It is only high with `is_answered`.
    pub hands_over: Signal<Out, Bit>,
    /// With `hands_over`: 0 if the core is annealing, and else why not.
    pub status: Wire<Out, STATUS_BITS>,
    /// With `hands_over`: the last unit of the problem.
    pub last_unit: Wire<Out, unit_bits>,
    problem_at: Constant<{ own::PROBLEM.address }, ADDRESS_BITS>,
    seed_low_at: Constant<{ map::SEED_LOW.address }, ADDRESS_BITS>,
    seed_high_at: Constant<{ map::SEED_HIGH.address }, ADDRESS_BITS>,
    rule_at: Constant<{ own::RULE.address }, ADDRESS_BITS>,
    steps_at: Constant<{ map::STEPS.address }, ADDRESS_BITS>,
    temperatures_at: Constant<{ own::STEP_TEMPERATURE.address }, ADDRESS_BITS>,
    sweeps_at: Constant<{ map::STEP_SWEEPS.address }, ADDRESS_BITS>,
    control_at: Constant<{ map::CONTROL.address }, ADDRESS_BITS>,
    seed_code: Constant<{ map::CONTROL_SEED }, DATA_BITS>,
    start_code: Constant<{ map::CONTROL_START }, DATA_BITS>,
    infinity: Constant<INFINITY, DATA_BITS>,
    rule_shift: Constant<RULE_AT>,
    last_rule: Constant<RULE_HOPFIELD, DATA_BITS>,
    /// The bits of the options between the steps and the rule.
    spare_options: Constant<{ (1_u64 << RULE_AT) - (1 << STEP_BITS) }, DATA_BITS>,
    short_packet: Constant<SHORT_PACKET, STATUS_BITS>,
    out_of_range: Constant<OUT_OF_RANGE, STATUS_BITS>,
    long_packet: Constant<LONG_PACKET, STATUS_BITS>,
    most_units: Constant,
    last_part: Constant,
    is_taken: Signal<Local, Bit>,
    is_out_of_range: Signal<Local, Bit>,
    should_end: Signal<Local, Bit>,
    is_settled: Signal<Local, Bit>,
    phase: State<Phase>,
    fault: Register<STATUS_BITS>,
    final_unit: Register<unit_bits>,
    row: Register<unit_bits>,
    column: Register<unit_bits>,
    step: Register<STEP_BITS>,
    final_step: Register<STEP_BITS>,
    /// A bit for each of the last cycles in which a command was written.
    commanded: Register<SETTLING_CYCLES>,
}

impl RequestReader {
    pub fn new(capacity: &Capacity) -> Self {
        let unit_bits = capacity.unit_bits();
        Self::from(RequestReaderFields {
            unit_bits,
            most_units: Constant::new(capacity.units as u64, DATA_BITS),
            last_part: Constant::new(capacity.couplings_a_word() as u64 - 1, unit_bits),
        })
    }
}

impl Logic for RequestReader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, fault, final_unit, row, column, step, final_step);
        clock!(self, clock, commanded);
        self.ready.next = false;
        match self.phase.q.val() {
            Phase::Units => self.ready.next = true,
            Phase::Couplings => self.ready.next = true,
            Phase::Field => self.ready.next = true,
            Phase::SeedLow => self.ready.next = true,
            Phase::SeedHigh => self.ready.next = true,
            Phase::Options => self.ready.next = true,
            Phase::Temperature => self.ready.next = true,
            Phase::Sweeps => self.ready.next = true,
            Phase::Discard => self.ready.next = true,
            _ => {}
        }
        self.ready.next = self.ready.val() && !self.must_yield.val() && !self.reset.val();
        self.is_taken.next = self.ready.val() && self.valid.val();
        self.commanded.d.next = (self.commanded.q.val() << 1)
            | bits(
                (self.phase.q.val() == Phase::Seed) || (self.phase.q.val() == Phase::Start),
                SETTLING_CYCLES,
            );
        self.is_settled.next = !self.commanded.q.val().any();

        self.write.next = self.is_taken.val();
        self.address.next = self.problem_at.val() + 1;
        self.data.next = self.word.val();
        self.hands_over.next = false;
        self.is_out_of_range.next = false;
        self.should_end.next = false;
        match self.phase.q.val() {
            Phase::Units => {
                self.address.next = self.problem_at.val();
                self.is_out_of_range.next =
                    !self.word.val().any() || (self.word.val() > self.most_units.val());
                self.fault.d.next = 0.into();
                self.final_unit.d.next = bits(self.word.val(), self.last_unit.width()) - 1;
                self.row.d.next = 0.into();
                self.column.d.next = 0.into();
                if self.is_taken.val() {
                    self.phase.d.next = Phase::Couplings;
                }
            }
            Phase::Couplings => {
                if self.is_taken.val() {
                    self.column.d.next = (self.column.q.val() | self.last_part.val()) + 1;
                    if (self.column.q.val() | self.last_part.val())
                        == (self.final_unit.q.val() | self.last_part.val())
                    {
                        self.phase.d.next = Phase::Field;
                    }
                }
            }
            Phase::Field => {
                self.column.d.next = 0.into();
                if self.is_taken.val() {
                    self.row.d.next = self.row.q.val() + 1;
                    self.phase.d.next = Phase::Couplings;
                    if self.row.q.val() == self.final_unit.q.val() {
                        self.phase.d.next = Phase::AwaitTurn;
                    }
                }
            }
            Phase::AwaitTurn => {
                if self.is_answered.val() {
                    self.phase.d.next = Phase::SeedLow;
                }
            }
            Phase::SeedLow => {
                self.address.next = self.seed_low_at.val();
                if self.is_taken.val() {
                    self.phase.d.next = Phase::SeedHigh;
                }
            }
            Phase::SeedHigh => {
                self.address.next = self.seed_high_at.val();
                if self.is_taken.val() {
                    self.phase.d.next = Phase::Options;
                }
            }
            Phase::Options => {
                self.address.next = self.rule_at.val();
                self.data.next = self.word.val() >> self.rule_shift.val();
                self.is_out_of_range.next = !bits(self.word.val(), STEP_BITS).any()
                    || (self.word.val() & self.spare_options.val()).any()
                    || ((self.word.val() >> self.rule_shift.val()) > self.last_rule.val());
                self.final_step.d.next = bits(self.word.val(), STEP_BITS);
                self.step.d.next = 1.into();
                if self.is_taken.val() {
                    self.phase.d.next = Phase::WriteSteps;
                }
            }
            Phase::WriteSteps => {
                self.write.next = true;
                self.address.next = self.steps_at.val();
                self.data.next = bits(self.final_step.q.val(), DATA_BITS) + 1;
                self.phase.d.next = Phase::WriteInfinity;
            }
            Phase::WriteInfinity => {
                self.write.next = true;
                self.address.next = self.temperatures_at.val();
                self.data.next = self.infinity.val();
                self.phase.d.next = Phase::WriteOneSweep;
            }
            Phase::WriteOneSweep => {
                self.write.next = true;
                self.address.next = self.sweeps_at.val();
                self.data.next = 1.into();
                self.phase.d.next = Phase::Temperature;
            }
            Phase::Temperature => {
                self.address.next = self.temperatures_at.val() | bits(self.step.q.val(), ADDRESS_BITS);
                if self.is_taken.val() {
                    self.phase.d.next = Phase::Sweeps;
                }
            }
            Phase::Sweeps => {
                self.address.next = self.sweeps_at.val() | bits(self.step.q.val(), ADDRESS_BITS);
                self.should_end.next = self.step.q.val() == self.final_step.q.val();
                if self.is_taken.val() {
                    self.step.d.next = self.step.q.val() + 1;
                    self.phase.d.next = Phase::Temperature;
                    if self.should_end.val() {
                        self.phase.d.next = Phase::Seed;
                    }
                }
            }
            Phase::Seed => {
                self.write.next = true;
                self.address.next = self.control_at.val();
                self.data.next = self.seed_code.val();
                self.phase.d.next = Phase::AwaitSeeded;
            }
            Phase::AwaitSeeded => {
                if self.is_settled.val() && !self.busy.val() {
                    self.phase.d.next = Phase::Start;
                }
            }
            Phase::Start => {
                self.write.next = true;
                self.address.next = self.control_at.val();
                self.data.next = self.start_code.val();
                self.phase.d.next = Phase::AwaitStarted;
            }
            Phase::AwaitStarted => {
                if self.is_settled.val() {
                    self.hands_over.next = true;
                    self.phase.d.next = Phase::Units;
                }
            }
            Phase::Discard => self.write.next = false,
            Phase::Refuse => {
                if self.is_answered.val() {
                    self.hands_over.next = true;
                    self.phase.d.next = Phase::Units;
                }
            }
        }

        if self.is_taken.val() {
            if self.phase.q.val() == Phase::Discard {
                if self.last.val() {
                    self.phase.d.next = Phase::Refuse;
                }
            } else if self.is_out_of_range.val() || (self.last.val() != self.should_end.val()) {
                self.phase.d.next = Phase::Discard;
                self.fault.d.next = self.long_packet.val();
                if self.last.val() {
                    self.phase.d.next = Phase::Refuse;
                    self.fault.d.next = self.short_packet.val();
                }
                if self.is_out_of_range.val() {
                    self.fault.d.next = self.out_of_range.val();
                }
            }
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Units;
        }
        self.status.next = self.fault.q.val();
        self.last_unit.next = self.final_unit.q.val();
    }
}
