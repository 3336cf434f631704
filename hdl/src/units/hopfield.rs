//! The Hopfield unit.

use lehr_netlist::prelude::*;

/// A Hopfield unit: on unless its gap is negative.
#[circuit(new(prob_bits, gap_bits, beta_bits))]
pub struct HopfieldUnit {
    pub clock: Signal<In, Clock>,
    /// The gap, in two's complement.
    pub gap: Wire<In, gap_bits>,
    /// 1 / T. At zero, which makes the random start, the unit is a fair coin.
    pub beta: Wire<In, beta_bits>,
    /// A uniform random word.
    pub word: Wire<In, prob_bits>,
    /// The new state, one cycle after the inputs.
    pub level: Signal<Out, Bit>,
    most_negative: Constant<{ 1u64 << (gap_bits - 1) }, gap_bits>,
    half: Constant<{ 1u64 << (prob_bits - 1) }, prob_bits>,
    against: Signal<Local, Bit>,
    on: Flag,
}

impl Logic for HopfieldUnit {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, on);
        self.against.next = (self.word.val() < self.half.val()) && (self.beta.val() == 0);
        self.on.d.next = (self.gap.val() < self.most_negative.val()) ^ self.against.val();
        self.level.next = self.on.q.val();
    }
}
