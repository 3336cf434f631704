//! Counts the draws and colours of a sweep.

use super::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Makes one sweep after `launch`. Each colour waits for the gaps to settle, draws, and commits in the cycle
/// after its last draw, which is already the next colour's first.
#[circuit]
pub struct SweepSequencer {
    pub clock: Signal<In, Clock>,
    /// Abandons the sweep.
    pub clear: Signal<In, Bit>,
    /// A sweep begins in the next cycle.
    pub launch: Signal<In, Bit>,
    /// High during a sweep, except in its last cycle, so that the next can follow at once.
    pub sweeping: Signal<Out, Bit>,
    /// The units of `colour` take a random word.
    pub draw: Signal<Out, Bit>,
    /// The colour that is being probed.
    pub colour: Wire<Out, colour_bits>,
    /// The units of `commit_colour` take their new levels.
    pub commit: Signal<Out, Bit>,
    /// `colour`, one cycle later.
    pub commit_colour: Wire<Out, colour_bits>,
    settle_ticks: Constant,
    last_tick: Constant,
    last_colour: Constant,
    colour_ends: Signal<Local, Bit>,
    in_sweep: Flag,
    /// The cycle within a colour, from 1.
    tick: Register<tick_bits>,
    turn: Register<colour_bits>,
    committing: Flag,
    last_turn: Register<colour_bits>,
}

impl SweepSequencer {
    pub fn new(shape: &Shape) -> Self {
        let last_tick = (shape.settle_cycles() + shape.draws) as u64;
        let tick_bits = bits_for(last_tick);
        let colour_bits = shape.colour_bits();
        Self::from(SweepSequencerFields {
            colour_bits,
            tick_bits,
            settle_ticks: Constant::new(shape.settle_cycles() as u64, tick_bits),
            last_tick: Constant::new(last_tick, tick_bits),
            last_colour: Constant::new(shape.colours as u64 - 1, colour_bits),
        })
    }
}

impl Logic for SweepSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_sweep, tick, turn);
        clock!(self, clock, committing, last_turn);
        self.colour_ends.next = self.in_sweep.q.val() && (self.tick.q.val() == self.last_tick.val());
        self.sweeping.next = self.in_sweep.q.val()
            && !(self.colour_ends.val() && (self.turn.q.val() == self.last_colour.val()));
        if self.clear.val() || !self.sweeping.val() {
            self.in_sweep.d.next = self.launch.val() && !self.clear.val();
            self.turn.d.next = 0.into();
            self.tick.d.next = 1.into();
        } else if self.colour_ends.val() {
            self.turn.d.next = self.turn.q.val() + 1;
            self.tick.d.next = 1.into();
        } else {
            self.tick.d.next = self.tick.q.val() + 1;
        }
        self.committing.d.next = self.colour_ends.val() && !self.clear.val();
        self.last_turn.d.next = self.turn.q.val();

        self.draw.next = self.in_sweep.q.val() && (self.tick.q.val() > self.settle_ticks.val());
        self.colour.next = self.turn.q.val();
        self.commit.next = self.committing.q.val();
        self.commit_colour.next = self.last_turn.q.val();
    }
}
