//! The number of a later run.

use crate::control::DATA_BITS;
use lehr_netlist::prelude::*;

/// The number of a later run.
#[circuit(inline)]
pub struct RunNumber {
    pub clock: Signal<In, Clock>,
    /// The number of the first run.
    pub first: Wire<In>,
    /// How many runs later this one is.
    pub ahead: Wire<In>,
    /// `first` plus `ahead`, one cycle later: long before a seeder needs it.
    pub run: Wire<Out>,
    held: Register,
}

impl Default for RunNumber {
    fn default() -> Self {
        Self::from(RunNumberFields {
            first: Wire::new(DATA_BITS),
            ahead: Wire::new(DATA_BITS),
            run: Wire::new(DATA_BITS),
            held: Register::new(DATA_BITS),
        })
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
