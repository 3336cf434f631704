//! Gives each replica of a bank its turn at the pipeline from gap to level.

use super::{BurstCounter, DRAW_BITS, TURN_BITS, token};
use crate::parts::Countdown;
use lehr_netlist::prelude::*;

/// Sends a token down the pipeline for each turn of a row.
#[circuit]
pub struct ReplicaScheduler {
    pub clock: Signal<In, Clock>,
    /// Abandons the run.
    pub halt: Signal<In, Bit>,
    /// A row's sums are whole, so its turns begin.
    pub capture: Signal<In, Bit>,
    /// The row is the last of its colour.
    pub draining: Signal<In, Bit>,
    /// The cycles of a turn, less one.
    pub last_tick: Wire<In, DRAW_BITS>,
    /// The turns of a row, less one.
    pub last_turn: Wire<In, TURN_BITS>,
    /// Bit 0 starts a turn, first with `capture`. Bit 1 marks a row's last, and bit 2 a colour's.
    pub token: Wire<Out, token::BITS>,
    /// High from the cycle after `capture` to the end of the last turn.
    pub probing: Signal<Out, Bit>,
    closes_at: Constant<token::CLOSES_AT>,
    settles_at: Constant<token::SETTLES_AT>,
    ticks: BurstCounter,
    turns: Countdown<TURN_BITS>,
    begins: Signal<Local, Bit>,
    closes: Signal<Local, Bit>,
}

impl Default for ReplicaScheduler {
    fn default() -> Self {
        Self::from(ReplicaSchedulerFields { ticks: BurstCounter::new(2, DRAW_BITS, false) })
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
