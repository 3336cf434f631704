//! The number of a later run.

use crate::control::DATA_BITS;
use lehr_netlist::prelude::*;

/// The number of a later run.
#[circuit(inline)]
pub struct RunNumber {
    pub clock: Signal<In, Clock>,
    /// The number of the first run.
    pub first: Wire<In, DATA_BITS>,
    /// How many runs later this one is.
    pub ahead: Wire<In, DATA_BITS>,
    /// `first` plus `ahead`, one cycle later: long before a seeder needs it.
    pub run: Wire<Out, DATA_BITS>,
    held: Register<DATA_BITS>,
}

impl Logic for RunNumber {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.held.d.next = self.first.val() + self.ahead.val();
        self.run.next = self.held.q.val();
    }
}
