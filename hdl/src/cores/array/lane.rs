//! The arithmetic of one run.

use lehr_model::array::BANKS;
use lehr_netlist::prelude::*;

const COUNT_BITS: usize = 3;

/// Counts the digits that pull a unit the way of this run's coin, four a cycle, on top of a start that the
/// whole group shares. If the sum reaches its top bit the unit follows the coin, and otherwise goes against it.
/// Stages are counted from the cycle in which the banks are addressed.
#[circuit(new(sum_bits))]
pub struct Lane {
    pub clock: Signal<In, Clock>,
    /// Stage 2: the coin.
    pub coin: Signal<In, Bit>,
    /// Stage 2: the state that each bank read.
    pub neighbours: Wire<In, BANKS>,
    /// Stage 2: the banks whose digit is negative.
    pub negative: Wire<In, BANKS>,
    /// Stage 2: the banks that count.
    pub live: Wire<In, BANKS>,
    /// Stage 4: the sum starts again from `start`.
    pub load: Signal<In, Bit>,
    /// Stage 4. Without `load`, all ones halve the sum and all zeros keep it, so each bit takes one LUT.
    pub start: Wire<In, sum_bits>,
    /// Stage 4: the next bit of the threshold, which is added just below the top of the sum.
    pub inject: Signal<In, Bit>,
    /// Stage 5: the coin again.
    pub late_coin: Signal<In, Bit>,
    /// Stage 5: the result is the lowest bit of the sum, and not a decision.
    pub emit: Signal<In, Bit>,
    /// Stage 6: the new state.
    pub result: Signal<Out, Bit>,
    top_at: Constant<{ sum_bits - 1 }>,
    inject_at: Constant<{ sum_bits - 2 }>,
    odd_pairs: Wire<Local, 2>,
    full_pairs: Wire<Local, 2>,
    twos: Signal<Local, Bit>,
    fours: Signal<Local, Bit>,
    base: Wire<Local, sum_bits>,
    pulls: Register<BANKS>,
    count: Register<COUNT_BITS>,
    sum: Register<sum_bits>,
    decided: Flag,
}

impl Logic for Lane {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, pulls, count, sum, decided);
        if self.coin.val() {
            self.pulls.d.next = (self.neighbours.val() ^ self.negative.val()) & self.live.val();
        } else {
            self.pulls.d.next = (self.neighbours.val() ^ !self.negative.val()) & self.live.val();
        }

        // Half adders, since synthesis would spend a carry chain on a sum where three LUTs do.
        self.odd_pairs.next = bits(self.pulls.q.val(), 2) ^ bits(self.pulls.q.val() >> 2, 2);
        self.full_pairs.next = bits(self.pulls.q.val(), 2) & bits(self.pulls.q.val() >> 2, 2);
        self.fours.next = self.full_pairs.val() == 3;
        self.twos.next = (self.odd_pairs.val() == 3) || (self.full_pairs.val().any() && !self.fours.val());
        self.count.d.next = (bits(self.fours.val(), COUNT_BITS) << 2)
            | (bits(self.twos.val(), COUNT_BITS) << 1)
            | bits(self.odd_pairs.val().get_bit(0) ^ self.odd_pairs.val().get_bit(1), COUNT_BITS);

        if self.load.val() {
            self.base.next = self.start.val();
        } else {
            self.base.next =
                (self.start.val() & (self.sum.q.val() >> 1)) | (!self.start.val() & self.sum.q.val());
        }
        self.sum.d.next = self.base.val()
            + ((bits(self.inject.val(), self.base.width()) << self.inject_at.val())
                | bits(self.count.q.val(), self.base.width()));

        if self.emit.val() {
            self.decided.d.next = self.sum.q.val().get_bit(0);
        } else {
            self.decided.d.next = self.sum.q.val().get_bit(self.top_at.val()) == self.late_coin.val();
        }
        self.result.next = self.decided.q.val();
    }
}
