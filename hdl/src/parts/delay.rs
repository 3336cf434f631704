//! A line of registers.

use lehr_netlist::prelude::*;

/// Delays a value by a whole number of cycles, which may be none.
#[circuit(inline)]
pub struct Delay {
    pub clock: Signal<In, Clock>,
    /// Drops all that is on its way. Only a clearable delay has it.
    pub clear: Vec<Signal<In, Bit>>,
    /// The value to delay.
    pub source: Wire<In, width>,
    /// Follows `source` by one cycle for each stage.
    pub delayed: Wire<Out, width>,
    stage: Vec<Register>,
}

impl Delay {
    pub fn new(width: usize, cycles: usize) -> Self {
        Self::from(DelayFields { width, clear: Vec::new(), stage: Register::several(cycles, width) })
    }

    pub fn clearable(width: usize, cycles: usize) -> Self {
        Self { clear: vec![Signal::default()], ..Self::new(width, cycles) }
    }
}

impl Logic for Delay {
    #[hdl_gen]
    fn update(&mut self) {
        self.delayed.next = self.source.val();
        for i in 0..self.stage.len() {
            self.stage[i].clock.next = self.clock.val();
            self.stage[i].d.next = self.delayed.val();
            for j in 0..self.clear.len() {
                if self.clear[j].val() {
                    self.stage[i].d.next = 0.into();
                }
            }
            self.delayed.next = self.stage[i].q.val();
        }
    }
}
