//! Proposes a new value for a weight or a threshold.

use super::{RandomIndex, signed};
use lehr_learning::shape::Shape;
use lehr_learning::streams::WORD_BITS;
use lehr_netlist::prelude::*;

/// Draws a random new value from the allowed range, which differs from the stored one.
///
/// The outputs follow `stored` by three cycles, and `at_weight`, `random_start` and `word` by four.
#[circuit]
pub struct Proposer {
    pub clock: Signal<In, Clock>,
    /// This is the random start, in which the value may stay the same.
    pub random_start: Signal<In, Bit>,
    /// The value is a weight, not a threshold.
    pub at_weight: Signal<In, Bit>,
    /// Random bits.
    pub word: Wire<In, WORD_BITS>,
    /// The value from the weight RAM.
    pub stored: Wire<In, width>,
    /// The value before the change.
    pub old: Wire<Out, width>,
    /// The value after the change.
    pub proposed: Wire<Out, width>,
    /// The new value minus the old.
    pub change: Wire<Out, width>,
    /// The old value minus the new.
    pub minus_change: Wire<Out, width>,
    /// A zero weight becomes non-zero.
    pub adds_weight: Signal<Out, Bit>,
    /// A non-zero weight becomes zero.
    pub drops_weight: Signal<Out, Bit>,
    lowest_weight: Constant,
    weight_count: Constant,
    lowest_threshold: Constant,
    threshold_count: Constant,
    count: Wire<Local, width>,
    draw: RandomIndex<WORD_BITS, width>,
    lowest: Register<width>,
    choices: Register<width>,
    skips: Flag,
    old_value: Register<width>,
    new_value: Register<width>,
    rise: Register<width>,
    fall: Register<width>,
}

impl Proposer {
    pub fn new(shape: &Shape) -> Self {
        let layout = shape.layout;
        let width = shape.value_bits();
        Self::from(ProposerFields {
            width,
            lowest_weight: Constant::new(signed(layout.weights.low, width), width),
            weight_count: Constant::new(layout.weights.count().into(), width),
            lowest_threshold: Constant::new(signed(layout.thresholds.low, width), width),
            threshold_count: Constant::new(layout.thresholds.count().into(), width),
        })
    }
}

impl Logic for Proposer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, draw, lowest, choices, skips, old_value, new_value, rise, fall);
        if self.at_weight.val() {
            self.lowest.d.next = self.lowest_weight.val();
            self.count.next = self.weight_count.val();
        } else {
            self.lowest.d.next = self.lowest_threshold.val();
            self.count.next = self.threshold_count.val();
        }
        self.skips.d.next = !self.random_start.val() && (self.count.val() != 1);
        self.choices.d.next = self.count.val() - bits(!self.random_start.val(), self.count.width());
        self.old_value.d.next = self.stored.val();

        self.draw.word.next = self.word.val();
        self.draw.choices.next = self.choices.q.val();
        self.draw.avoid.next = self.old_value.q.val() - self.lowest.q.val();
        self.draw.skips.next = self.skips.q.val();
        self.new_value.d.next = self.lowest.q.val() + self.draw.pick.val();
        self.rise.d.next = self.lowest.q.val() + self.draw.pick.val() - self.old_value.q.val();
        self.fall.d.next = self.old_value.q.val() - self.lowest.q.val() - self.draw.pick.val();

        self.old.next = self.old_value.q.val();
        self.proposed.next = self.new_value.q.val();
        self.change.next = self.rise.q.val();
        self.minus_change.next = self.fall.q.val();
        self.adds_weight.next =
            self.at_weight.val() && (self.old_value.q.val() == 0) && self.new_value.q.val().any();
        self.drops_weight.next =
            self.at_weight.val() && self.old_value.q.val().any() && (self.new_value.q.val() == 0);
    }
}
