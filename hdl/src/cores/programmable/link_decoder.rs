//! From entries of the link RAM to neighbours and weights.

use super::{LinkRam, WEIGHT_BITS};
use crate::parts::Delay;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::{DIGIT_BITS, DIGIT_ESCAPE};
use lehr_netlist::prelude::*;

/// Splits each entry into a neighbour and a weight, and joins the two entries of a wide weight.
#[circuit]
pub struct LinkDecoder {
    pub clock: Signal<In, Clock>,
    /// Abandons the run.
    pub halt: Signal<In, Bit>,
    /// A sweep is under way.
    pub sweeping: Signal<In, Bit>,
    /// An entry is being read from the link RAM.
    pub fetch: Signal<In, Bit>,
    /// A row's sums are whole.
    pub capture: Signal<In, Bit>,
    /// A neighbour above a digit of its weight.
    pub entry: Wire<In, { row_bits + DIGIT_BITS }>,
    /// The row that the host reads.
    pub asked: Wire<In, row_bits>,
    /// Follows `entry` by one cycle. With no entry, it is `asked`.
    pub neighbour: Wire<Out, row_bits>,
    /// Follows `entry` by three cycles, when the neighbour's levels are at hand. Else zero.
    pub weight: Wire<Out, WEIGHT_BITS>,
    /// `capture`, delayed to meet the lanes. Between sweeps it stays high, which empties them.
    pub hand_over: Signal<Out, Bit>,
    digit_bits: Constant<DIGIT_BITS>,
    sign_at: Constant<{ DIGIT_BITS - 1 }>,
    escape: Constant<DIGIT_ESCAPE, DIGIT_BITS>,
    all_ones: Constant,
    fetched: Delay,
    captured: Delay,
    waiting: Delay<WEIGHT_BITS, 2>,
    valid: Signal<Local, Bit>,
    digit: Wire<Local, DIGIT_BITS>,
    high: Wire<Local, DIGIT_BITS>,
    escapes: Signal<Local, Bit>,
    row: Register<row_bits>,
    escaped: Flag,
    was_sweeping: Flag,
    saved: Register<DIGIT_BITS>,
    joined: Register<WEIGHT_BITS>,
}

impl LinkDecoder {
    pub fn new(capacity: &Capacity) -> Self {
        let latency = LinkRam::latency(capacity);
        Self::from(LinkDecoderFields {
            row_bits: capacity.row_bits(),
            all_ones: Constant::new((1 << DIGIT_BITS) - 1, DIGIT_BITS),
            fetched: Delay::clearable(1, latency),
            captured: Delay::new(1, latency + 2),
        })
    }
}

impl Logic for LinkDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, fetched, captured, waiting, row, escaped, was_sweeping, saved, joined);
        self.fetched.clear[0].next = self.halt.val();
        self.fetched.source.next = bits(self.fetch.val(), 1);
        self.valid.next = self.fetched.delayed.val().any();
        self.was_sweeping.d.next = self.sweeping.val();
        self.captured.source.next = bits(self.capture.val() || !self.was_sweeping.q.val(), 1);
        self.hand_over.next = self.captured.delayed.val().any();

        if self.valid.val() {
            self.row.d.next = bits(self.entry.val() >> self.digit_bits.val(), self.row.d.width());
        } else {
            self.row.d.next = self.asked.val();
        }
        self.neighbour.next = self.row.q.val();

        self.digit.next = bits(self.entry.val(), DIGIT_BITS);
        self.escapes.next = (self.digit.val() == self.escape.val()) && !self.escaped.q.val();
        self.escaped.d.next = self.valid.val() && self.escapes.val();
        self.saved.d.next = bits(self.entry.val() >> self.digit_bits.val(), DIGIT_BITS);
        if self.escaped.q.val() {
            self.high.next = self.saved.q.val();
        } else if self.digit.val().get_bit(self.sign_at.val()) {
            self.high.next = self.all_ones.val();
        } else {
            self.high.next = 0.into();
        }
        self.joined.d.next = 0.into();
        if self.valid.val() && !self.escapes.val() {
            self.joined.d.next = (bits(self.high.val(), WEIGHT_BITS) << self.digit_bits.val())
                | bits(self.digit.val(), WEIGHT_BITS);
        }
        self.waiting.source.next = self.joined.q.val();
        self.weight.next = self.waiting.delayed.val();
    }
}
