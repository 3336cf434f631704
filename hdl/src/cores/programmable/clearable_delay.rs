//! A delay that can be emptied, so that a halted run leaves no token on its way.

use lehr_netlist::prelude::*;

/// Delays a value by at least one cycle.
#[circuit(inline)]
pub struct ClearableDelay {
    pub clock: Signal<In, Clock>,
    /// Drops all that is on its way.
    pub clear: Signal<In, Bit>,
    /// The value to delay.
    pub source: Wire<In>,
    /// Follows `source` by one cycle for each stage.
    pub delayed: Wire<Out>,
    stage: Vec<Register>,
}

impl ClearableDelay {
    pub fn new(width: usize, cycles: usize) -> Self {
        Self::from(ClearableDelayFields {
            source: Wire::new(width),
            delayed: Wire::new(width),
            stage: Register::several(cycles, width),
        })
    }
}

impl Logic for ClearableDelay {
    #[hdl_gen]
    fn update(&mut self) {
        self.delayed.next = self.source.val();
        for i in 0..self.stage.len() {
            self.stage[i].clock.next = self.clock.val();
            self.stage[i].d.next = self.delayed.val();
            if self.clear.val() {
                self.stage[i].d.next = 0.into();
            }
            self.delayed.next = self.stage[i].q.val();
        }
    }
}
