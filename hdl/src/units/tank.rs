//! The Hopfield-Tank unit.

use lehr_netlist::prelude::*;

/// A Hopfield-Tank unit: its level is the sigmoid of its gap.
#[circuit(name = "hopfield_tank_unit")]
pub struct TankUnit {
    pub clock: Signal<In, Clock>,
    /// The gap is zero or more.
    pub positive: Signal<In, Bit>,
    /// The chance of going against the sign of the gap, as a fraction of the range of `word`.
    pub threshold: Wire<In, prob_bits>,
    /// A random word. It dithers the last bit, or a hot start would hold every unit at one half.
    pub word: Wire<In, prob_bits>,
    /// The new level, one cycle after the inputs.
    pub level: Wire<Out, level_bits>,
    half: Constant<{ 1u64 << (prob_bits - 1) }, prob_bits>,
    fully_on: Constant<{ 1u64 << prob_bits }, level_bits>,
    against: Wire<Local, level_bits>,
    held: Register<level_bits>,
}

impl TankUnit {
    pub fn new(prob_bits: usize) -> Self {
        let level_bits = prob_bits + 1;
        Self::from(TankUnitFields { prob_bits, level_bits })
    }
}

impl Logic for TankUnit {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.against.next = bits(self.threshold.val(), self.level.width())
            ^ bits(self.word.val() < self.half.val(), self.level.width());
        if self.positive.val() {
            self.held.d.next = self.fully_on.val() - self.against.val();
        } else {
            self.held.d.next = self.against.val();
        }
        self.level.next = self.held.q.val();
    }
}
