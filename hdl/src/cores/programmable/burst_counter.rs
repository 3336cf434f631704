//! A stage of the pipeline that takes several cycles.

use lehr_netlist::prelude::*;

/// Holds a token for `last` + 1 cycles, from the one after it comes, and passes it on in the last.
#[circuit]
pub struct BurstCounter {
    pub clock: Signal<In, Clock>,
    /// Drops the token.
    pub clear: Signal<In, Bit>,
    /// Valid if its lowest bit is set. The next may come as this one is passed on.
    pub token: Wire<In, token_bits>,
    /// The cycles of a burst, less one.
    pub last: Wire<In, count_bits>,
    /// A token is held.
    pub active: Signal<Out, Bit>,
    /// The token in its last cycle, and else zero.
    pub passed: Wire<Out, token_bits>,
    /// Counts down from `last`. Only an indexed counter has it.
    pub index: Vec<Wire<Out>>,
    held: Register<token_bits>,
    left: Register<count_bits>,
    at_end: Flag,
}

impl BurstCounter {
    pub fn new(token_bits: usize, count_bits: usize, indexed: bool) -> Self {
        Self::from(BurstCounterFields {
            token_bits,
            count_bits,
            index: Wire::several(usize::from(indexed), count_bits),
        })
    }
}

impl Logic for BurstCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held);
        clock!(self, clock, left, at_end);
        self.active.next = self.held.q.val().get_bit(0);
        if self.active.val() && !self.at_end.q.val() {
            self.left.d.next = self.left.q.val() - 1;
            self.at_end.d.next = self.left.q.val() == 1;
        } else {
            self.held.d.next = self.token.val();
            self.left.d.next = self.last.val();
            self.at_end.d.next = self.last.val() == 0;
        }
        if self.clear.val() {
            self.held.d.next = 0.into();
        }
        self.passed.next = 0.into();
        if self.at_end.q.val() {
            self.passed.next = self.held.q.val();
        }
        for i in 0..self.index.len() {
            self.index[i].next = self.left.q.val();
        }
    }
}
