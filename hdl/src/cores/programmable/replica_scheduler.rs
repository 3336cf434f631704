//! Gives each replica of a bank its turn at the probe pipeline.

use super::{BurstCounter, DRAW_BITS, TURN_BITS, token};
use crate::parts::Countdown;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "After `capture`, sends a token down the pipeline for each turn, one every `last_tick` + 1 cycles.";

/// The first `token` comes with `capture`. `probing` rises in the next cycle.
#[derive(LogicBlock)]
pub struct ReplicaScheduler {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub halt: Signal<In, Bit>,
    pub capture: Signal<In, Bit>,
    pub draining: Signal<In, Bit>,
    pub last_tick: Wire<In>,
    pub last_turn: Wire<In>,
    pub token: Wire<Out>,
    pub probing: Signal<Out, Bit>,
    closes_at: Constant,
    settles_at: Constant,
    ticks: BurstCounter,
    turns: Countdown,
    begins: Signal<Local, Bit>,
    closes: Signal<Local, Bit>,
}

impl Default for ReplicaScheduler {
    fn default() -> Self {
        Self {
            header: Header::new("replica_scheduler", SUMMARY),
            clock: Signal::default(),
            halt: Signal::default(),
            capture: Signal::default(),
            draining: Signal::default(),
            last_tick: Wire::new(DRAW_BITS),
            last_turn: Wire::new(TURN_BITS),
            token: Wire::new(token::BITS),
            probing: Signal::default(),
            closes_at: Constant::count(token::CLOSES_AT),
            settles_at: Constant::count(token::SETTLES_AT),
            ticks: BurstCounter::new(2, DRAW_BITS, false),
            turns: Countdown::new(TURN_BITS),
            begins: Signal::default(),
            closes: Signal::default(),
        }
    }
}

impl Logic for ReplicaScheduler {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, ticks, turns);
        self.begins.next = self.capture.val() || (self.ticks.passed.val() == 1);
        self.closes.next = self.begins.val() && self.turns.empty.val();
        self.token.next = bits(self.begins.val(), self.token.width())
            | (bits(self.closes.val(), self.token.width()) << self.closes_at.val())
            | (bits(self.closes.val() && self.draining.val(), self.token.width()) << self.settles_at.val());
        self.ticks.clear.next = self.halt.val();
        self.ticks.token.next = bits(self.token.val(), self.ticks.token.width());
        self.ticks.last.next = self.last_tick.val();
        self.probing.next = self.ticks.active.val();
        self.turns.clear.next = false;
        self.turns.load.next = !(self.probing.val() || self.capture.val());
        self.turns.value.next = self.last_turn.val();
        self.turns.step.next = self.begins.val();
    }
}
