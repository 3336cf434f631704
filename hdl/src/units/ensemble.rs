//! The ensemble unit.

use lehr_netlist::prelude::*;

/// An ensemble unit: counts how many of its constituents are on.
#[circuit(new(prob_bits, level_bits))]
pub struct EnsembleUnit {
    pub clock: Signal<In, Clock>,
    /// High for one cycle for each constituent, without a break.
    pub draw: Signal<In, Bit>,
    /// The gap is zero or more.
    pub positive: Signal<In, Bit>,
    /// The chance of going against the sign of the gap, as a fraction of the range of `word`.
    pub threshold: Wire<In, prob_bits>,
    /// A uniform random word.
    pub word: Wire<In, prob_bits>,
    /// The count, in the first cycle after the last `draw`.
    pub level: Wire<Out, level_bits>,
    on: Signal<Local, Bit>,
    count: Register<level_bits>,
}

impl Logic for EnsembleUnit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count);
        self.on.next = self.positive.val() ^ (self.word.val() < self.threshold.val());
        if !self.draw.val() {
            self.count.d.next = 0.into();
        } else if self.on.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        self.level.next = self.count.q.val();
    }
}
