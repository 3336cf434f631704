use lehr_netlist::prelude::*;

/// Lights an LED for the last quarter of every 2^26 cycles, as a heartbeat, and on activity.
#[circuit]
pub struct StatusLed {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Lights the LED from two cycles later until the next multiple of 2^23 cycles.
    pub activity: Signal<In, Bit>,
    /// Active high.
    pub led: Signal<Out, Bit>,
    cycles: Register<26>,
    was_bit_22: Flag,
    recently_active: Flag,
    lit: Flag,
}

impl Logic for StatusLed {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, recently_active);
        clock!(self, clock, cycles, was_bit_22, lit);
        self.cycles.d.next = self.cycles.q.val() + 1;
        self.was_bit_22.d.next = self.cycles.q.val().get_bit(22);
        if self.activity.val() {
            self.recently_active.d.next = true;
        } else if self.was_bit_22.q.val() && !self.cycles.q.val().get_bit(22) {
            self.recently_active.d.next = false;
        }
        if self.reset.val() {
            self.cycles.d.next = 0.into();
            self.recently_active.d.next = false;
        }
        self.lit.d.next = self.recently_active.q.val() || bits(self.cycles.q.val() >> 24, 2) == 3;
        self.led.next = self.lit.q.val();
    }
}
