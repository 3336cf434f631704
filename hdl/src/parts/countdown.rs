//! A counter of what is left.

use lehr_netlist::prelude::*;

/// Counts down from `value` and says when nothing is left.
#[circuit(new(width))]
pub struct Countdown {
    pub clock: Signal<In, Clock>,
    /// Empties the counter. It overrides `load`.
    pub clear: Signal<In, Bit>,
    /// Takes `value`. It overrides `step`.
    pub load: Signal<In, Bit>,
    /// The number of steps to count.
    pub value: Wire<In, width>,
    /// Counts one down.
    pub step: Signal<In, Bit>,
    /// Straight from a register, one cycle after `clear`, `load` or the last `step`.
    pub empty: Signal<Out, Bit>,
    left: Register<width>,
    at_zero: Flag,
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
