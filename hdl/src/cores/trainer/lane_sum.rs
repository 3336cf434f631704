//! A sum of many narrow terms.

use lehr_netlist::prelude::*;

/// `total` follows `terms` by one cycle.
#[derive(LogicBlock)]
pub struct LaneSum {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub terms: Vec<Wire<In>>,
    pub total: Wire<Out>,
    term: Wire<Local>,
    sum: Wire<Local>,
    held: Register,
}

impl LaneSum {
    pub fn new(terms: usize, term_bits: usize, width: usize) -> Self {
        Self {
            header: Header::new(
                format!("lane_sum_of_{terms}_w{term_bits}"),
                "Counts what a group's lanes report. Latency 1.",
            ),
            clock: Signal::default(),
            terms: Wire::several(terms, term_bits),
            total: Wire::new(width),
            term: Wire::new(term_bits),
            sum: Wire::new(width),
            held: Register::new(width),
        }
    }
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
