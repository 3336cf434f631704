//! The program counter.

use super::shape::{ENDS_BITS, Shape, TEMPERATURE_BITS};
use crate::parts::Delay;
use lehr_model::array::registers::ENDS_PROBE;
use lehr_netlist::prelude::*;

/// The cycles from an instruction's arrival to the last cycle before the groups need its temperature.
const TEMPERATURE_CYCLES: usize = 4;

/// Reads the program once for each sweep, and tells the groups of each probe early enough to draw its size.
#[circuit]
pub struct Fetcher {
    pub clock: Signal<In, Clock>,
    /// Starts a sweep.
    pub launch: Signal<In, Bit>,
    /// Starts to fetch from `target`.
    pub jump: Signal<In, Bit>,
    /// An instruction's number.
    pub target: Wire<In, counter_bits>,
    /// Stops, and drops the instructions that are on their way.
    pub flush: Signal<In, Bit>,
    /// The instructions are read for a score, which draws nothing and takes one in every other cycle.
    pub scoring: Signal<In, Bit>,
    /// The number of the program's last instruction.
    pub last_instruction: Wire<In, counter_bits>,
    /// The temperature of the schedule's current step.
    pub step_temperature: Wire<In, TEMPERATURE_BITS>,
    /// What the instruction that arrives ends.
    pub early_ends: Wire<In, ENDS_BITS>,
    /// The instruction to read.
    pub counter: Wire<Out, counter_bits>,
    /// High while `counter` is valid.
    pub fetching: Signal<Out, Bit>,
    /// The instruction that arrives is the last of its probe.
    pub draw_size: Signal<Out, Bit>,
    /// That of the instruction that arrived five cycles ago. It changes only between sweeps.
    pub temperature: Wire<Out, TEMPERATURE_BITS>,
    /// An instruction has waited long enough to be decoded.
    pub valid: Signal<Out, Bit>,
    /// What that instruction ends.
    pub ends: Wire<Out, ENDS_BITS>,
    ends_probe: Constant<ENDS_PROBE, ENDS_BITS>,
    next: Register<counter_bits>,
    active: Flag,
    resting: Flag,
    arriving: Delay,
    warming: Delay<1, TEMPERATURE_CYCLES>,
    waiting: Delay,
    waiting_ends: Delay,
    held_temperature: Register<TEMPERATURE_BITS>,
}

impl Fetcher {
    pub fn new(shape: &Shape) -> Self {
        Self::from(FetcherFields {
            counter_bits: shape.counter_bits(),
            arriving: Delay::clearable(1, shape.fetch_latency()),
            waiting: Delay::clearable(1, shape.decode_wait()),
            waiting_ends: Delay::new(ENDS_BITS, shape.decode_wait()),
        })
    }
}

impl Logic for Fetcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, next, active, held_temperature);
        clock!(self, clock, resting, arriving, warming, waiting, waiting_ends);
        self.resting.d.next = self.scoring.val() && self.active.q.val() && !self.resting.q.val();
        if !self.active.q.val() {
            self.next.d.next = self.target.val() * self.jump.val();
            self.active.d.next = self.launch.val() || self.jump.val();
        } else if !self.resting.q.val() {
            self.next.d.next = self.next.q.val() + 1;
            self.active.d.next = self.next.q.val() != self.last_instruction.val();
        }
        if self.flush.val() {
            self.active.d.next = false;
        }
        self.counter.next = self.next.q.val();
        self.fetching.next = self.active.q.val();

        self.arriving.clear[0].next = self.flush.val();
        self.arriving.source.next = bits(self.active.q.val() && !self.resting.q.val(), 1);
        self.draw_size.next = self.arriving.delayed.val().any()
            && !self.scoring.val()
            && (self.early_ends.val() == self.ends_probe.val());
        self.warming.source.next = self.arriving.delayed.val();
        if !self.warming.delayed.val().any() {
            self.held_temperature.d.next = self.step_temperature.val();
        }
        self.temperature.next = self.held_temperature.q.val();

        self.waiting.clear[0].next = self.flush.val();
        self.waiting.source.next = self.arriving.delayed.val();
        self.waiting_ends.source.next = self.early_ends.val();
        self.valid.next = self.waiting.delayed.val().any() && !self.flush.val();
        self.ends.next = self.waiting_ends.delayed.val();
    }
}
