//! Multiplies the magnitude of a gap by the inverse temperature.

use lehr_model::sigmoid::{SHIFT_BITS, Sigmoid as Curve};
use lehr_netlist::prelude::*;

/// The low bits of the shift, which come second.
const FINE_BITS: usize = 3;

/// argument = (magnitude * mantissa) >> shift, for gaps too wide to take in one step. Each half of the
/// magnitude has its own multiplier, and the shift takes two steps.
#[circuit]
pub struct BetaMultiplier {
    pub clock: Signal<In, Clock>,
    /// The absolute value of a gap.
    pub magnitude: Wire<In, gap_bits>,
    /// 1 / T, as a mantissa above a right shift.
    pub beta: Wire<In>,
    /// Follows `magnitude` by four cycles while `beta` is steady. The top bit marks an overflow.
    pub argument: Wire<Out, { argument_bits + 1 }>,
    shift_bits: Constant,
    low_bits: Constant<low_bits>,
    argument_bits: Constant<argument_bits>,
    near_bits: Constant<near_bits>,
    coarse_mask: Constant,
    mantissa: Register<argument_bits>,
    shift: Register,
    low: Wire<Local, low_bits>,
    high: Wire<Local, { gap_bits - low_bits }>,
    low_product: Register<{ low_bits + argument_bits }>,
    high_product: Register<{ gap_bits - low_bits + argument_bits }>,
    product: Register<{ gap_bits + argument_bits }>,
    coarse: Register<{ gap_bits + argument_bits }>,
    near: Wire<Local, near_bits>,
    fine: Register<near_bits>,
    high_bits_set: Flag,
    overflow: Signal<Local, Bit>,
    fraction: Wire<Local, argument_bits>,
}

impl BetaMultiplier {
    pub const LATENCY: usize = 4;

    pub fn new(curve: &Curve, gap_bits: usize) -> Self {
        let argument_bits = curve.argument_bits() as usize;
        let low_bits = gap_bits / 2;
        let near_bits = argument_bits + (1 << FINE_BITS) - 1;
        Self::from(BetaMultiplierFields {
            gap_bits,
            argument_bits,
            low_bits,
            near_bits,
            beta: Wire::new(curve.beta_bits() as usize),
            shift_bits: Constant::count(SHIFT_BITS as usize),
            coarse_mask: Constant::new((1 << SHIFT_BITS) - (1 << FINE_BITS), SHIFT_BITS as usize),
            shift: Register::new(SHIFT_BITS as usize),
        })
    }
}

impl Logic for BetaMultiplier {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, mantissa, shift, low_product, high_product, product, coarse, fine, high_bits_set);
        self.mantissa.d.next = bits(self.beta.val() >> self.shift_bits.val(), self.mantissa.d.width());
        self.shift.d.next = bits(self.beta.val(), self.shift.d.width());
        self.low.next = bits(self.magnitude.val(), self.low.width());
        self.high.next = bits(self.magnitude.val() >> self.low_bits.val(), self.high.width());
        self.low_product.d.next = bits(self.mantissa.q.val(), self.low_product.d.width()) * self.low.val();
        self.high_product.d.next = bits(self.mantissa.q.val(), self.high_product.d.width()) * self.high.val();
        self.product.d.next = bits(self.low_product.q.val(), self.product.d.width())
            + (bits(self.high_product.q.val(), self.product.d.width()) << self.low_bits.val());

        self.coarse.d.next = self.product.q.val() >> (self.shift.q.val() & self.coarse_mask.val());
        self.near.next = bits(self.coarse.q.val(), self.near.width());
        self.fine.d.next = self.near.val() >> bits(self.shift.q.val(), FINE_BITS);
        self.high_bits_set.d.next = (self.coarse.q.val() >> self.near_bits.val()).any();
        self.overflow.next =
            self.high_bits_set.q.val() || (self.fine.q.val() >> self.argument_bits.val()).any();
        self.fraction.next = bits(self.fine.q.val(), self.fraction.width());
        self.argument.next = bits(self.fraction.val(), self.argument.width())
            | (bits(self.overflow.val(), self.argument.width()) << self.argument_bits.val());
    }
}
