//! What the runs compare their sums with.

use super::shape::{MEMBER_BITS, Shape};
use crate::parts::{SignExtender, SplitRam, Unused};
use crate::units::ReachPipeline;
use lehr_model::low_bits;
use lehr_netlist::prelude::*;

/// The size of an ensemble multiplies a bias in two digits, the lower of which has so many bits.
const DIGIT_BITS: usize = 3;

/// A unit's gap is minus twice its sum, less its bias times the size of the ensemble. So for either coin, one
/// threshold serves all runs: the unit turns on if its sum is below that. In a slot that scores, the threshold for a
/// coin of 0 is minus the bias.
#[circuit]
pub struct Thresholds {
    pub clock: Signal<In, Clock>,
    /// Stores `bias`.
    pub store: Signal<In, Bit>,
    /// The page above the unit.
    pub store_at: Wire<In, { unit_bits + 1 }>,
    /// A unit's field less its couplings.
    pub bias: Wire<In, bias_bits>,
    /// The page of the problem that is annealed.
    pub page: Signal<In, Bit>,
    /// The size of an ensemble, less one.
    pub last_member: Wire<In, MEMBER_BITS>,
    /// The slot of unit 0, five cycles before its `reach`.
    pub rewind: Signal<In, Bit>,
    /// The size of the noise.
    pub reach: Wire<In, reach_bits>,
    /// With `reach`: a reach of 0 counts as -1.
    pub refuses_ties: Signal<In, Bit>,
    /// With `reach`: the slot scores.
    pub scores: Signal<In, Bit>,
    /// The threshold for each coin, three cycles after `reach`.
    pub threshold: [Wire<Out, margin_bits>; 2],
    unit_bits: Constant<unit_bits>,
    digit_bits: Constant<DIGIT_BITS>,
    gap_bits: Constant<gap_bits>,
    beyond_any_gap: Constant,
    minus_one: Constant,
    unit: Register<unit_bits>,
    biases: SplitRam<{ unit_bits + 1 }, bias_bits>,
    wide_bias: SignExtender<bias_bits, gap_bits>,
    members: Register<{ MEMBER_BITS + 1 }>,
    low_product: Register<gap_bits>,
    high_product: Register<gap_bits>,
    product: Register<gap_bits>,
    wide_product: SignExtender<gap_bits, { gap_bits + 2 }>,
    /// Twice the threshold of a reach of 0, with what rounds its half up.
    centre: Register<{ gap_bits + 2 }>,
    held_reach: Register<{ gap_bits + 2 }>,
    limiter: [Limiter<{ gap_bits + 2 }, margin_bits>; 2],
}

impl Thresholds {
    pub fn new(shape: &Shape) -> Self {
        let gap_bits = shape.gap_bits();
        Self::from(ThresholdsFields {
            unit_bits: shape.capacity.unit_bits(),
            bias_bits: shape.bias_bits(),
            reach_bits: ReachPipeline::reach_bits(shape.product_shift()),
            margin_bits: shape.margin_bits(),
            gap_bits,
            beyond_any_gap: Constant::new(1 << gap_bits, gap_bits + 2),
            minus_one: Constant::new(low_bits(gap_bits as u32 + 2), gap_bits + 2),
        })
    }
}

impl Logic for Thresholds {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, unit, biases, members, low_product, high_product, product, centre, held_reach);
        self.unit.d.next = self.unit.q.val() + 1;
        if self.rewind.val() {
            self.unit.d.next = 0.into();
        }
        self.biases.write.next = self.store.val();
        self.biases.write_address.next = self.store_at.val();
        self.biases.write_data.next = self.bias.val();
        self.biases.address.next = (bits(self.page.val(), self.store_at.width()) << self.unit_bits.val())
            | bits(self.unit.q.val(), self.store_at.width());

        self.members.d.next = bits(self.last_member.val(), self.members.d.width()) + 1;
        self.wide_bias.narrow.next = self.biases.data.val();
        self.low_product.d.next = self.wide_bias.wide.val() * bits(self.members.q.val(), DIGIT_BITS);
        self.high_product.d.next =
            self.wide_bias.wide.val() * (self.members.q.val() >> self.digit_bits.val());
        self.product.d.next = self.low_product.q.val() + (self.high_product.q.val() << self.digit_bits.val());
        self.wide_product.narrow.next = self.product.q.val();

        self.centre.d.next = !self.wide_product.wide.val() + 3;
        if self.scores.val() {
            self.centre.d.next = (!self.wide_product.wide.val() << 1) + 3;
            self.held_reach.d.next = 0.into();
        } else if (self.reach.val() >> self.gap_bits.val()).any() {
            self.held_reach.d.next = self.beyond_any_gap.val();
        } else if self.refuses_ties.val() && !self.reach.val().any() {
            self.held_reach.d.next = self.minus_one.val();
        } else {
            self.held_reach.d.next = bits(self.reach.val(), self.held_reach.d.width());
        }
        self.limiter[0].doubled.next = self.centre.q.val() + self.held_reach.q.val();
        self.limiter[1].doubled.next = self.centre.q.val() + !self.held_reach.q.val();
        for i in 0..self.limiter.len() {
            self.limiter[i].clock.next = self.clock.val();
            self.threshold[i].next = self.limiter[i].threshold.val();
        }
    }
}

/// Halves a signed number, and limits it to a range that is wider than any sum's.
#[circuit(inline)]
struct Limiter {
    pub clock: Signal<In, Clock>,
    pub doubled: Wire<In, wide_bits>,
    /// Follows `doubled` by two cycles. Its top two bits are equal.
    pub threshold: Wire<Out, margin_bits>,
    sign_at: Constant<{ wide_bits - 1 }>,
    upper_at: Constant<{ margin_bits - 1 }>,
    highest: Constant,
    /// The bits that all equal the sign if the number is within the range.
    upper: Wire<Local, { wide_bits - margin_bits + 1 }>,
    held: Register<wide_bits>,
    unused: Unused<1>,
    limited: Register<margin_bits>,
}

impl Limiter {
    fn new(wide_bits: usize, margin_bits: usize) -> Self {
        let highest = Constant::new(low_bits(margin_bits as u32 - 2), margin_bits);
        Self::from(LimiterFields { wide_bits, margin_bits, highest })
    }
}

impl Logic for Limiter {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held, limited);
        self.held.d.next = self.doubled.val();
        self.upper.next = bits(self.held.q.val() >> self.upper_at.val(), self.upper.width());
        if !self.upper.val().any() || !(!self.upper.val()).any() {
            self.limited.d.next = bits(self.held.q.val() >> 1, self.threshold.width());
        } else if self.held.q.val().get_bit(self.sign_at.val()) {
            self.limited.d.next = !self.highest.val();
        } else {
            self.limited.d.next = self.highest.val();
        }
        self.unused.bits.next = bits(self.held.q.val(), 1);
        self.threshold.next = self.limited.q.val();
    }
}
