//! Counts sweeps.

use crate::control::DATA_BITS;
use crate::parts::Countdown;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Goes through the schedule, and pulses `go` for each sweep once the last has ended.";

/// `go` comes one cycle after `sweeping` falls, unless the step changes. `sweeping` must rise in the next.
#[derive(LogicBlock)]
pub struct SweepCounter {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub halt: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub resume: Signal<In, Bit>,
    pub pause_after: Wire<In>,
    pub ready: Signal<In, Bit>,
    pub exhausted: Signal<In, Bit>,
    pub next_sweeps: Wire<In>,
    pub sweeping: Signal<In, Bit>,
    pub rewind: Signal<Out, Bit>,
    pub take: Signal<Out, Bit>,
    pub running: Signal<Out, Bit>,
    pub go: Signal<Out, Bit>,
    free: Signal<Local, Bit>,
    must_pause: Signal<Local, Bit>,
    may_go_on: Signal<Local, Bit>,
    in_step: Countdown,
    until_pause: Countdown,
    pauses: Flag,
    started: Flag,
    taking: Flag,
    going: Flag,
}

impl Default for SweepCounter {
    fn default() -> Self {
        Self {
            header: Header::new("sweep_counter", SUMMARY),
            clock: Signal::default(),
            halt: Signal::default(),
            start: Signal::default(),
            resume: Signal::default(),
            pause_after: Wire::new(DATA_BITS),
            ready: Signal::default(),
            exhausted: Signal::default(),
            next_sweeps: Wire::new(DATA_BITS),
            sweeping: Signal::default(),
            rewind: Signal::default(),
            take: Signal::default(),
            running: Signal::default(),
            go: Signal::default(),
            free: Signal::default(),
            must_pause: Signal::default(),
            may_go_on: Signal::default(),
            in_step: Countdown::new(DATA_BITS),
            until_pause: Countdown::new(DATA_BITS),
            pauses: Flag::default(),
            started: Flag::default(),
            taking: Flag::default(),
            going: Flag::default(),
        }
    }
}

impl Logic for SweepCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, started);
        clock!(self, clock, in_step, until_pause, pauses, taking, going);
        self.rewind.next = self.halt.val() || self.start.val();
        self.take.next = self.taking.q.val();
        self.go.next = self.going.q.val();
        self.running.next = self.started.q.val();

        self.free.next = !(self.sweeping.val() || self.go.val() || self.take.val());
        self.must_pause.next = self.pauses.q.val() && self.until_pause.empty.val();
        self.may_go_on.next =
            self.started.q.val() && self.free.val() && !self.must_pause.val() && !self.halt.val();
        self.going.d.next = self.may_go_on.val() && !self.in_step.empty.val();
        self.taking.d.next = self.may_go_on.val() && self.in_step.empty.val() && self.ready.val();

        self.in_step.clear.next = self.rewind.val();
        self.in_step.load.next = self.take.val();
        self.in_step.value.next = self.next_sweeps.val();
        self.in_step.step.next = self.go.val();
        self.until_pause.clear.next = self.halt.val();
        self.until_pause.load.next = self.start.val() || self.resume.val();
        self.until_pause.value.next = self.pause_after.val();
        self.until_pause.step.next = self.go.val();
        self.pauses.d.next = self.pause_after.val().any();

        if self.halt.val() {
            self.started.d.next = false;
        } else if self.start.val() || self.resume.val() {
            self.started.d.next = true;
        } else if self.free.val()
            && (self.must_pause.val() || (self.in_step.empty.val() && self.exhausted.val()))
        {
            self.started.d.next = false;
        }
    }
}
