//! Counts draws, colours and sweeps.

use crate::control::DATA_BITS;
use crate::cores::spatial::Shape;
use crate::parts::Countdown;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Sweeps through the schedule. Each colour waits for the gaps to settle, draws, and commits in the
cycle after its last draw, which is already the next colour's first. A new step costs one cycle.";

/// `running` rises one cycle after `start` or `resume`, and falls in the cycle of the last `commit` or later.
#[derive(LogicBlock)]
pub struct SweepSequencer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub halt: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub resume: Signal<In, Bit>,
    pub pause_after: Wire<In>,
    pub ready: Signal<In, Bit>,
    pub exhausted: Signal<In, Bit>,
    pub next_sweeps: Wire<In>,
    pub rewind: Signal<Out, Bit>,
    pub take: Signal<Out, Bit>,
    pub running: Signal<Out, Bit>,
    pub draw: Signal<Out, Bit>,
    pub colour: Wire<Out>,
    pub commit: Signal<Out, Bit>,
    pub commit_colour: Wire<Out>,
    settle_ticks: Constant,
    last_tick: Constant,
    last_colour: Constant,
    colour_ends: Signal<Local, Bit>,
    between_sweeps: Signal<Local, Bit>,
    must_pause: Signal<Local, Bit>,
    may_go_on: Signal<Local, Bit>,
    new_sweep: Signal<Local, Bit>,
    in_step: Countdown,
    until_pause: Countdown,
    pauses: Flag,
    started: Flag,
    sweeping: Flag,
    tick: Register,
    turn: Register,
    committing: Flag,
    last_turn: Register,
}

impl SweepSequencer {
    pub fn new(shape: &Shape) -> Self {
        let last_tick = (shape.settle_cycles() + shape.draws) as u64;
        let (tick_bits, colour_bits) = (bits_for(last_tick), shape.colour_bits());
        Self {
            header: Header::new("sweep_sequencer", SUMMARY),
            clock: Signal::default(),
            halt: Signal::default(),
            start: Signal::default(),
            resume: Signal::default(),
            pause_after: Wire::new(DATA_BITS),
            ready: Signal::default(),
            exhausted: Signal::default(),
            next_sweeps: Wire::new(DATA_BITS),
            rewind: Signal::default(),
            take: Signal::default(),
            running: Signal::default(),
            draw: Signal::default(),
            colour: Wire::new(colour_bits),
            commit: Signal::default(),
            commit_colour: Wire::new(colour_bits),
            settle_ticks: Constant::new(shape.settle_cycles() as u64, tick_bits),
            last_tick: Constant::new(last_tick, tick_bits),
            last_colour: Constant::new(shape.colours as u64 - 1, colour_bits),
            colour_ends: Signal::default(),
            between_sweeps: Signal::default(),
            must_pause: Signal::default(),
            may_go_on: Signal::default(),
            new_sweep: Signal::default(),
            in_step: Countdown::new(DATA_BITS),
            until_pause: Countdown::new(DATA_BITS),
            pauses: Flag::default(),
            started: Flag::default(),
            sweeping: Flag::default(),
            tick: Register::new(tick_bits),
            turn: Register::new(colour_bits),
            committing: Flag::default(),
            last_turn: Register::new(colour_bits),
        }
    }
}

impl Logic for SweepSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, started, sweeping, tick, turn);
        clock!(self, clock, in_step, until_pause, pauses, committing, last_turn);
        self.colour_ends.next = self.sweeping.q.val() && (self.tick.q.val() == self.last_tick.val());
        self.between_sweeps.next = !self.sweeping.q.val()
            || (self.colour_ends.val() && (self.turn.q.val() == self.last_colour.val()));
        self.must_pause.next = self.pauses.q.val() && self.until_pause.empty.val();
        self.may_go_on.next = self.started.q.val() && self.between_sweeps.val() && !self.must_pause.val();
        self.new_sweep.next = self.may_go_on.val() && !self.in_step.empty.val();
        self.take.next = self.may_go_on.val() && self.in_step.empty.val() && self.ready.val();
        self.rewind.next = self.halt.val() || self.start.val();

        self.in_step.clear.next = self.rewind.val();
        self.in_step.load.next = self.take.val();
        self.in_step.value.next = self.next_sweeps.val();
        self.in_step.step.next = self.new_sweep.val();
        self.until_pause.clear.next = self.halt.val();
        self.until_pause.load.next = self.start.val() || self.resume.val();
        self.until_pause.value.next = self.pause_after.val();
        self.until_pause.step.next = self.new_sweep.val();
        self.pauses.d.next = self.pause_after.val().any();

        if self.halt.val() {
            self.started.d.next = false;
        } else if self.start.val() || self.resume.val() {
            self.started.d.next = true;
        } else if self.between_sweeps.val()
            && (self.must_pause.val() || (self.in_step.empty.val() && self.exhausted.val()))
        {
            self.started.d.next = false;
        }
        if self.halt.val() || self.between_sweeps.val() {
            self.sweeping.d.next = self.new_sweep.val() && !self.halt.val();
            self.turn.d.next = 0.into();
            self.tick.d.next = 1.into();
        } else if self.colour_ends.val() {
            self.turn.d.next = self.turn.q.val() + 1;
            self.tick.d.next = 1.into();
        } else {
            self.tick.d.next = self.tick.q.val() + 1;
        }
        self.committing.d.next = self.colour_ends.val() && !self.halt.val();
        self.last_turn.d.next = self.turn.q.val();

        self.running.next = self.started.q.val();
        self.draw.next = self.sweeping.q.val() && (self.tick.q.val() > self.settle_ticks.val());
        self.colour.next = self.turn.q.val();
        self.commit.next = self.committing.q.val();
        self.commit_colour.next = self.last_turn.q.val();
    }
}
