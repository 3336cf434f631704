//! The first stage of a weighted sum.

use lehr_netlist::prelude::*;

/// Adds two values of -1, 0 or +1, and 2 so that the total is never negative. It takes three 4-input LUTs.
#[circuit]
pub struct PairAdder {
    pub clock: Signal<In, Clock>,
    /// The first value is +1.
    pub a_plus: Signal<In, Bit>,
    /// The first value is -1.
    pub a_minus: Signal<In, Bit>,
    /// The second value is +1.
    pub b_plus: Signal<In, Bit>,
    /// The second value is -1.
    pub b_minus: Signal<In, Bit>,
    /// Bit 0 of the total, one cycle later.
    pub one: Signal<Out, Bit>,
    /// Bit 1 of the total.
    pub two: Signal<Out, Bit>,
    /// Bit 2 of the total.
    pub four: Signal<Out, Bit>,
    is_odd: Flag,
    is_two_or_three: Flag,
    is_four: Flag,
}

impl PairAdder {
    /// What is added to the two values, and half of the largest total.
    pub const OFFSET: u64 = 2;

    /// The bits of the total, the lowest first.
    pub fn total(&self) -> [Tap; 3] {
        [&self.one, &self.two, &self.four].map(Tap::from)
    }
}

impl Logic for PairAdder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, is_odd, is_two_or_three, is_four);
        self.is_odd.d.next =
            (self.a_plus.val() | self.a_minus.val()) ^ (self.b_plus.val() | self.b_minus.val());
        self.is_two_or_three.d.next = !(self.a_plus.val() & self.b_plus.val())
            & (self.b_plus.val() | !self.a_minus.val())
            & (self.a_plus.val() | !self.b_minus.val());
        self.is_four.d.next = self.a_plus.val() & self.b_plus.val();
        self.one.next = self.is_odd.q.val();
        self.two.next = self.is_two_or_three.q.val();
        self.four.next = self.is_four.q.val();
    }
}
