//! The fixed-point sigmoid table.

use lehr_model::sigmoid::{self, GUARD_BITS, SHIFT_BITS};
use lehr_model::{bits_for, low_bits};
use lehr_netlist::prelude::*;

/// The cycles from an argument to the last register, which is cleared if the argument was past the end of the table.
const OUT_OF_RANGE_CYCLES: usize = 4;

/// threshold = 2^b / (1 + exp(magnitude / T)), by linear interpolation in a table.
#[circuit(name = "sigmoid_table")]
pub struct Sigmoid {
    pub clock: Signal<In, Clock>,
    /// The absolute value of a gap. A new one may come in every cycle.
    pub magnitude: Wire<In, magnitude_bits>,
    /// 1 / T, as a mantissa above a right shift.
    pub beta: Wire<In>,
    /// Follows `magnitude` by seven cycles while `beta` is steady.
    pub threshold: Wire<Out, prob_bits>,
    shift_bits: Constant,
    offset_bits: Constant<offset_bits>,
    fall_bits: Constant<fall_bits>,
    dropped_bits: Constant<dropped_bits>,
    last_argument: Constant,
    half_bit: Constant<{ 1u64 << (dropped_bits - 1) }, dropped_bits>,
    oldest: Constant<{ OUT_OF_RANGE_CYCLES - 1 }>,
    low_bits: Constant<{ offset_bits - high_bits }>,
    high_place: Constant<{ 1u64 << (offset_bits - high_bits) }, { height_bits + offset_bits }>,
    mantissa: Wire<Local, argument_bits>,
    shift: Register,
    product: Register<product_bits>,
    argument: Register<product_bits>,
    /// Each entry has the height of the curve, above the distance that it falls to the next entry.
    segments: Rom,
    out_of_range: Register<OUT_OF_RANGE_CYCLES>,
    offset: Register<offset_bits>,
    height: Register<height_bits>,
    fall: Register<fall_bits>,
    low_offset: Register<{ offset_bits - high_bits }>,
    high_offset: Vec<Register>,
    start: Register<{ height_bits + offset_bits }>,
    low_drop: Register,
    high_drop: Vec<Register>,
    interpolated: Wire<Local, { height_bits + offset_bits }>,
    exact: Register<{ height_bits + offset_bits }>,
    remainder: Wire<Local, dropped_bits>,
    rounded: Register<prob_bits>,
    _high_bits: usize,
    _high_product_bits: usize,
}

impl Sigmoid {
    pub const LATENCY: usize = 7;

    pub fn new(curve: &sigmoid::Sigmoid, magnitude_bits: usize) -> Self {
        Self::with(curve, magnitude_bits, 0)
    }

    /// Interpolates with two narrow multiplications side by side, which are faster in LUTs than a wide one.
    pub fn in_halves(curve: &sigmoid::Sigmoid, magnitude_bits: usize) -> Self {
        Self::with(curve, magnitude_bits, curve.offset_bits() as usize / 2)
    }

    /// A sigmoid in which the offset's top `high_bits` have a multiplication of their own.
    fn with(curve: &sigmoid::Sigmoid, magnitude_bits: usize, high_bits: usize) -> Self {
        let [prob_bits, argument_bits, offset_bits] =
            [curve.prob_bits(), curve.argument_bits(), curve.offset_bits()].map(|bits| bits as usize);
        let segments = curve.segments();
        let height_bits = prob_bits + GUARD_BITS as usize;
        let fall_bits = bits_for(segments.iter().map(|segment| segment.fall).max().unwrap_or(0).into());
        let entries =
            segments.iter().map(|segment| u64::from(segment.height) << fall_bits | u64::from(segment.fall));
        let product_bits = magnitude_bits + argument_bits;
        let dropped_bits = offset_bits + GUARD_BITS as usize;
        Self::from(SigmoidFields {
            magnitude_bits,
            prob_bits,
            argument_bits,
            product_bits,
            height_bits,
            offset_bits,
            fall_bits,
            dropped_bits,
            high_bits,
            beta: Wire::new(curve.beta_bits() as usize),
            shift_bits: Constant::count(SHIFT_BITS as usize),
            last_argument: Constant::new(low_bits(argument_bits as u32), product_bits),
            shift: Register::new(SHIFT_BITS as usize),
            segments: Rom::new(argument_bits - offset_bits, height_bits + fall_bits, entries.collect()),
            high_offset: Register::several(high_bits.min(1), high_bits),
            // No wider than the products: for an iCE40's multiplier, Yosys 0.23 leaves further bits undriven.
            low_drop: Register::new(fall_bits + offset_bits - high_bits),
            high_drop: Register::several(high_bits.min(1), fall_bits + high_bits),
            _high_bits: high_bits,
            _high_product_bits: fall_bits + high_bits,
        })
    }
}

impl Logic for Sigmoid {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self,
            clock,
            shift,
            product,
            argument,
            segments,
            out_of_range,
            offset,
            height,
            fall,
            low_offset
        );
        clock!(self, clock, start, low_drop, exact, rounded);
        self.mantissa.next = bits(self.beta.val() >> self.shift_bits.val(), self.mantissa.width());
        self.shift.d.next = bits(self.beta.val(), self.shift.d.width());
        self.product.d.next = bits(self.mantissa.val(), self.product.d.width()) * self.magnitude.val();
        self.argument.d.next = self.product.q.val() >> self.shift.q.val();

        self.segments.address.next =
            bits(self.argument.q.val() >> self.offset_bits.val(), self.segments.address.width());
        self.out_of_range.d.next = (self.out_of_range.q.val() << 1)
            | bits(self.argument.q.val() > self.last_argument.val(), self.out_of_range.d.width());
        self.offset.d.next = bits(self.argument.q.val(), self.offset.d.width());

        self.low_offset.d.next = bits(self.offset.q.val(), self.low_offset.d.width());
        self.height.d.next = bits(self.segments.data.val() >> self.fall_bits.val(), self.height.d.width());
        self.fall.d.next = bits(self.segments.data.val(), self.fall.d.width());

        self.start.d.next = bits(self.height.q.val(), self.start.d.width()) << self.offset_bits.val();
        self.low_drop.d.next = bits(self.fall.q.val(), self.low_drop.d.width()) * self.low_offset.q.val();
        self.interpolated.next = self.start.q.val() - bits(self.low_drop.q.val(), self.interpolated.width());
        for i in 0..self.high_offset.len() {
            self.high_offset[i].clock.next = self.clock.val();
            self.high_offset[i].d.next = bits(self.offset.q.val() >> self.low_bits.val(), self._high_bits);
            self.high_drop[i].clock.next = self.clock.val();
            self.high_drop[i].d.next =
                bits(self.fall.q.val(), self._high_product_bits) * self.high_offset[i].q.val();
            self.interpolated.next =
                self.interpolated.val() - (self.high_place.val() * self.high_drop[i].q.val());
        }
        self.exact.d.next = self.interpolated.val();

        self.remainder.next = bits(self.exact.q.val(), self.remainder.width());
        self.rounded.d.next = bits(self.exact.q.val() >> self.dropped_bits.val(), self.threshold.width())
            + bits(self.remainder.val() >= self.half_bit.val(), self.threshold.width());
        if self.out_of_range.q.val().get_bit(self.oldest.val()) {
            self.rounded.d.next = 0.into();
        }
        self.threshold.next = self.rounded.q.val();
    }
}
