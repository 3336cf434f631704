//! A line of registers.

use lehr_netlist::prelude::*;

/// `delayed` follows `source` by the cycles given, which may be none.
#[derive(LogicBlock)]
pub struct Delay {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub source: Wire<In>,
    pub delayed: Wire<Out>,
    stage: Vec<Register>,
}

impl Delay {
    pub fn new(width: usize, cycles: usize) -> Self {
        Self {
            header: Header::new(format!("delay_of_{cycles}_w{width}"), "Delays a value by whole cycles."),
            clock: Signal::default(),
            source: Wire::new(width),
            delayed: Wire::new(width),
            stage: Register::several(cycles, width),
        }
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
