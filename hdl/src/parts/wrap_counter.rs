//! The upper half of a long counter.

use lehr_netlist::prelude::*;

/// Counts how often another counter has wrapped round, so that no carry has to cross both.
#[circuit(inline, new(width))]
pub struct WrapCounter {
    pub clock: Signal<In, Clock>,
    /// The other counter's clear.
    pub clear: Signal<In, Bit>,
    /// The other counter's top bit.
    pub top_bit: Signal<In, Bit>,
    /// Steps one cycle after `top_bit` falls, and is zero one cycle after `clear`.
    pub wraps: Wire<Out, width>,
    was_high: Flag,
    count: Register<width>,
}

impl Logic for WrapCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_high, count);
        self.was_high.d.next = self.top_bit.val() && !self.clear.val();
        if self.clear.val() {
            self.count.d.next = 0.into();
        } else if self.was_high.q.val() && !self.top_bit.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        self.wraps.next = self.count.q.val();
    }
}
