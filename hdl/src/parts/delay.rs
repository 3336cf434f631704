//! A line of registers.

use lehr_netlist::prelude::*;

/// Delays a value by a whole number of cycles, which may be none.
#[circuit(inline)]
pub struct Delay {
    pub clock: Signal<In, Clock>,
    /// The value to delay.
    pub source: Wire<In>,
    /// Follows `source` by one cycle for each stage.
    pub delayed: Wire<Out>,
    stage: Vec<Register>,
}

impl Delay {
    pub fn new(width: usize, cycles: usize) -> Self {
        Self::from(DelayFields {
            source: Wire::new(width),
            delayed: Wire::new(width),
            stage: Register::several(cycles, width),
        })
    }
}

impl Logic for Delay {
    #[hdl_gen]
    fn update(&mut self) {
        self.delayed.next = self.source.val();
        for i in 0..self.stage.len() {
            self.stage[i].clock.next = self.clock.val();
            self.stage[i].d.next = self.delayed.val();
            self.delayed.next = self.stage[i].q.val();
        }
    }
}
