use lehr_netlist::prelude::*;

/// Drives an LED: lit for the last quarter of every 2^26 cycles, and from two cycles after `activity` until
/// the next multiple of 2^23.
#[derive(LogicBlock)]
pub struct StatusLed {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub activity: Signal<In, Bit>,
    pub led: Signal<Out, Bit>,
    cycles: Register,
    late_half: Flag,
    recent: Flag,
    lit: Flag,
}

impl Default for StatusLed {
    fn default() -> Self {
        Self {
            header: Header::new("status_led", "Blinks an LED as a heartbeat, and lights it on activity."),
            clock: Signal::default(),
            reset: Signal::default(),
            activity: Signal::default(),
            led: Signal::default(),
            cycles: Register::new(26),
            late_half: Flag::default(),
            recent: Flag::default(),
            lit: Flag::default(),
        }
    }
}

impl Logic for StatusLed {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, recent);
        clock!(self, clock, cycles, late_half, lit);
        self.cycles.d.next = self.cycles.q.val() + 1;
        self.late_half.d.next = self.cycles.q.val().get_bit(22);
        if self.activity.val() {
            self.recent.d.next = true;
        } else if self.late_half.q.val() && !self.cycles.q.val().get_bit(22) {
            self.recent.d.next = false;
        }
        if self.reset.val() {
            self.cycles.d.next = 0.into();
            self.recent.d.next = false;
        }
        self.lit.d.next = self.recent.q.val() || bits(self.cycles.q.val() >> 24, 2) == 3;
        self.led.next = self.lit.q.val();
    }
}
