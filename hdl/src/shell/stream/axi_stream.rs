//! The wrapper itself.

use super::answer_writer::AnswerWriter;
use super::request_reader::RequestReader;
use crate::control::{DATA_BITS, HasNativePort};
use crate::cores::programmable::{ProgrammableCore, Shape};
use lehr_model::programmable::Capacity;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// The core's reset lasts 2 to this power cycles.
const RESET_BITS: usize = 4;

/// The programmable core between two AXI4-Stream ports. Each packet that comes in is a problem with its seed and its
/// schedule, and gets one packet back: a status, the best run's energy and its spins. The next problem may come in
/// while one is annealed. No output depends on an input of the same cycle.
#[circuit(wired)]
pub struct AxiStream {
    pub clock: Signal<In, Clock>,
    /// Synchronous, active low. One cycle is enough. It drops every packet that is on its way.
    pub aresetn: Signal<In, Bit>,
    /// A word of a request.
    pub s_axis_tdata: Wire<In, DATA_BITS>,
    /// It is the last of its request.
    pub s_axis_tlast: Signal<In, Bit>,
    /// Offers it.
    pub s_axis_tvalid: Signal<In, Bit>,
    /// Takes it.
    pub s_axis_tready: Signal<Out, Bit>,
    /// A word of an answer.
    pub m_axis_tdata: Wire<Out, DATA_BITS>,
    /// It is the last of its answer.
    pub m_axis_tlast: Signal<Out, Bit>,
    /// Offers it.
    pub m_axis_tvalid: Signal<Out, Bit>,
    /// Takes it.
    pub m_axis_tready: Signal<In, Bit>,
    reader: RequestReader,
    writer: AnswerWriter,
    access: Access,
    core: ProgrammableCore,
}

impl AxiStream {
    /// The stream has two-state units alone, so its core gets the narrowest sums.
    pub fn new(shape: &Shape) -> Self {
        let Capacity { units, replicas, weight_bits, .. } = shape.capacity;
        let capacity = Capacity::new(units, replicas, weight_bits, 0);
        Self::from(AxiStreamFields {
            reader: RequestReader::new(&capacity),
            writer: AnswerWriter::new(&capacity, Self::read_latency()),
            access: Access::default(),
            core: ProgrammableCore::new(&Shape { capacity, ..*shape }),
        })
    }

    fn read_latency() -> usize {
        1 + ProgrammableCore::port_latency()
    }

    /// The cycles that each word of spins takes, beside one for each of its units.
    pub fn cycles_a_word() -> usize {
        Self::read_latency() + 2
    }

    /// The part of [`Self::latency`] that depends on neither the problem nor the sweeps.
    pub fn fixed_cycles(shape: &Shape) -> usize {
        // The two commands spend 11 cycles in the phases of both sides, the access register and the core's port.
        let commands = shape.seeding_cycles() + shape.start_cycles() + 11;
        // The status, the best run and the energy are each read alone, and the best run is not sent.
        commands + 3 * (1 + Self::cycles_a_word()) - 1
    }

    /// The cycles from the last word of a request to the last word of its answer, if answers are taken at once and
    /// every step has a sweep. Four turns clear the rings, fill them, make the random start and score.
    pub fn latency(shape: &Shape, units: usize, sweeps: usize) -> usize {
        let reading = units + units.div_ceil(DATA_BITS) * Self::cycles_a_word();
        shape.capacity.units * (sweeps + 4) + reading + Self::fixed_cycles(shape)
    }
}

impl Wired for AxiStream {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        let bus_reset = Tap::from(&self.aresetn).inverted();
        let core = self.core.native_port();
        connect!(wiring, self.access => {
            clock: clock, reset: bus_reset.clone(), write: &self.reader.write, write_address: &self.reader.address,
            data: &self.reader.data, read: &self.writer.read, read_address: &self.writer.address,
        });
        let access = &self.access;
        connect!(wiring, core => {
            clock: clock, reset: &access.core_reset, request: &access.request, write: &access.is_write,
            address: &access.address, write_data: &access.write_data,
        });
        connect!(wiring, self.reader => {
            clock: clock, reset: &access.core_reset, word: &self.s_axis_tdata, valid: &self.s_axis_tvalid,
            last: &self.s_axis_tlast, busy: &core.busy, is_answered: &self.writer.is_idle, must_yield: &self.writer.read,
        });
        connect!(wiring, self.writer => {
            clock: clock, reset: &access.any_reset, take_over: &self.reader.hands_over, status: &self.reader.status,
            last_unit: &self.reader.last_unit, busy: &core.busy, ack: &core.ack, read_data: &core.read_data,
            ready: &self.m_axis_tready,
        });
        connect!(wiring, self => {
            s_axis_tready: &self.reader.ready, m_axis_tdata: &self.writer.word, m_axis_tlast: &self.writer.last,
            m_axis_tvalid: &self.writer.valid,
        });
    }
}

/// Registers the access of whichever side makes one, and stretches the reset.
#[circuit(name = "stream_access")]
struct Access {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The request reader writes.
    pub write: Signal<In, Bit>,
    /// Where it writes.
    pub write_address: Wire<In, ADDRESS_BITS>,
    /// What it writes.
    pub data: Wire<In, DATA_BITS>,
    /// The answer writer reads. It is never high with `write`.
    pub read: Signal<In, Bit>,
    /// Where it reads.
    pub read_address: Wire<In, ADDRESS_BITS>,
    /// Lasts the 16 cycles that the core needs, from the cycle after `reset`.
    pub core_reset: Signal<Out, Bit>,
    /// `reset` or `core_reset`.
    pub any_reset: Signal<Out, Bit>,
    /// The access, one cycle later.
    pub request: Signal<Out, Bit>,
    /// It is a write.
    pub is_write: Signal<Out, Bit>,
    /// Its address.
    pub address: Wire<Out, ADDRESS_BITS>,
    /// Its word.
    pub write_data: Wire<Out, DATA_BITS>,
    reset_over_at: Constant<RESET_BITS>,
    since_reset: Register<{ RESET_BITS + 1 }>,
    requesting: Flag,
    writing: Flag,
    held_address: Register<ADDRESS_BITS>,
    held_data: Register<DATA_BITS>,
}

impl Logic for Access {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, since_reset);
        clock!(self, clock, requesting, writing, held_address, held_data);
        self.core_reset.next = !self.since_reset.q.val().get_bit(self.reset_over_at.val());
        self.any_reset.next = self.reset.val() || self.core_reset.val();
        if self.reset.val() {
            self.since_reset.d.next = 0.into();
        } else if self.core_reset.val() {
            self.since_reset.d.next = self.since_reset.q.val() + 1;
        }
        self.requesting.d.next = self.write.val() || self.read.val();
        self.writing.d.next = !self.read.val();
        self.held_address.d.next = self.write_address.val();
        if self.read.val() {
            self.held_address.d.next = self.read_address.val();
        }
        self.held_data.d.next = self.data.val();
        self.request.next = self.requesting.q.val();
        self.is_write.next = self.writing.q.val();
        self.address.next = self.held_address.q.val();
        self.write_data.next = self.held_data.q.val();
    }
}
