//! Widens a signed number.

use lehr_model::low_bits;
use lehr_netlist::prelude::*;

/// Repeats the top bit of a number in two's complement. It has no registers.
#[circuit(inline)]
pub struct SignExtender {
    pub narrow: Wire<In, narrow_bits>,
    pub wide: Wire<Out, wide_bits>,
    sign_at: Constant<{ narrow_bits - 1 }>,
    upper_bits: Constant,
}

impl SignExtender {
    pub fn new(narrow_bits: usize, wide_bits: usize) -> Self {
        let upper = low_bits(wide_bits as u32) & !low_bits(narrow_bits as u32);
        Self::from(SignExtenderFields { narrow_bits, wide_bits, upper_bits: Constant::new(upper, wide_bits) })
    }
}

impl Logic for SignExtender {
    #[hdl_gen]
    fn update(&mut self) {
        self.wide.next = bits(self.narrow.val(), self.wide.width())
            | (self.upper_bits.val() * self.narrow.val().get_bit(self.sign_at.val()));
    }
}
