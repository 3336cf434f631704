use super::baud_timer::BaudTimer;
use lehr_netlist::prelude::*;

/// What goes on the line at the next tick.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    StartBit,
    DataBits,
    StopBit,
}

/// Sends 8N1 bytes.
#[circuit]
pub struct UartTransmitter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Takes `data`. It may be high for one cycle while `ready` is.
    pub start: Signal<In, Bit>,
    /// The byte to send.
    pub data: Wire<In, 8>,
    /// Falls after `start` and rises as the stop bit begins, so bytes can follow without a gap.
    pub ready: Signal<Out, Bit>,
    /// The serial line.
    pub tx: Signal<Out, Bit>,
    phase: State<Phase>,
    shifter: Register<8>,
    /// The inverse of the pin, so that the line is idle when the FPGA starts with its registers at zero.
    line_low: Flag,
    timer: BaudTimer,
    bit_count: Register<3>,
}

impl UartTransmitter {
    pub fn new(cycles_per_bit: f64) -> Self {
        Self::from(UartTransmitterFields { timer: BaudTimer::new(cycles_per_bit, 1.0) })
    }
}

impl Logic for UartTransmitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, bit_count, shifter, line_low);
        clock!(self, clock, timer);
        self.timer.run.next = !self.reset.val();
        if self.start.val() {
            self.shifter.d.next = self.data.val();
            self.bit_count.d.next = 0.into();
            self.phase.d.next = Phase::StartBit;
        } else if self.timer.tick.val() {
            self.line_low.d.next = false;
            match self.phase.q.val() {
                Phase::StartBit => {
                    self.line_low.d.next = true;
                    self.phase.d.next = Phase::DataBits;
                }
                Phase::DataBits => {
                    self.line_low.d.next = !self.shifter.q.val().get_bit(0);
                    self.shifter.d.next = self.shifter.q.val() >> 1;
                    self.bit_count.d.next = self.bit_count.q.val() + 1;
                    if self.bit_count.q.val() == 7 {
                        self.phase.d.next = Phase::StopBit;
                    }
                }
                _ => self.phase.d.next = Phase::Idle,
            }
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
            self.line_low.d.next = false;
        }
        self.ready.next = self.phase.q.val() == Phase::Idle;
        self.tx.next = !self.line_low.q.val();
    }
}
