//! Counts the sweeps of each step, and those until a pause.

use super::DATA_BITS;
use crate::parts::Countdown;
use lehr_netlist::prelude::*;

/// Takes each step of the schedule in turn, and launches its sweeps one after another.
#[circuit]
pub struct SweepCounter {
    pub clock: Signal<In, Clock>,
    /// Abandons the run.
    pub clear: Signal<In, Bit>,
    /// Runs the schedule from its first step.
    pub start: Signal<In, Bit>,
    /// Goes on after a pause.
    pub resume: Signal<In, Bit>,
    /// Ends the run early.
    pub stop: Signal<In, Bit>,
    /// The sweeps from `start` or `resume` to a pause; 0 never pauses.
    pub pause_after: Wire<In, DATA_BITS>,
    /// The schedule has a next step.
    pub ready: Signal<In, Bit>,
    /// The schedule has no more steps.
    pub exhausted: Signal<In, Bit>,
    /// The sweeps of the next step.
    pub next_sweeps: Wire<In, DATA_BITS>,
    /// High from the cycle after `launch` until the datapath can take another.
    pub sweeping: Signal<In, Bit>,
    /// Sends the schedule back to its first step.
    pub rewind: Signal<Out, Bit>,
    /// Makes the next step the current one.
    pub take: Signal<Out, Bit>,
    /// A pulse for each sweep to make.
    pub launch: Signal<Out, Bit>,
    /// High from the cycle after `start` or `resume` until the end or a pause.
    pub running: Signal<Out, Bit>,
    idle: Signal<Local, Bit>,
    must_pause: Signal<Local, Bit>,
    may_go_on: Signal<Local, Bit>,
    in_step: Countdown,
    until_pause: Countdown,
    pauses: Flag,
    started: Flag,
    late_take: Vec<Flag>,
    late_launch: Vec<Flag>,
}

impl SweepCounter {
    /// If `registered`, `take` and `launch` come straight from flip-flops, and so a cycle later.
    pub fn new(registered: bool) -> Self {
        let stage = || registered.then(Flag::default).into_iter().collect();
        Self::from(SweepCounterFields {
            in_step: Countdown::new(DATA_BITS).named("sweep_countdown"),
            until_pause: Countdown::new(DATA_BITS).named("sweep_countdown"),
            late_take: stage(),
            late_launch: stage(),
        })
    }
}

impl Logic for SweepCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, started);
        clock!(self, clock, in_step, until_pause, pauses);
        self.idle.next = !self.sweeping.val();
        for i in 0..self.late_take.len() {
            self.idle.next = self.idle.val() && !self.late_take[i].q.val() && !self.late_launch[i].q.val();
        }
        self.pauses.d.next = self.pause_after.val().any();
        self.must_pause.next = self.pauses.q.val() && self.until_pause.empty.val();
        self.may_go_on.next = self.started.q.val() && self.idle.val() && !self.must_pause.val();
        self.launch.next = self.may_go_on.val() && !self.in_step.empty.val();
        self.take.next = self.may_go_on.val() && self.in_step.empty.val() && self.ready.val();
        for i in 0..self.late_take.len() {
            self.late_take[i].clock.next = self.clock.val();
            self.late_take[i].d.next = self.take.val() && !self.clear.val();
            self.take.next = self.late_take[i].q.val();
            self.late_launch[i].clock.next = self.clock.val();
            self.late_launch[i].d.next = self.launch.val() && !self.clear.val();
            self.launch.next = self.late_launch[i].q.val();
        }
        self.rewind.next = self.clear.val() || self.start.val();

        self.in_step.clear.next = self.rewind.val();
        self.in_step.load.next = self.take.val();
        self.in_step.value.next = self.next_sweeps.val();
        self.in_step.step.next = self.launch.val();
        self.until_pause.clear.next = self.clear.val();
        self.until_pause.load.next = self.start.val() || self.resume.val();
        self.until_pause.value.next = self.pause_after.val();
        self.until_pause.step.next = self.launch.val();

        if self.clear.val() {
            self.started.d.next = false;
        } else if self.start.val() || self.resume.val() {
            self.started.d.next = true;
        } else if self.stop.val()
            || (self.idle.val()
                && (self.must_pause.val() || (self.in_step.empty.val() && self.exhausted.val())))
        {
            self.started.d.next = false;
        }
        self.running.next = self.started.q.val();
    }
}
