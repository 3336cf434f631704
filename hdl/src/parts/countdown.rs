//! A counter of what is left.

use lehr_netlist::prelude::*;

/// `empty` comes straight from a register, one cycle after `clear`, `load` or the last `step`.
#[derive(LogicBlock)]
pub struct Countdown {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub load: Signal<In, Bit>,
    pub value: Wire<In>,
    pub step: Signal<In, Bit>,
    pub empty: Signal<Out, Bit>,
    left: Register,
    at_zero: Flag,
}

impl Countdown {
    pub fn new(width: usize) -> Self {
        Self {
            header: Header::new("countdown", "Counts down from `value` and says when nothing is left."),
            clock: Signal::default(),
            clear: Signal::default(),
            load: Signal::default(),
            value: Wire::new(width),
            step: Signal::default(),
            empty: Signal::default(),
            left: Register::new(width),
            at_zero: Flag::default(),
        }
    }
}

impl Logic for Countdown {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, left, at_zero);
        self.empty.next = self.at_zero.q.val();
        if self.load.val() {
            self.left.d.next = self.value.val();
            self.at_zero.d.next = self.value.val() == 0;
        } else if self.step.val() {
            self.left.d.next = self.left.q.val() - 1;
            self.at_zero.d.next = self.left.q.val() == 1;
        }
        if self.clear.val() {
            self.at_zero.d.next = true;
        }
    }
}
