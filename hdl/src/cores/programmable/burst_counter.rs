//! A stage of the pipeline that takes several cycles.

use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Keeps a token for `last` + 1 cycles, from the one after it comes, and passes it on in the last.
A token has its lowest bit set, and the next may come as this one is passed on.";

/// `passed` follows `token` by `last` + 1 cycles.
#[derive(LogicBlock)]
pub struct BurstCounter {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub token: Wire<In>,
    pub last: Wire<In>,
    pub active: Signal<Out, Bit>,
    pub passed: Wire<Out>,
    /// Counts down from `last`. Present only in a burst that is `indexed`.
    pub index: Vec<Wire<Out>>,
    held: Register,
    left: Register,
    at_end: Flag,
}

impl BurstCounter {
    pub fn new(token_bits: usize, count_bits: usize, indexed: bool) -> Self {
        Self {
            header: Header::new(format!("burst_counter_w{count_bits}"), SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            token: Wire::new(token_bits),
            last: Wire::new(count_bits),
            active: Signal::default(),
            passed: Wire::new(token_bits),
            index: Wire::several(usize::from(indexed), count_bits),
            held: Register::new(token_bits),
            left: Register::new(count_bits),
            at_end: Flag::default(),
        }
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
        self.passed.next = self.held.q.val() * self.at_end.q.val();
        for i in 0..self.index.len() {
            self.index[i].next = self.left.q.val();
        }
    }
}
