//! The number of a later run.

use crate::control::DATA_BITS;
use lehr_netlist::prelude::*;

/// `run` follows the inputs by one cycle, long before a seeder needs it.
#[derive(LogicBlock)]
pub struct RunNumber {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub first: Wire<In>,
    pub ahead: Wire<In>,
    pub run: Wire<Out>,
    held: Register,
}

impl Default for RunNumber {
    fn default() -> Self {
        Self {
            header: Header::new(
                "run_number",
                "The number of the run so far `ahead` of the `first`. Latency 1.",
            ),
            clock: Signal::default(),
            first: Wire::new(DATA_BITS),
            ahead: Wire::new(DATA_BITS),
            run: Wire::new(DATA_BITS),
            held: Register::new(DATA_BITS),
        }
    }
}

impl Logic for RunNumber {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.held.d.next = self.first.val() + self.ahead.val();
        self.run.next = self.held.q.val();
    }
}
