//! The Hopfield unit.

use lehr_netlist::prelude::*;

const SUMMARY: &str = "A Hopfield unit: on unless its gap is negative.
At infinite temperature, which makes the random start, it is a fair coin. Latency 1.";

/// `level` follows the inputs by one cycle.
#[derive(LogicBlock)]
pub struct HopfieldUnit {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// In two's complement.
    pub gap: Wire<In>,
    pub beta: Wire<In>,
    pub word: Wire<In>,
    pub level: Signal<Out, Bit>,
    most_negative: Constant,
    half: Constant,
    against: Signal<Local, Bit>,
    on: Flag,
}

impl HopfieldUnit {
    pub fn new(prob_bits: usize, gap_bits: usize, beta_bits: usize) -> Self {
        Self {
            header: Header::new("hopfield_unit", SUMMARY),
            clock: Signal::default(),
            gap: Wire::new(gap_bits),
            beta: Wire::new(beta_bits),
            word: Wire::new(prob_bits),
            level: Signal::default(),
            most_negative: Constant::new(1 << (gap_bits - 1), gap_bits),
            half: Constant::new(1 << (prob_bits - 1), prob_bits),
            against: Signal::default(),
            on: Flag::default(),
        }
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
