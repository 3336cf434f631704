//! The weight from the hidden unit on trial to the output.

use super::TrialRing;
use lehr_learning::shape::Shape;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Follows the output weight of the current row, or in the last row the output threshold.
A hidden unit that is on after a move raises the output's sum by `stay` if it was on before, and
else by `flip`. One that is off lowers it by as much.";

/// `stay` and `flip` follow `apply` by one cycle.
#[derive(LogicBlock)]
pub struct OutputWeight {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub apply: Signal<In, Bit>,
    pub afresh: Signal<In, Bit>,
    pub keep: Signal<In, Bit>,
    pub turn: Signal<In, Bit>,
    /// The change is to this weight.
    pub chosen: Signal<In, Bit>,
    pub change: Wire<In>,
    pub stay: Wire<Out>,
    pub flip: Wire<Out>,
    weight: TrialRing,
}

impl OutputWeight {
    pub fn new(shape: &Shape) -> Self {
        let width = shape.value_bits();
        Self {
            header: Header::new("output_weight", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            apply: Signal::default(),
            afresh: Signal::default(),
            keep: Signal::default(),
            turn: Signal::default(),
            chosen: Signal::default(),
            change: Wire::new(width),
            stay: Wire::new(width),
            flip: Wire::new(width),
            weight: TrialRing::new(shape.layout.hidden + 1, width, false),
        }
    }
}

impl Logic for OutputWeight {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, weight);
        self.weight.clear.next = self.clear.val();
        self.weight.apply.next = self.apply.val();
        self.weight.afresh.next = self.afresh.val();
        self.weight.keep.next = self.keep.val();
        self.weight.turn.next = self.turn.val();
        self.weight.change.next = self.change.val() * self.chosen.val();
        self.stay.next = self.weight.trial.val() - self.weight.kept.val();
        self.flip.next = self.weight.trial.val() + self.weight.kept.val();
    }
}
