//! From the sums of a replica's lanes to the chance of going against its gap.

use super::BetaMultiplier;
use crate::parts::{Delay, Sigmoid};
use lehr_model::low_bits;
use lehr_model::programmable::Capacity;
use lehr_model::sigmoid::{SHIFT_BITS, Sigmoid as Curve};
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Joins the lanes of a replica by Horner's rule: gap = 2 * gap + 2 * head + addend.
Then come its size, that size over the temperature, and the sigmoid of that. Takes one lane a cycle.";

/// `positive` and `threshold` follow a turn's last `head` by [`GapPipeline::LATENCY`] + 1 cycles.
/// `addend` comes one cycle before its `head`, and `more` with it.
#[derive(LogicBlock)]
pub struct GapPipeline {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub head: Wire<In>,
    pub addend: Wire<In>,
    pub more: Signal<In, Bit>,
    pub beta: Wire<In>,
    pub positive: Signal<Out, Bit>,
    pub threshold: Wire<Out>,
    head_sign_at: Constant,
    addend_sign_at: Constant,
    term_sign_at: Constant,
    gap_sign_at: Constant,
    extension: Constant,
    all_ones: Constant,
    /// The inverse temperature that leaves an argument as it is.
    unity: Constant,
    bias: Register,
    term: Register,
    continues: Flag,
    total: Wire<Local>,
    carried: Register,
    gap: Register,
    negative: Signal<Local, Bit>,
    magnitude: Register,
    beta_multiplier: BetaMultiplier,
    sigmoid: Sigmoid,
    sign: Delay,
}

impl GapPipeline {
    /// From a term to its threshold.
    pub const LATENCY: usize = 2 + BetaMultiplier::LATENCY + Sigmoid::LATENCY;

    pub fn new(capacity: &Capacity, curve: &Curve) -> Self {
        let (sum_bits, gap_bits) = (capacity.sum_bits, capacity.gap_bits);
        Self {
            header: Header::new("gap_pipeline", SUMMARY).kept(),
            clock: Signal::default(),
            head: Wire::new(sum_bits),
            addend: Wire::new(sum_bits + 1),
            more: Signal::default(),
            beta: Wire::new(curve.beta_bits() as usize),
            positive: Signal::default(),
            threshold: Wire::new(capacity.prob_bits),
            head_sign_at: Constant::count(sum_bits - 1),
            addend_sign_at: Constant::count(sum_bits),
            term_sign_at: Constant::count(sum_bits + 1),
            gap_sign_at: Constant::count(gap_bits),
            extension: Constant::new(
                low_bits(gap_bits as u32 + 1) ^ low_bits(sum_bits as u32 + 2),
                gap_bits + 1,
            ),
            all_ones: Constant::new(low_bits(gap_bits as u32), gap_bits),
            unity: Constant::new(1 << SHIFT_BITS, curve.beta_bits() as usize),
            bias: Register::new(sum_bits + 1),
            term: Register::new(sum_bits + 2),
            continues: Flag::default(),
            total: Wire::new(gap_bits + 1),
            carried: Register::new(gap_bits + 1),
            gap: Register::new(gap_bits + 1),
            negative: Signal::default(),
            magnitude: Register::new(gap_bits),
            beta_multiplier: BetaMultiplier::new(curve, gap_bits),
            sigmoid: Sigmoid::new(curve, curve.argument_bits() as usize + 1),
            sign: Delay::new(1, 1 + BetaMultiplier::LATENCY + Sigmoid::LATENCY),
        }
    }
}

impl Logic for GapPipeline {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bias, term, continues, carried, gap, magnitude, beta_multiplier, sigmoid, sign);
        self.bias.d.next = self.addend.val();
        self.continues.d.next = self.more.val();
        self.term.d.next = ((bits(self.head.val(), self.term.d.width()) << 1)
            | (bits(self.head.val().get_bit(self.head_sign_at.val()), self.term.d.width())
                << self.term_sign_at.val()))
            + (bits(self.bias.q.val(), self.term.d.width())
                | (bits(self.bias.q.val().get_bit(self.addend_sign_at.val()), self.term.d.width())
                    << self.term_sign_at.val()));
        self.total.next = self.carried.q.val()
            + (bits(self.term.q.val(), self.total.width())
                | (self.extension.val() * self.term.q.val().get_bit(self.term_sign_at.val())));
        self.carried.d.next = (self.total.val() << 1) * self.continues.q.val();
        self.gap.d.next = self.total.val();

        self.negative.next = self.gap.q.val().get_bit(self.gap_sign_at.val());
        self.magnitude.d.next = (bits(self.gap.q.val(), self.magnitude.d.width())
            ^ (self.all_ones.val() * self.negative.val()))
            + bits(self.negative.val(), self.magnitude.d.width());
        self.sign.source.next = bits(self.negative.val(), 1);
        self.positive.next = !self.sign.delayed.val().any();

        self.beta_multiplier.magnitude.next = self.magnitude.q.val();
        self.beta_multiplier.beta.next = self.beta.val();
        self.sigmoid.magnitude.next = self.beta_multiplier.argument.val();
        self.sigmoid.beta.next = self.unity.val();
        self.threshold.next = self.sigmoid.threshold.val();
    }
}
