//! From two's complement to sign and magnitude.

use lehr_netlist::prelude::*;

/// The outputs follow `gap` by one cycle.
#[derive(LogicBlock)]
pub struct SignMagnitude {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub gap: Wire<In>,
    pub positive: Signal<Out, Bit>,
    pub magnitude: Wire<Out>,
    sign_at: Constant,
    low: Wire<Local>,
    not_negative: Flag,
    size: Register,
}

impl SignMagnitude {
    pub fn new(magnitude_bits: usize) -> Self {
        Self {
            header: Header::new("sign_magnitude", "Splits a gap into its sign and its size. Latency 1."),
            clock: Signal::default(),
            gap: Wire::new(magnitude_bits + 1),
            positive: Signal::default(),
            magnitude: Wire::new(magnitude_bits),
            sign_at: Constant::count(magnitude_bits),
            low: Wire::new(magnitude_bits),
            not_negative: Flag::default(),
            size: Register::new(magnitude_bits),
        }
    }
}

impl Logic for SignMagnitude {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, not_negative, size);
        self.low.next = bits(self.gap.val(), self.low.width());
        self.not_negative.d.next = !self.gap.val().get_bit(self.sign_at.val());
        if self.gap.val().get_bit(self.sign_at.val()) {
            self.size.d.next = !self.low.val() + 1;
        } else {
            self.size.d.next = self.low.val();
        }
        self.positive.next = self.not_negative.q.val();
        self.magnitude.next = self.size.q.val();
    }
}
