//! What the lanes of a group compare their counts with.

use super::shape::Shape;
use lehr_model::low_bits;
use lehr_netlist::prelude::*;

/// Adds the reach to a unit's total, and hands the lanes the complement of half of that: the low bits at the
/// start of a probe, and one more at each halving. If bits are left at the end, no count can be high enough.
#[circuit]
pub struct Threshold {
    pub clock: Signal<In, Clock>,
    /// The operation is part of a probe. Any other starts the sum from zero, but with `last` at its top bit.
    pub annealing: Signal<In, Bit>,
    /// The operation starts a sum.
    pub first: Signal<In, Bit>,
    /// The operation starts the next place.
    pub halve: Signal<In, Bit>,
    /// The operation ends a probe.
    pub last: Signal<In, Bit>,
    /// With `first`: the low bits of the unit's total.
    pub total: Wire<In, sum_bits>,
    /// With `halve`: the next bit of the unit's total.
    pub total_bit: Signal<In, Bit>,
    /// With `first`: the size of the noise.
    pub reach: Wire<In>,
    /// With `first`: a reach of 0 counts as -1.
    pub refuses_ties: Signal<In, Bit>,
    /// The lanes' `start`, with `inject` and `load` above it, three cycles later.
    pub controls: Wire<Out, { sum_bits + 2 }>,
    sum_bits: Constant<sum_bits>,
    gap_bits: Constant<gap_bits>,
    top_at: Constant<{ sum_bits - 1 }>,
    all_ones: Constant,
    carry_in: Signal<Local, Bit>,
    half_sum: Signal<Local, Bit>,
    inverse: Wire<Local, sum_bits>,
    from_zero: Signal<Local, Bit>,
    /// The flags of the operation, one and two cycles ago.
    was_annealing: Register<2>,
    was_first: Register<2>,
    was_halve: Register<2>,
    was_last: Register<2>,
    low: Register<{ sum_bits + 1 }>,
    /// The bits of the reach that are still to be added.
    rest: Register<{ gap_bits - sum_bits }>,
    beyond_any_gap: Flag,
    carry: Flag,
    next_bit: Register<2>,
    /// The reach is -1, which is one more in the complement.
    is_negative: Flag,
    complement: Register<sum_bits>,
    bits_left: Flag,
    load: Flag,
    inject: Flag,
    start: Register<sum_bits>,
}

impl Threshold {
    pub fn new(shape: &Shape) -> Self {
        let sum_bits = shape.capacity.sum_bits;
        Self::from(ThresholdFields {
            sum_bits,
            gap_bits: shape.capacity.gap_bits,
            reach: Wire::new(shape.reach_bits()),
            all_ones: Constant::new(low_bits(sum_bits as u32), sum_bits),
        })
    }
}

impl Logic for Threshold {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, rest, beyond_any_gap);
        clock!(self, clock, was_annealing, was_first, was_halve, was_last, low, carry, next_bit);
        clock!(self, clock, is_negative, complement, bits_left, load, inject, start);
        self.was_annealing.d.next = (self.was_annealing.q.val() << 1) | bits(self.annealing.val(), 2);
        self.was_first.d.next = (self.was_first.q.val() << 1) | bits(self.first.val(), 2);
        self.was_halve.d.next = (self.was_halve.q.val() << 1) | bits(self.halve.val(), 2);
        self.was_last.d.next = (self.was_last.q.val() << 1) | bits(self.last.val(), 2);

        self.low.d.next = bits(self.total.val(), self.low.d.width())
            + bits(bits(self.reach.val(), self.total.width()), self.low.d.width());
        self.carry_in.next = self.carry.q.val();
        if self.was_first.q.val().get_bit(0) {
            self.carry_in.next = self.low.q.val().get_bit(self.sum_bits.val());
        }
        self.half_sum.next = self.total_bit.val() ^ self.rest.q.val().get_bit(0);
        self.next_bit.d.next =
            (self.next_bit.q.val() << 1) | bits(self.half_sum.val() ^ self.carry_in.val(), 2);
        self.carry.d.next = self.carry_in.val();
        if self.halve.val() && !self.half_sum.val() {
            self.carry.d.next = self.total_bit.val();
        }
        if self.first.val() {
            self.rest.d.next = bits(self.reach.val() >> self.sum_bits.val(), self.rest.d.width());
            self.beyond_any_gap.d.next = (self.reach.val() >> self.gap_bits.val()).any();
        } else if self.halve.val() {
            self.rest.d.next = self.rest.q.val() >> 1;
        }

        self.is_negative.d.next = self.refuses_ties.val() && !self.reach.val().any();
        self.inverse.next = !bits(self.low.q.val(), self.total.width());
        self.complement.d.next = (self.inverse.val() >> 1)
            + bits(self.inverse.val().get_bit(0) && self.is_negative.q.val(), self.total.width());
        self.bits_left.d.next = self.carry_in.val() || self.beyond_any_gap.q.val() || self.rest.q.val().any();

        if self.was_annealing.q.val().get_bit(1) {
            self.from_zero.next = self.was_last.q.val().get_bit(1) && self.bits_left.q.val();
        } else {
            self.from_zero.next = self.was_first.q.val().get_bit(1);
        }
        self.load.d.next = self.from_zero.val() || self.was_first.q.val().get_bit(1);
        self.inject.d.next = false;
        self.start.d.next = 0.into();
        if self.from_zero.val() {
            self.start.d.next = bits(
                !self.was_annealing.q.val().get_bit(1) && self.was_last.q.val().get_bit(1),
                self.total.width(),
            ) << self.top_at.val();
        } else if self.was_first.q.val().get_bit(1) {
            self.start.d.next = self.complement.q.val();
        } else if self.was_halve.q.val().get_bit(1) {
            self.start.d.next = self.all_ones.val();
            self.inject.d.next = self.was_annealing.q.val().get_bit(1) && !self.next_bit.q.val().get_bit(1);
        }
        self.controls.next = bits(self.start.q.val(), self.controls.width())
            | (((bits(self.load.q.val(), self.controls.width()) << 1)
                | bits(self.inject.q.val(), self.controls.width()))
                << self.sum_bits.val());
    }
}
