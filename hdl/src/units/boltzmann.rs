//! The Boltzmann unit.

use lehr_netlist::prelude::*;

/// A Boltzmann unit: follows the sign of its gap unless the random word is below the threshold.
#[circuit(new(prob_bits))]
pub struct BoltzmannUnit {
    pub clock: Signal<In, Clock>,
    /// The gap is zero or more.
    pub positive: Signal<In, Bit>,
    /// The chance of going against the sign of the gap, as a fraction of the range of `word`.
    pub threshold: Wire<In, prob_bits>,
    /// A uniform random word.
    pub word: Wire<In, prob_bits>,
    /// The new state, one cycle after the inputs.
    pub level: Signal<Out, Bit>,
    on: Flag,
}

impl Logic for BoltzmannUnit {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, on);
        self.on.d.next = self.positive.val() ^ (self.word.val() < self.threshold.val());
        self.level.next = self.on.q.val();
    }
}
