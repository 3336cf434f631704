//! A delay that can be emptied, so that a halted run leaves no token on its way.

use lehr_netlist::prelude::*;

/// `delayed` follows `source` by the cycles given, at least one.
#[derive(LogicBlock)]
pub struct ClearableDelay {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub source: Wire<In>,
    pub delayed: Wire<Out>,
    stage: Vec<Register>,
    carried: Wire<Local>,
}

impl ClearableDelay {
    pub fn new(width: usize, cycles: usize) -> Self {
        Self {
            header: Header::new(
                format!("clearable_delay_of_{cycles}_w{width}"),
                "Delays a value. `clear` drops all that is on its way.",
            ),
            clock: Signal::default(),
            clear: Signal::default(),
            source: Wire::new(width),
            delayed: Wire::new(width),
            stage: Register::several(cycles, width),
            carried: Wire::new(width),
        }
    }
}

impl Logic for ClearableDelay {
    #[hdl_gen]
    fn update(&mut self) {
        self.carried.next = self.source.val();
        for i in 0..self.stage.len() {
            self.stage[i].clock.next = self.clock.val();
            self.stage[i].d.next = self.carried.val() * !self.clear.val();
            self.carried.next = self.stage[i].q.val();
        }
        self.delayed.next = self.carried.val();
    }
}
