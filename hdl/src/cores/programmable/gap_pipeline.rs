//! From the sums of a replica's lanes to the chance of going against its gap.

use super::BetaMultiplier;
use crate::parts::{Delay, Sigmoid, SignMagnitude};
use lehr_model::low_bits;
use lehr_model::programmable::Capacity;
use lehr_model::sigmoid::{SHIFT_BITS, Sigmoid as Curve};
use lehr_netlist::prelude::*;

/// Joins the lanes of a replica by Horner's rule, one a cycle: gap = 2 * gap + 2 * head + addend. Then come
/// the gap's magnitude, that over the temperature, and the sigmoid of that.
#[circuit(keep)]
pub struct GapPipeline {
    pub clock: Signal<In, Clock>,
    /// The sum of one lane, in two's complement.
    pub head: Wire<In, sum_bits>,
    /// The bias, or zero. It comes one cycle before its `head`.
    pub addend: Wire<In, { sum_bits + 1 }>,
    /// Comes with each `head` of a turn but the last.
    pub more: Signal<In, Bit>,
    /// 1 / T, as a mantissa above a right shift.
    pub beta: Wire<In>,
    /// The gap is zero or more. It comes with `threshold`.
    pub positive: Signal<Out, Bit>,
    /// The chance of going against that sign, 14 cycles after a turn's last `head`.
    pub threshold: Wire<Out>,
    head_sign_at: Constant<{ sum_bits - 1 }>,
    addend_sign_at: Constant<sum_bits>,
    term_sign_at: Constant<{ sum_bits + 1 }>,
    extension: Constant,
    /// The inverse temperature that leaves an argument as it is.
    unity: Constant,
    bias: Register<{ sum_bits + 1 }>,
    term: Register<{ sum_bits + 2 }>,
    continues: Flag,
    total: Wire<Local, { gap_bits + 1 }>,
    doubled: Register<{ gap_bits + 1 }>,
    gap: Register<{ gap_bits + 1 }>,
    beta_multiplier: BetaMultiplier,
    sigmoid: Sigmoid,
    sign: Delay<1, { BetaMultiplier::LATENCY + Sigmoid::LATENCY }>,
    sign_magnitude: SignMagnitude<gap_bits>,
}

impl GapPipeline {
    /// The cycles from a term to its threshold.
    pub const LATENCY: usize = 2 + BetaMultiplier::LATENCY + Sigmoid::LATENCY;

    pub fn new(capacity: &Capacity, curve: &Curve) -> Self {
        let sum_bits = capacity.sum_bits;
        let gap_bits = capacity.gap_bits;
        Self::from(GapPipelineFields {
            sum_bits,
            gap_bits,
            beta: Wire::new(curve.beta_bits() as usize),
            threshold: Wire::new(capacity.prob_bits),
            extension: Constant::new(
                low_bits(gap_bits as u32 + 1) ^ low_bits(sum_bits as u32 + 2),
                gap_bits + 1,
            ),
            unity: Constant::new(1 << SHIFT_BITS, curve.beta_bits() as usize),
            beta_multiplier: BetaMultiplier::new(curve, gap_bits),
            sigmoid: Sigmoid::new(curve, curve.argument_bits() as usize + 1),
        })
    }
}

impl Logic for GapPipeline {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bias, term, continues, doubled, gap);
        clock!(self, clock, sign_magnitude, beta_multiplier, sigmoid, sign);
        self.bias.d.next = self.addend.val();
        self.continues.d.next = self.more.val();
        self.term.d.next = ((bits(self.head.val(), self.term.d.width()) << 1)
            | (bits(self.head.val().get_bit(self.head_sign_at.val()), self.term.d.width())
                << self.term_sign_at.val()))
            + (bits(self.bias.q.val(), self.term.d.width())
                | (bits(self.bias.q.val().get_bit(self.addend_sign_at.val()), self.term.d.width())
                    << self.term_sign_at.val()));
        self.total.next = self.doubled.q.val()
            + (bits(self.term.q.val(), self.total.width())
                | (self.extension.val() * self.term.q.val().get_bit(self.term_sign_at.val())));
        self.doubled.d.next = 0.into();
        if self.continues.q.val() {
            self.doubled.d.next = self.total.val() << 1;
        }
        self.gap.d.next = self.total.val();

        self.sign_magnitude.gap.next = self.gap.q.val();
        self.sign.source.next = bits(self.sign_magnitude.positive.val(), 1);
        self.positive.next = self.sign.delayed.val().any();
        self.beta_multiplier.magnitude.next = self.sign_magnitude.magnitude.val();
        self.beta_multiplier.beta.next = self.beta.val();
        self.sigmoid.magnitude.next = self.beta_multiplier.argument.val();
        self.sigmoid.beta.next = self.unity.val();
        self.threshold.next = self.sigmoid.threshold.val();
    }
}
