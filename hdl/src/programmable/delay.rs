//! A chain of registers.

use lehr_netlist::prelude::*;

/// `late` follows `early` by the cycles given, at least one.
#[derive(LogicBlock)]
pub struct Delay {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub early: Wire<In>,
    pub late: Wire<Out>,
    stage: Vec<Register>,
    carried: Wire<Local>,
}

impl Delay {
    pub fn new(width: usize, cycles: usize) -> Self {
        Self {
            header: Header::new(
                format!("delay_of_{cycles}_w{width}"),
                "Delays a value. `clear` drops all that is on its way.",
            ),
            clock: Signal::default(),
            clear: Signal::default(),
            early: Wire::new(width),
            late: Wire::new(width),
            stage: Register::several(cycles, width),
            carried: Wire::new(width),
        }
    }
}

impl Logic for Delay {
    #[hdl_gen]
    fn update(&mut self) {
        self.carried.next = self.early.val();
        for i in 0..self.stage.len() {
            self.stage[i].clock.next = self.clock.val();
            self.stage[i].d.next = self.carried.val() * !self.clear.val();
            self.carried.next = self.stage[i].q.val();
        }
        self.late.next = self.carried.val();
    }
}
