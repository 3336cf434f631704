//! Counts sweeps.

use crate::control::DATA_BITS;
use crate::parts::Countdown;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Takes each step of the schedule in turn, and launches its sweeps one after another.";

/// `running` rises one cycle after `start` or `resume`.
#[derive(LogicBlock)]
pub struct SweepCounter {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub resume: Signal<In, Bit>,
    pub ready: Signal<In, Bit>,
    pub exhausted: Signal<In, Bit>,
    pub next_sweeps: Wire<In>,
    pub sweeping: Signal<In, Bit>,
    pub stopped: Signal<In, Bit>,
    pub rewind: Signal<Out, Bit>,
    pub take: Signal<Out, Bit>,
    pub launch: Signal<Out, Bit>,
    pub running: Signal<Out, Bit>,
    idle: Signal<Local, Bit>,
    sweeps: Countdown,
    started: Flag,
}

impl Default for SweepCounter {
    fn default() -> Self {
        Self {
            header: Header::new("sweep_counter", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            start: Signal::default(),
            resume: Signal::default(),
            ready: Signal::default(),
            exhausted: Signal::default(),
            next_sweeps: Wire::new(DATA_BITS),
            sweeping: Signal::default(),
            stopped: Signal::default(),
            rewind: Signal::default(),
            take: Signal::default(),
            launch: Signal::default(),
            running: Signal::default(),
            idle: Signal::default(),
            sweeps: Countdown::new(DATA_BITS),
            started: Flag::default(),
        }
    }
}

impl Logic for SweepCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, started);
        clock!(self, clock, sweeps);
        self.idle.next = self.started.q.val() && !self.sweeping.val();
        self.launch.next = self.idle.val() && !self.sweeps.empty.val();
        self.take.next = self.idle.val() && self.sweeps.empty.val() && self.ready.val();
        self.rewind.next = self.clear.val() || self.start.val();
        self.sweeps.clear.next = self.rewind.val();
        self.sweeps.load.next = self.take.val();
        self.sweeps.value.next = self.next_sweeps.val();
        self.sweeps.step.next = self.launch.val();
        if self.clear.val() {
            self.started.d.next = false;
        } else if self.start.val() || self.resume.val() {
            self.started.d.next = true;
        } else if self.stopped.val() || (self.idle.val() && self.sweeps.empty.val() && self.exhausted.val()) {
            self.started.d.next = false;
        }
        self.running.next = self.started.q.val();
    }
}
