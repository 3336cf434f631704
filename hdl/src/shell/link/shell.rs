use super::deframer::Deframer;
use super::executor::Executor;
use super::framer::Framer;
use super::power_on_reset::PowerOnReset;
use super::protocol::COUNT_BITS;
use super::status_led::StatusLed;
use super::stuffer::Stuffer;
use super::uart_receiver::UartReceiver;
use super::uart_transmitter::UartTransmitter;
use super::unstuffer::Unstuffer;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// The address width of a buffer that is small enough for the ECP5's LUT RAM, which is faster than its block RAM.
const DEFAULT_BUFFER_BITS: usize = 5;

/// All that a board needs around a core: reset, an LED, and the serial link to its register port. No input
/// reaches an output in the same cycle.
#[circuit]
pub struct Shell {
    pub clock: Signal<In, Clock>,
    /// The PLL's lock; asynchronous.
    pub locked: Signal<In, Bit>,
    /// The serial line from the host, 8N1; asynchronous.
    pub rx: Signal<In, Bit>,
    /// Answers `request`, after any number of cycles.
    pub ack: Signal<In, Bit>,
    /// Taken in the cycle of a read's `ack`.
    pub read_data: Wire<In, 32>,
    /// The core is at work, which lights the LED.
    pub busy: Signal<In, Bit>,
    /// The serial line to the host.
    pub tx: Signal<Out, Bit>,
    /// Active high: a heartbeat, and activity on the link.
    pub led: Signal<Out, Bit>,
    /// The core's reset: synchronous, and high from power-on until `locked` has been high for 64 cycles.
    pub reset: Signal<Out, Bit>,
    /// High for one cycle, and not again until after its `ack`.
    pub request: Signal<Out, Bit>,
    /// The request is a write.
    pub write: Signal<Out, Bit>,
    /// The word address of the request.
    pub address: Wire<Out, ADDRESS_BITS>,
    /// The word to write.
    pub write_data: Wire<Out, 32>,
    /// Keeps the link's reset off the net that crosses the whole core.
    link_reset: Flag,
    power_on: PowerOnReset,
    receiver: UartReceiver,
    unstuffer: Unstuffer,
    deframer: Deframer,
    executor: Executor,
    framer: Framer,
    stuffer: Stuffer,
    transmitter: UartTransmitter,
    status_led: StatusLed,
}

impl Shell {
    /// `cycles_per_bit` is the clock rate over the baud rate: at least 4, and not necessarily whole.
    pub fn new(cycles_per_bit: f64) -> Self {
        Self::with_buffer(cycles_per_bit, DEFAULT_BUFFER_BITS)
    }

    /// A shell that buffers frames of `2^buffer_bits` words, from 4 to 256. Longer frames load faster.
    pub fn with_buffer(cycles_per_bit: f64, buffer_bits: usize) -> Self {
        assert!(cycles_per_bit >= 4.0, "a bit must last at least 4 cycles, not {cycles_per_bit}");
        assert!((2..=COUNT_BITS).contains(&buffer_bits), "the buffer must hold 4 to 256 words");
        Self::from(ShellFields {
            power_on: PowerOnReset::default(),
            receiver: UartReceiver::new(cycles_per_bit),
            unstuffer: Unstuffer::default(),
            deframer: Deframer::new(buffer_bits),
            executor: Executor::new(buffer_bits),
            framer: Framer::default(),
            stuffer: Stuffer::default(),
            transmitter: UartTransmitter::new(cycles_per_bit),
            status_led: StatusLed::default(),
        })
    }
}

impl Logic for Shell {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, link_reset, power_on, receiver, unstuffer, deframer, executor, framer, stuffer);
        clock!(self, clock, transmitter, status_led);
        self.power_on.locked.next = self.locked.val();
        self.reset.next = self.power_on.reset.val();
        self.link_reset.d.next = self.power_on.reset.val();

        self.receiver.reset.next = self.link_reset.q.val();
        self.receiver.rx.next = self.rx.val();

        self.unstuffer.reset.next = self.link_reset.q.val();
        self.unstuffer.valid.next = self.receiver.valid.val();
        self.unstuffer.data.next = self.receiver.data.val();

        self.deframer.reset.next = self.link_reset.q.val();
        self.deframer.boundary.next = self.unstuffer.boundary.val();
        self.deframer.shift.next = self.unstuffer.shift.val();
        self.deframer.value.next = self.unstuffer.value.val();
        self.deframer.hold.next = self.executor.busy.val();
        self.deframer.index.next = self.executor.frame_index.val();

        self.executor.reset.next = self.link_reset.q.val();
        self.executor.frame.next = self.deframer.good.val();
        self.executor.frame_length.next = self.deframer.length.val();
        self.executor.frame_word.next = self.deframer.word.val();
        self.executor.reply_done.next = self.framer.done.val();
        self.executor.ack.next = self.ack.val();
        self.executor.read_data.next = self.read_data.val();
        self.request.next = self.executor.request.val();
        self.write.next = self.executor.write.val();
        self.address.next = self.executor.address.val();
        self.write_data.next = self.executor.data.val();

        self.framer.reset.next = self.link_reset.q.val();
        self.framer.open.next = self.executor.reply_open.val();
        self.framer.send.next = self.executor.reply_send.val();
        self.framer.close.next = self.executor.reply_close.val();
        self.framer.word.next = self.executor.data.val();
        self.framer.byte_done.next = self.stuffer.done.val();

        self.stuffer.reset.next = self.link_reset.q.val();
        self.stuffer.send.next = self.framer.byte_send.val();
        self.stuffer.delimit.next = self.framer.delimit.val();
        self.stuffer.data.next = self.framer.byte_data.val();
        self.stuffer.uart_ready.next = self.transmitter.ready.val();

        self.transmitter.reset.next = self.link_reset.q.val();
        self.transmitter.start.next = self.stuffer.uart_start.val();
        self.transmitter.data.next = self.stuffer.uart_data.val();
        self.tx.next = self.transmitter.tx.val();

        self.status_led.reset.next = self.link_reset.q.val();
        self.status_led.activity.next = self.executor.busy.val() || self.busy.val();
        self.led.next = self.status_led.led.val();
    }
}
