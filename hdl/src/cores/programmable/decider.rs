//! The decisions of one run.

use super::shape::{BYPASSED, Shape};
use crate::parts::{SignExtender, Unused};
use lehr_netlist::prelude::*;

/// Decides one member a cycle, by comparing its sum with a threshold. The ring's sum lacks the three flips before,
/// so the earliest of those moves the threshold, and the other two are added last, for both outcomes of the latest.
///
/// Cycles are counted back from the one in which a slot is decided.
#[circuit]
pub struct Decider {
    pub clock: Signal<In, Clock>,
    /// The member's state, four cycles before.
    pub state: Signal<In, Bit>,
    /// A random bit, four cycles before.
    pub random: Signal<In, Bit>,
    /// With `state`: the coin is `random`.
    pub draws_coin: Signal<In, Bit>,
    /// With `state`: the coin is the state. With neither, it is 0.
    pub has_own_coin: Signal<In, Bit>,
    /// The threshold for each coin, three cycles before.
    pub threshold: [Wire<In, margin_bits>; 2],
    /// The couplings of earlier slots to this one: from the slot before, from two before and from three before.
    pub plus: [Wire<In, { weight_bits + 1 }>; BYPASSED],
    /// Their negatives.
    pub minus: [Wire<In, { weight_bits + 1 }>; BYPASSED],
    /// The sum at the ring's exit, one cycle before.
    pub sum: Wire<In, sum_bits>,
    /// With `sum`: it goes back to the ring as zero, and so does the cost.
    pub clears: Signal<In, Bit>,
    /// With `sum`: the ring counts the member as off, so it rises if it is on.
    pub gathers: Signal<In, Bit>,
    /// With `sum`: the member is probed.
    pub probes: Signal<In, Bit>,
    /// With `sum`: the member keeps its state.
    pub is_clamped: Signal<In, Bit>,
    /// With `sum`: the member adds to the cost if it is on.
    pub scores: Signal<In, Bit>,
    /// The cost is replaced by `next_cost`.
    pub shift: Signal<In, Bit>,
    /// The cost of the next run.
    pub next_cost: Wire<In, energy_bits>,
    /// What goes back to the ring, with `sum`.
    pub kept_sum: Wire<Out, sum_bits>,
    /// The member has turned on, one cycle after.
    pub rose: Signal<Out, Bit>,
    /// The member has turned off, one cycle after.
    pub fell: Signal<Out, Bit>,
    /// The state of a member that was probed, one cycle after, and else 0.
    pub new_state: Signal<Out, Bit>,
    /// A sum has reached its guard bit. It cannot pass that within one turn.
    pub overflows: Signal<Out, Bit>,
    /// Half of what the energy is above that with every unit off.
    pub cost: Wire<Out, energy_bits>,
    sign_at: Constant<{ margin_bits - 1 }>,
    sum_sign_at: Constant<{ sum_bits - 1 }>,
    guard_at: Constant<{ sum_bits - 2 }>,
    is_on: Signal<Local, Bit>,
    is_below: Signal<Local, Bit>,
    margin: Wire<Local, margin_bits>,
    coin: Flag,
    /// The state, from three cycles before to one.
    states: Register<3>,
    chosen: Register<margin_bits>,
    third_change: SignExtender<{ weight_bits + 1 }, margin_bits>,
    moved: Register<margin_bits>,
    wide_sum: SignExtender<sum_bits, margin_bits>,
    early_margin: Register<margin_bits>,
    second_change: SignExtender<{ weight_bits + 1 }, { weight_bits + 2 }>,
    first_change: SignExtender<{ weight_bits + 1 }, { weight_bits + 2 }>,
    /// What the last two flips add, if the slot before keeps its state and if it flips.
    if_kept: Register<{ weight_bits + 2 }>,
    if_flipped: Register<{ weight_bits + 2 }>,
    late_change: SignExtender<{ weight_bits + 2 }, margin_bits>,
    must_rise: Flag,
    may_rise: Flag,
    may_fall: Flag,
    has_risen: Flag,
    has_fallen: Flag,
    has_flipped: Flag,
    decided: Flag,
    out_of_range: Flag,
    /// The member counts, as it is decided and one cycle after.
    counts: Register<2>,
    share: Register<margin_bits>,
    wide_share: SignExtender<margin_bits, cost_bits>,
    unused: Unused<cost_bits>,
    total: Register<energy_bits>,
}

impl Decider {
    pub fn new(shape: &Shape) -> Self {
        let energy_bits = shape.capacity.energy_bits();
        Self::from(DeciderFields {
            weight_bits: shape.capacity.weight_bits,
            sum_bits: shape.capacity.sum_bits,
            margin_bits: shape.margin_bits(),
            cost_bits: energy_bits.max(shape.margin_bits()),
            energy_bits,
        })
    }
}

impl Logic for Decider {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        clock!(
            self,
            clock,
            coin,
            states,
            chosen,
            moved,
            early_margin,
            if_kept,
            if_flipped,
            must_rise,
            may_rise
        );
        clock!(
            self,
            clock,
            may_fall,
            has_risen,
            has_fallen,
            has_flipped,
            decided,
            out_of_range,
            counts,
            share
        );
        self.coin.d.next =
            (self.draws_coin.val() && self.random.val()) || (self.has_own_coin.val() && self.state.val());
        self.states.d.next = (self.states.q.val() << 1) | bits(self.state.val(), 3);
        self.chosen.d.next = self.threshold[0].val();
        if self.coin.q.val() {
            self.chosen.d.next = self.threshold[1].val();
        }
        self.third_change.narrow.next =
            (self.minus[2].val() * self.has_risen.q.val()) | (self.plus[2].val() * self.has_fallen.q.val());
        self.moved.d.next = self.chosen.q.val() + self.third_change.wide.val();

        self.wide_sum.narrow.next = self.sum.val();
        self.early_margin.d.next = self.wide_sum.wide.val() - self.moved.q.val();
        self.second_change.narrow.next =
            (self.plus[1].val() * self.has_risen.q.val()) | (self.minus[1].val() * self.has_fallen.q.val());
        self.first_change.narrow.next = self.plus[0].val();
        if self.may_fall.q.val() {
            self.first_change.narrow.next = self.minus[0].val();
        }
        self.if_kept.d.next = self.second_change.wide.val();
        self.if_flipped.d.next = self.second_change.wide.val() + self.first_change.wide.val();
        self.is_on.next = self.states.q.val().get_bit(2);
        self.must_rise.d.next = self.gathers.val() && self.is_on.val();
        self.may_rise.d.next = self.probes.val() && !self.is_clamped.val() && !self.is_on.val();
        self.may_fall.d.next = self.probes.val() && !self.is_clamped.val() && self.is_on.val();
        self.kept_sum.next = self.sum.val() * !self.clears.val();
        self.out_of_range.d.next = (self.gathers.val() || self.probes.val() || self.scores.val())
            && (self.sum.val().get_bit(self.sum_sign_at.val())
                != self.sum.val().get_bit(self.guard_at.val()));
        self.overflows.next = self.out_of_range.q.val();

        self.late_change.narrow.next = self.if_kept.q.val();
        if self.has_flipped.q.val() {
            self.late_change.narrow.next = self.if_flipped.q.val();
        }
        self.margin.next = self.early_margin.q.val() + self.late_change.wide.val();
        self.is_below.next = self.margin.val().get_bit(self.sign_at.val());
        self.has_risen.d.next = self.must_rise.q.val() || (self.may_rise.q.val() && self.is_below.val());
        self.has_fallen.d.next = self.may_fall.q.val() && !self.is_below.val();
        self.has_flipped.d.next = self.must_rise.q.val()
            || (self.may_rise.q.val() && self.is_below.val())
            || (self.may_fall.q.val() && !self.is_below.val());
        self.decided.d.next = (self.may_rise.q.val() || self.may_fall.q.val()) && self.is_below.val();
        self.rose.next = self.has_risen.q.val();
        self.fell.next = self.has_fallen.q.val();
        self.new_state.next = self.decided.q.val();

        self.counts.d.next = (self.counts.q.val() << 1) | bits(self.scores.val() && self.is_on.val(), 2);
        self.share.d.next = self.margin.val();
        self.wide_share.narrow.next = self.share.q.val();
        self.unused.bits.next = self.wide_share.wide.val();
        if self.clears.val() {
            self.total.d.next = 0.into();
        } else if self.shift.val() {
            self.total.d.next = self.next_cost.val();
        } else if self.counts.q.val().get_bit(1) {
            self.total.d.next = self.total.q.val() + bits(self.wide_share.wide.val(), self.cost.width());
        }
        self.cost.next = self.total.q.val();
    }
}
