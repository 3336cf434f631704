//! The Hopfield unit.

use lehr_netlist::prelude::*;

/// A Hopfield unit: on unless its gap is negative.
#[circuit]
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
    most_negative: Constant,
    half: Constant,
    against: Signal<Local, Bit>,
    on: Flag,
}

impl HopfieldUnit {
    pub fn new(prob_bits: usize, gap_bits: usize, beta_bits: usize) -> Self {
        Self::from(HopfieldUnitFields {
            gap_bits,
            beta_bits,
            prob_bits,
            most_negative: Constant::new(1 << (gap_bits - 1), gap_bits),
            half: Constant::new(1 << (prob_bits - 1), prob_bits),
        })
    }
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
