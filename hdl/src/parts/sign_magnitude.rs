//! From two's complement to sign and magnitude.

use lehr_netlist::prelude::*;

/// Splits a gap into its sign and its magnitude.
#[circuit(inline, new(magnitude_bits))]
pub struct SignMagnitude {
    pub clock: Signal<In, Clock>,
    /// The gap, in two's complement.
    pub gap: Wire<In, { magnitude_bits + 1 }>,
    /// The gap was zero or more, one cycle ago.
    pub positive: Signal<Out, Bit>,
    /// The absolute value of the gap, one cycle later.
    pub magnitude: Wire<Out, magnitude_bits>,
    sign_at: Constant<magnitude_bits>,
    negative: Signal<Local, Bit>,
    low: Wire<Local, magnitude_bits>,
    not_negative: Flag,
    held: Register<magnitude_bits>,
}

impl Logic for SignMagnitude {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, not_negative, held);
        self.negative.next = self.gap.val().get_bit(self.sign_at.val());
        self.not_negative.d.next = !self.negative.val();
        // Inverting before the adder takes fewer LUTs than choosing after it.
        self.low.next = bits(self.gap.val(), self.low.width());
        if self.negative.val() {
            self.low.next = !self.low.val();
        }
        self.held.d.next = self.low.val() + bits(self.negative.val(), self.low.width());
        self.positive.next = self.not_negative.q.val();
        self.magnitude.next = self.held.q.val();
    }
}
