//! The fixed-point sigmoid table.

use lehr_model::sigmoid::{self, GUARD_BITS, SHIFT_BITS};
use lehr_model::{bits_for, low_bits};
use lehr_netlist::prelude::*;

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
    mantissa: Wire<Local>,
    shift: Wire<Local>,
    product: Register,
    argument: Register,
    segments: Rom,
    beyond: Flag,
    offset: Register,
    height: Register,
    fall: Register,
    along: Register,
    start: Register,
    descent: Register,
    exact: Register,
    remainder: Wire<Local>,
    rounded: Register,
}

impl Sigmoid {
    pub const LATENCY: usize = 7;

    pub fn new(curve: &sigmoid::Sigmoid, magnitude_bits: usize) -> Self {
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
            mantissa: Wire::new(argument_bits),
            shift: Wire::new(SHIFT_BITS as usize),
            product: Register::new(product_bits),
            argument: Register::new(product_bits),
            segments: Rom::new(argument_bits - offset_bits, height_bits + fall_bits, entries.collect()),
            beyond: Flag::default(),
            offset: Register::new(offset_bits),
            height: Register::new(height_bits),
            fall: Register::new(fall_bits),
            along: Register::new(offset_bits),
            start: Register::new(height_bits + offset_bits),
            descent: Register::new(height_bits + offset_bits),
            exact: Register::new(height_bits + offset_bits),
            remainder: Wire::new(dropped_bits),
            rounded: Register::new(prob_bits),
        }
    }
}

impl Logic for Sigmoid {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, product, argument, segments, beyond, offset, height, fall, along);
        clock!(self, clock, start, descent, exact, rounded);
        self.mantissa.next = bits(self.beta.val() >> self.shift_bits.val(), self.mantissa.width());
        self.shift.next = bits(self.beta.val(), self.shift.width());
        self.product.d.next = bits(self.mantissa.val(), self.product.d.width()) * self.magnitude.val();
        self.argument.d.next = self.product.q.val() >> self.shift.val();

        self.segments.address.next =
            bits(self.argument.q.val() >> self.offset_bits.val(), self.segments.address.width());
        self.beyond.d.next = self.argument.q.val() > self.last_argument.val();
        self.offset.d.next = bits(self.argument.q.val(), self.offset.d.width());

        self.along.d.next = self.offset.q.val();
        if self.beyond.q.val() {
            self.height.d.next = 0.into();
            self.fall.d.next = 0.into();
        } else {
            self.height.d.next =
                bits(self.segments.data.val() >> self.fall_bits.val(), self.height.d.width());
            self.fall.d.next = bits(self.segments.data.val(), self.fall.d.width());
        }

        self.start.d.next = bits(self.height.q.val(), self.start.d.width()) << self.offset_bits.val();
        self.descent.d.next = bits(self.fall.q.val(), self.descent.d.width()) * self.along.q.val();
        self.exact.d.next = self.start.q.val() - self.descent.q.val();

        self.remainder.next = bits(self.exact.q.val(), self.remainder.width());
        self.rounded.d.next = bits(self.exact.q.val() >> self.dropped_bits.val(), self.threshold.width())
            + bits(self.remainder.val() >= self.half_bit.val(), self.threshold.width());
        self.threshold.next = self.rounded.q.val();
    }
}
