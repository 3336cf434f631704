//! From a float to a mantissa and a shift.

use super::shape::{FLOAT_BITS, Shape};
use crate::units::ReachPipeline;
use lehr_model::shared::SIZE_FRACTION_BITS;
use lehr_netlist::prelude::*;

const FRACTION_BITS: usize = ReachPipeline::SIZE_BITS - 1;
const SHIFT_BITS: usize = ReachPipeline::SHIFT_BITS;
/// The exponent of a float between 1 and 2.
const EXPONENT_BIAS: usize = 127;
/// Wide enough for the difference of two exponents, with its sign.
const DIFFERENCE_BITS: usize = 9;

/// Turns the float of a sweep into the temperature that the reach pipeline takes. Hopfield units have a temperature
/// of zero, except in the random start.
#[circuit]
pub struct TemperatureDecoder {
    pub clock: Signal<In, Clock>,
    /// The exponent and the top of the fraction. It stands from one cycle before `take`.
    pub float: Wire<In, FLOAT_BITS>,
    /// The units are Hopfield units.
    pub is_hopfield: Signal<In, Bit>,
    /// Takes the float.
    pub take: Signal<In, Bit>,
    /// A mantissa above a right shift, from one cycle after `take`.
    pub temperature: Wire<Out, { ReachPipeline::TEMPERATURE_BITS }>,
    fraction_bits: Constant<FRACTION_BITS>,
    shift_bits: Constant<SHIFT_BITS>,
    sign_at: Constant<{ DIFFERENCE_BITS - 1 }>,
    leading_one: Constant<{ 1_u64 << FRACTION_BITS }, { ReachPipeline::SIZE_BITS }>,
    longest_shift: Constant<{ (1_u64 << SHIFT_BITS) - 1 }, SHIFT_BITS>,
    /// The exponent that needs no shift.
    unshifted: Constant,
    exponent: Wire<Local, DIFFERENCE_BITS>,
    difference: Register<DIFFERENCE_BITS>,
    is_frozen: Flag,
    mantissa: Register<{ ReachPipeline::SIZE_BITS }>,
    shift: Register<SHIFT_BITS>,
}

impl TemperatureDecoder {
    pub fn new(shape: &Shape) -> Self {
        // The temperature of a gap is half that of the energy, which adds one to the shift.
        let unshifted =
            EXPONENT_BIAS + FRACTION_BITS + 1 + SIZE_FRACTION_BITS as usize + shape.product_shift();
        Self::from(TemperatureDecoderFields { unshifted: Constant::new(unshifted as u64, DIFFERENCE_BITS) })
    }
}

impl Logic for TemperatureDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, mantissa, shift);
        clock!(self, clock, difference, is_frozen);
        self.exponent.next = bits(self.float.val() >> self.fraction_bits.val(), DIFFERENCE_BITS);
        self.difference.d.next = self.unshifted.val() - self.exponent.val();
        self.is_frozen.d.next = self.is_hopfield.val() && (self.exponent.val() != 255);
        if self.take.val() {
            self.mantissa.d.next = self.leading_one.val() | bits(self.float.val(), self.mantissa.d.width());
            if self.is_frozen.q.val() {
                self.shift.d.next = self.longest_shift.val();
            } else if self.difference.q.val().get_bit(self.sign_at.val()) {
                self.shift.d.next = 0.into();
            } else if (self.difference.q.val() >> self.shift_bits.val()).any() {
                self.shift.d.next = self.longest_shift.val();
            } else {
                self.shift.d.next = bits(self.difference.q.val(), SHIFT_BITS);
            }
        }
        self.temperature.next = (bits(self.mantissa.q.val(), self.temperature.width())
            << self.shift_bits.val())
            | bits(self.shift.q.val(), self.temperature.width());
    }
}
