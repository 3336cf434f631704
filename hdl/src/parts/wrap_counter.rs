//! The upper half of a long counter.

use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Counts how often another counter has wrapped round, so that no carry has to cross both.";

/// `laps` changes one cycle after `top_bit` falls, and is zero one cycle after `clear`.
#[derive(LogicBlock)]
pub struct WrapCounter {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// That of the other counter.
    pub clear: Signal<In, Bit>,
    pub top_bit: Signal<In, Bit>,
    pub laps: Wire<Out>,
    was_high: Flag,
    count: Register,
}

impl WrapCounter {
    pub fn new(width: usize) -> Self {
        Self {
            header: Header::new("wrap_counter", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            top_bit: Signal::default(),
            laps: Wire::new(width),
            was_high: Flag::default(),
            count: Register::new(width),
        }
    }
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
        self.laps.next = self.count.q.val();
    }
}
