use super::baud_timer::BaudTimer;
use lehr_netlist::prelude::*;

/// A falling edge is seen half a cycle late on average, the timer starts a cycle after that, and it rounds
/// up by another half.
const START_LAG: f64 = 2.0;

/// Receives 8N1 bytes from an asynchronous pin, sampling each bit in its middle.
///
/// `valid` is high for one cycle in the middle of the stop bit. `data` holds from a bit time before that
/// until a bit time after. The level of the stop bit is ignored: the checksum judges the frame.
#[derive(LogicBlock)]
pub struct UartReceiver {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub rx: Signal<In, Bit>,
    pub valid: Signal<Out, Bit>,
    pub data: Wire<Out>,
    unsettled: Flag,
    level: Flag,
    busy: Flag,
    /// One-hot: the start bit, eight data bits, the stop bit.
    position: Register,
    shifter: Register,
    received: Flag,
    timer: BaudTimer,
}

impl UartReceiver {
    pub fn new(cycles_per_bit: f64) -> Self {
        Self {
            header: Header::new("uart_receiver", "Receives 8N1 bytes, sampling each bit in its middle."),
            clock: Signal::default(),
            reset: Signal::default(),
            rx: Signal::default(),
            valid: Signal::default(),
            data: Wire::new(8),
            unsettled: Flag::default(),
            level: Flag::default(),
            busy: Flag::default(),
            position: Register::new(10),
            shifter: Register::new(8),
            received: Flag::default(),
            timer: BaudTimer::new("uart_sample_timer", cycles_per_bit, cycles_per_bit / 2.0 - START_LAG),
        }
    }
}

impl Logic for UartReceiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, busy, position, shifter);
        clock!(self, clock, unsettled, level, received, timer);
        self.unsettled.d.next = self.rx.val();
        self.level.d.next = self.unsettled.q.val();
        self.timer.run.next = self.busy.q.val();
        self.received.d.next = self.busy.q.val() && self.timer.tick.val() && self.position.q.val().get_bit(9);
        if !self.busy.q.val() {
            self.busy.d.next = !self.level.q.val();
            self.position.d.next = 1.into();
        } else if self.timer.tick.val() {
            self.position.d.next = self.position.q.val() << 1;
            // A start bit that is gone by its middle was a glitch.
            if self.position.q.val().get_bit(9) || (self.position.q.val().get_bit(0) && self.level.q.val()) {
                self.busy.d.next = false;
            }
            if !self.position.q.val().get_bit(9) {
                self.shifter.d.next = (self.shifter.q.val() >> 1) | (bits(self.level.q.val(), 8) << 7);
            }
        }
        if self.reset.val() {
            self.busy.d.next = false;
        }
        self.valid.next = self.received.q.val();
        self.data.next = self.shifter.q.val();
    }
}
