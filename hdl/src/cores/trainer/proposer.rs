//! A new value for the weight or threshold on offer.

use super::{RandomIndex, signed};
use lehr_learning::dice::WORD_BITS;
use lehr_learning::shape::Shape;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Draws another value than `stored` from the allowed range, or any while `scatter` is high.
`gains` and `loses` say whether the net would have one more or one fewer weight that is not zero.";

/// The outputs follow `stored` by three cycles, and `at_weight`, `scatter` and `word` by four.
#[derive(LogicBlock)]
pub struct Proposer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub scatter: Signal<In, Bit>,
    pub at_weight: Signal<In, Bit>,
    pub word: Wire<In>,
    pub stored: Wire<In>,
    pub old: Wire<Out>,
    pub fresh: Wire<Out>,
    pub change: Wire<Out>,
    pub minus_change: Wire<Out>,
    pub gains: Signal<Out, Bit>,
    pub loses: Signal<Out, Bit>,
    lowest_weight: Constant,
    weight_count: Constant,
    lowest_threshold: Constant,
    threshold_count: Constant,
    count: Wire<Local>,
    draw: RandomIndex,
    lowest: Register,
    choices: Register,
    skips: Flag,
    was: Register,
    becomes: Register,
    rise: Register,
    fall: Register,
}

impl Proposer {
    pub fn new(shape: &Shape) -> Self {
        let (layout, width) = (shape.layout, shape.value_bits());
        Self {
            header: Header::new("proposer", SUMMARY),
            clock: Signal::default(),
            scatter: Signal::default(),
            at_weight: Signal::default(),
            word: Wire::new(WORD_BITS),
            stored: Wire::new(width),
            old: Wire::new(width),
            fresh: Wire::new(width),
            change: Wire::new(width),
            minus_change: Wire::new(width),
            gains: Signal::default(),
            loses: Signal::default(),
            lowest_weight: Constant::new(signed(layout.weights.low, width), width),
            weight_count: Constant::new(layout.weights.count().into(), width),
            lowest_threshold: Constant::new(signed(layout.thresholds.low, width), width),
            threshold_count: Constant::new(layout.thresholds.count().into(), width),
            count: Wire::new(width),
            draw: RandomIndex::new(WORD_BITS, width),
            lowest: Register::new(width),
            choices: Register::new(width),
            skips: Flag::default(),
            was: Register::new(width),
            becomes: Register::new(width),
            rise: Register::new(width),
            fall: Register::new(width),
        }
    }
}

impl Logic for Proposer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, draw, lowest, choices, skips, was, becomes, rise, fall);
        if self.at_weight.val() {
            self.lowest.d.next = self.lowest_weight.val();
            self.count.next = self.weight_count.val();
        } else {
            self.lowest.d.next = self.lowest_threshold.val();
            self.count.next = self.threshold_count.val();
        }
        self.skips.d.next = !self.scatter.val() && (self.count.val() != 1);
        self.choices.d.next = self.count.val() - bits(!self.scatter.val(), self.count.width());
        self.was.d.next = self.stored.val();

        self.draw.word.next = self.word.val();
        self.draw.choices.next = self.choices.q.val();
        self.draw.avoid.next = self.was.q.val() - self.lowest.q.val();
        self.draw.skips.next = self.skips.q.val();
        self.becomes.d.next = self.lowest.q.val() + self.draw.pick.val();
        self.rise.d.next = self.lowest.q.val() + self.draw.pick.val() - self.was.q.val();
        self.fall.d.next = self.was.q.val() - self.lowest.q.val() - self.draw.pick.val();

        self.old.next = self.was.q.val();
        self.fresh.next = self.becomes.q.val();
        self.change.next = self.rise.q.val();
        self.minus_change.next = self.fall.q.val();
        self.gains.next = self.at_weight.val() && (self.was.q.val() == 0) && self.becomes.q.val().any();
        self.loses.next = self.at_weight.val() && self.was.q.val().any() && (self.becomes.q.val() == 0);
    }
}
