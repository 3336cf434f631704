//! The fixed-point sigmoid table.

use lehr_model::sigmoid::{self, GUARD_BITS, SHIFT_BITS};
use lehr_model::{bits_for, low_bits};
use lehr_netlist::prelude::*;

/// From an argument to the last register, which is cleared if it lay beyond the table.
const BEYOND_CYCLES: usize = 4;

const SUMMARY: &str = "threshold = 2^b / (1 + exp(magnitude / T)), by linear interpolation in a table.
`beta` holds 1 / T as a mantissa above a right shift. Each entry of `segments` holds the height of the
curve above the distance that it falls to the next entry. Takes one magnitude a cycle; latency 7.";

/// `threshold` follows `magnitude` by [`Sigmoid::LATENCY`] cycles while `beta` is steady.
#[derive(LogicBlock)]
pub struct Sigmoid {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub magnitude: Wire<In>,
    pub beta: Wire<In>,
    pub threshold: Wire<Out>,
    shift_bits: Constant,
    offset_bits: Constant,
    fall_bits: Constant,
    dropped_bits: Constant,
    last_argument: Constant,
    half_bit: Constant,
    oldest: Constant,
    low_bits: Constant,
    high_place: Constant,
    mantissa: Wire<Local>,
    shift: Register,
    product: Register,
    argument: Register,
    segments: Rom,
    beyond: Register,
    offset: Register,
    height: Register,
    fall: Register,
    along: Register,
    along_high: Vec<Register>,
    start: Register,
    descent: Register,
    descent_high: Vec<Register>,
    rest: Wire<Local>,
    exact: Register,
    remainder: Wire<Local>,
    rounded: Register,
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

    /// So many of the offset's top bits have a multiplication of their own.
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
        Self {
            header: Header::new("sigmoid_table", SUMMARY),
            clock: Signal::default(),
            magnitude: Wire::new(magnitude_bits),
            beta: Wire::new(curve.beta_bits() as usize),
            threshold: Wire::new(prob_bits),
            shift_bits: Constant::count(SHIFT_BITS as usize),
            offset_bits: Constant::count(offset_bits),
            fall_bits: Constant::count(fall_bits),
            dropped_bits: Constant::count(dropped_bits),
            last_argument: Constant::new(low_bits(argument_bits as u32), product_bits),
            half_bit: Constant::new(1 << (dropped_bits - 1), dropped_bits),
            oldest: Constant::count(BEYOND_CYCLES - 1),
            low_bits: Constant::count(offset_bits - high_bits),
            high_place: Constant::new(1 << (offset_bits - high_bits), height_bits + offset_bits),
            mantissa: Wire::new(argument_bits),
            shift: Register::new(SHIFT_BITS as usize),
            product: Register::new(product_bits),
            argument: Register::new(product_bits),
            segments: Rom::new(argument_bits - offset_bits, height_bits + fall_bits, entries.collect()),
            beyond: Register::new(BEYOND_CYCLES),
            offset: Register::new(offset_bits),
            height: Register::new(height_bits),
            fall: Register::new(fall_bits),
            along: Register::new(offset_bits - high_bits),
            along_high: Register::several(high_bits.min(1), high_bits),
            start: Register::new(height_bits + offset_bits),
            // No wider than the products: for an iCE40's multiplier, Yosys 0.23 leaves further bits undriven.
            descent: Register::new(fall_bits + offset_bits - high_bits),
            descent_high: Register::several(high_bits.min(1), fall_bits + high_bits),
            rest: Wire::new(height_bits + offset_bits),
            exact: Register::new(height_bits + offset_bits),
            remainder: Wire::new(dropped_bits),
            rounded: Register::new(prob_bits),
            _high_bits: high_bits,
            _high_product_bits: fall_bits + high_bits,
        }
    }
}

impl Logic for Sigmoid {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, shift, product, argument, segments, beyond, offset, height, fall, along);
        clock!(self, clock, start, descent, exact, rounded);
        self.mantissa.next = bits(self.beta.val() >> self.shift_bits.val(), self.mantissa.width());
        self.shift.d.next = bits(self.beta.val(), self.shift.d.width());
        self.product.d.next = bits(self.mantissa.val(), self.product.d.width()) * self.magnitude.val();
        self.argument.d.next = self.product.q.val() >> self.shift.q.val();

        self.segments.address.next =
            bits(self.argument.q.val() >> self.offset_bits.val(), self.segments.address.width());
        self.beyond.d.next = (self.beyond.q.val() << 1)
            | bits(self.argument.q.val() > self.last_argument.val(), self.beyond.d.width());
        self.offset.d.next = bits(self.argument.q.val(), self.offset.d.width());

        self.along.d.next = bits(self.offset.q.val(), self.along.d.width());
        self.height.d.next = bits(self.segments.data.val() >> self.fall_bits.val(), self.height.d.width());
        self.fall.d.next = bits(self.segments.data.val(), self.fall.d.width());

        self.start.d.next = bits(self.height.q.val(), self.start.d.width()) << self.offset_bits.val();
        self.descent.d.next = bits(self.fall.q.val(), self.descent.d.width()) * self.along.q.val();
        self.rest.next = self.start.q.val() - bits(self.descent.q.val(), self.rest.width());
        for i in 0..self.along_high.len() {
            self.along_high[i].clock.next = self.clock.val();
            self.along_high[i].d.next = bits(self.offset.q.val() >> self.low_bits.val(), self._high_bits);
            self.descent_high[i].clock.next = self.clock.val();
            self.descent_high[i].d.next =
                bits(self.fall.q.val(), self._high_product_bits) * self.along_high[i].q.val();
            self.rest.next = self.rest.val() - (self.high_place.val() * self.descent_high[i].q.val());
        }
        self.exact.d.next = self.rest.val();

        self.remainder.next = bits(self.exact.q.val(), self.remainder.width());
        self.rounded.d.next = bits(self.exact.q.val() >> self.dropped_bits.val(), self.threshold.width())
            + bits(self.remainder.val() >= self.half_bit.val(), self.threshold.width());
        if self.beyond.q.val().get_bit(self.oldest.val()) {
            self.rounded.d.next = 0.into();
        }
        self.threshold.next = self.rounded.q.val();
    }
}
