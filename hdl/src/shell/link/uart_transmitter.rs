use super::baud_timer::BaudTimer;
use lehr_netlist::prelude::*;

/// Sends 8N1 bytes.
///
/// `start` may be high for one cycle while `ready` is, and takes `data`. `ready` falls in the next cycle and
/// rises as the stop bit begins, so bytes can follow each other without a gap.
#[derive(LogicBlock)]
pub struct UartTransmitter {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub data: Wire<In>,
    pub ready: Signal<Out, Bit>,
    pub tx: Signal<Out, Bit>,
    /// A one for each bit still to send.
    unsent: Register,
    shifter: Register,
    /// The inverse of the pin, so that the line is idle when the FPGA starts with its registers at zero.
    spacing: Flag,
    timer: BaudTimer,
}

impl UartTransmitter {
    pub fn new(cycles_per_bit: f64) -> Self {
        Self {
            header: Header::new("uart_transmitter", "Sends 8N1 bytes."),
            clock: Signal::default(),
            reset: Signal::default(),
            start: Signal::default(),
            data: Wire::new(8),
            ready: Signal::default(),
            tx: Signal::default(),
            unsent: Register::new(10),
            shifter: Register::new(9),
            spacing: Flag::default(),
            timer: BaudTimer::new("uart_send_timer", cycles_per_bit, 1.0),
        }
    }
}

impl Logic for UartTransmitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, unsent, shifter, spacing);
        clock!(self, clock, timer);
        self.timer.run.next = !self.reset.val();
        if self.timer.tick.val() {
            self.spacing.d.next = self.unsent.q.val().get_bit(0) && !self.shifter.q.val().get_bit(0);
            self.shifter.d.next = (self.shifter.q.val() >> 1) | 0x100;
            self.unsent.d.next = self.unsent.q.val() >> 1;
        }
        if self.start.val() {
            self.shifter.d.next = bits(self.data.val(), 9) << 1;
            self.unsent.d.next = 0x3FF.into();
        }
        if self.reset.val() {
            self.unsent.d.next = 0.into();
            self.spacing.d.next = false;
        }
        self.ready.next = !self.unsent.q.val().get_bit(0);
        self.tx.next = !self.spacing.q.val();
    }
}
