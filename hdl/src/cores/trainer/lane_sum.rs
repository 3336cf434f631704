//! A sum of many narrow terms.

use lehr_netlist::prelude::*;

/// Adds up one small count from each lane of a group. Latency 1.
#[circuit(new(terms, term_bits, width))]
pub struct LaneSum {
    pub clock: Signal<In, Clock>,
    /// The count of one lane.
    pub terms: [Wire<In, term_bits>; terms],
    /// The sum of the counts.
    pub total: Wire<Out, width>,
    term: Wire<Local, term_bits>,
    sum: Wire<Local, width>,
    held: Register<width>,
}

impl Logic for LaneSum {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.sum.next = 0.into();
        for i in 0..self.terms.len() {
            self.term.next = self.terms[i].val();
            self.sum.next = self.sum.val() + bits(self.term.val(), self.total.width());
        }
        self.held.d.next = self.sum.val();
        self.total.next = self.held.q.val();
    }
}
