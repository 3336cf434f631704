use super::baud_timer::BaudTimer;
use lehr_netlist::prelude::*;

/// A falling edge is seen half a cycle late on average, the timer starts a cycle after that, and it rounds
/// up by another half.
const START_LAG: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    StartBit,
    DataBits,
    StopBit,
}

/// Receives 8N1 bytes, sampling each bit in its middle. The level of the stop bit is ignored, since the
/// checksum judges the frame.
#[circuit]
pub struct UartReceiver {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The serial line; asynchronous.
    pub rx: Signal<In, Bit>,
    /// High for one cycle in the middle of the stop bit.
    pub valid: Signal<Out, Bit>,
    /// The byte. It is steady from one bit time before `valid` to one after.
    pub data: Wire<Out, 8>,
    phase: State<Phase>,
    idle: Signal<Local, Bit>,
    metastable: Flag,
    level: Flag,
    shifter: Register<8>,
    received: Flag,
    timer: BaudTimer,
    bit_count: Register<3>,
}

impl UartReceiver {
    pub fn new(cycles_per_bit: f64) -> Self {
        Self::from(UartReceiverFields {
            timer: BaudTimer::new(cycles_per_bit, cycles_per_bit / 2.0 - START_LAG),
        })
    }
}

impl Logic for UartReceiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, bit_count, shifter);
        clock!(self, clock, metastable, level, received, timer);
        self.metastable.d.next = self.rx.val();
        self.level.d.next = self.metastable.q.val();
        self.received.d.next = false;
        match self.phase.q.val() {
            Phase::Idle => {
                self.bit_count.d.next = 0.into();
                if !self.level.q.val() {
                    self.phase.d.next = Phase::StartBit;
                }
            }
            Phase::StartBit => {
                // A start bit that is gone by its middle was a glitch.
                if self.timer.tick.val() && self.level.q.val() {
                    self.phase.d.next = Phase::Idle;
                } else if self.timer.tick.val() {
                    self.phase.d.next = Phase::DataBits;
                }
            }
            Phase::DataBits => {
                if self.timer.tick.val() {
                    self.shifter.d.next = (self.shifter.q.val() >> 1) | (bits(self.level.q.val(), 8) << 7);
                    self.bit_count.d.next = self.bit_count.q.val() + 1;
                    if self.bit_count.q.val() == 7 {
                        self.phase.d.next = Phase::StopBit;
                    }
                }
            }
            Phase::StopBit => {
                if self.timer.tick.val() {
                    self.received.d.next = true;
                    self.phase.d.next = Phase::Idle;
                }
            }
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
        }
        self.idle.next = self.phase.q.val() == Phase::Idle;
        self.timer.run.next = !self.idle.val();
        self.valid.next = self.received.q.val();
        self.data.next = self.shifter.q.val();
    }
}
