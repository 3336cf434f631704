//! The weight from the current hidden unit to the output.

use super::TrialRing;
use lehr_learning::shape::Shape;
use lehr_netlist::prelude::*;

/// Tracks the current hidden unit's output weight or, in the last row, the output threshold. If the unit is on
/// after a move, the output's sum rises by `stay` or `flip`. If it is off, the sum falls by as much. Latency 1.
#[circuit]
pub struct OutputWeight {
    pub clock: Signal<In, Clock>,
    /// Starts from a net of zeros.
    pub clear: Signal<In, Bit>,
    /// A value is being changed.
    pub apply: Signal<In, Bit>,
    /// This is the first change of its move.
    pub first_change: Signal<In, Bit>,
    /// The move is accepted.
    pub keep: Signal<In, Bit>,
    /// Goes on to the next row.
    pub next_row: Signal<In, Bit>,
    /// The value that changes is this one.
    pub chosen: Signal<In, Bit>,
    /// The new value minus the old.
    pub change: Wire<In, width>,
    /// The new weight minus the old, for a unit that keeps its state.
    pub stay: Wire<Out, width>,
    /// The new weight plus the old, for a unit that flips.
    pub flip: Wire<Out, width>,
    weight: TrialRing,
}

impl OutputWeight {
    pub fn new(shape: &Shape) -> Self {
        let width = shape.value_bits();
        Self::from(OutputWeightFields {
            width,
            weight: TrialRing::new(shape.layout.hidden + 1, width, false),
        })
    }
}

impl Logic for OutputWeight {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, weight);
        self.weight.clear.next = self.clear.val();
        self.weight.apply.next = self.apply.val();
        self.weight.first_change.next = self.first_change.val();
        self.weight.keep.next = self.keep.val();
        self.weight.next_row.next = self.next_row.val();
        self.weight.change.next = 0.into();
        if self.chosen.val() {
            self.weight.change.next = self.change.val();
        }
        self.stay.next = self.weight.trial.val() - self.weight.kept.val();
        self.flip.next = self.weight.trial.val() + self.weight.kept.val();
    }
}
