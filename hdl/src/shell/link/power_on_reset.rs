use lehr_netlist::prelude::*;

/// Holds `reset` high from power-on until the PLL has been locked for 64 cycles, which is long enough for
/// pipelines without a reset to drain.
#[circuit]
pub struct PowerOnReset {
    pub clock: Signal<In, Clock>,
    /// The PLL's lock; asynchronous.
    pub locked: Signal<In, Bit>,
    /// Synchronous. It rises again six cycles after `locked` falls.
    pub reset: Signal<Out, Bit>,
    synchroniser: Register,
    locked_cycles: Register,
    /// A pipeline, since the PLL is in a corner of the chip.
    released: Register,
}

impl Default for PowerOnReset {
    fn default() -> Self {
        Self::from(PowerOnResetFields {
            synchroniser: Register::zero_at_power_on(2),
            locked_cycles: Register::zero_at_power_on(7),
            released: Register::zero_at_power_on(3),
        })
    }
}

impl Logic for PowerOnReset {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, synchroniser, locked_cycles, released);
        self.synchroniser.d.next = (self.synchroniser.q.val() << 1) | bits(self.locked.val(), 2);
        self.released.d.next = (self.released.q.val() << 1) | bits(self.locked_cycles.q.val().get_bit(6), 3);
        self.reset.next = !self.released.q.val().get_bit(2);
        if !self.synchroniser.q.val().get_bit(1) {
            self.locked_cycles.d.next = 0.into();
        } else if !self.locked_cycles.q.val().get_bit(6) {
            self.locked_cycles.d.next = self.locked_cycles.q.val() + 1;
        }
    }
}
