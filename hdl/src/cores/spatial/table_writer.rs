//! One sigmoid that fills a small memory in every slot.

use crate::parts::Sigmoid;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// The cycles from a count to its threshold: the register of the size, then the sigmoid.
const LATENCY: u64 = 1 + Sigmoid::LATENCY as u64;

/// At each new step, writes the threshold of every size of gap to the slots' memories. Sweeps wait meanwhile.
#[circuit]
pub struct TableWriter {
    pub clock: Signal<In, Clock>,
    /// Abandons the table.
    pub clear: Signal<In, Bit>,
    /// The next step begins.
    pub take: Signal<In, Bit>,
    /// The inverse temperature of that step, from two cycles after `take`.
    pub beta: Wire<In>,
    /// A sweep is under way.
    pub sweeping: Signal<In, Bit>,
    /// No sweep may be launched.
    pub busy: Signal<Out, Bit>,
    /// `threshold` is to be written.
    pub write: Signal<Out, Bit>,
    /// The size of gap that it belongs to.
    pub magnitude: Wire<Out, magnitude_bits>,
    /// The chance of going against such a gap.
    pub threshold: Wire<Out>,
    first_count: Constant<LATENCY, count_bits>,
    last_count: Constant,
    sigmoid_latency: Constant,
    filling: Flag,
    count: Register<count_bits>,
    size: Register<magnitude_bits>,
    sigmoid: Sigmoid,
}

impl TableWriter {
    /// A writer for gaps whose size is up to `largest`.
    pub fn new(curve: &lehr_model::sigmoid::Sigmoid, largest: u64) -> Self {
        let magnitude_bits = bits_for(largest);
        let count_bits = bits_for(largest + LATENCY);
        Self::from(TableWriterFields {
            magnitude_bits,
            count_bits,
            beta: Wire::new(curve.beta_bits() as usize),
            threshold: Wire::new(curve.prob_bits() as usize),
            last_count: Constant::new(largest + LATENCY, count_bits),
            sigmoid_latency: Constant::new((LATENCY - 1) % (1 << magnitude_bits), magnitude_bits),
            sigmoid: Sigmoid::in_halves(curve, magnitude_bits),
        })
    }
}

impl Logic for TableWriter {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, filling, count, size, sigmoid);
        self.count.d.next = 0.into();
        self.filling.d.next = self.take.val();
        if self.filling.q.val() {
            self.count.d.next = self.count.q.val() + 1;
            self.filling.d.next = self.count.q.val() != self.last_count.val();
        }
        if self.clear.val() {
            self.filling.d.next = false;
        }
        self.size.d.next = bits(self.count.q.val(), self.magnitude.width());
        self.sigmoid.magnitude.next = self.size.q.val();
        self.sigmoid.beta.next = self.beta.val();

        self.busy.next = self.filling.q.val() || self.sweeping.val();
        self.write.next = self.filling.q.val() && (self.count.q.val() >= self.first_count.val());
        self.magnitude.next = self.size.q.val() - self.sigmoid_latency.val();
        self.threshold.next = self.sigmoid.threshold.val();
    }
}
