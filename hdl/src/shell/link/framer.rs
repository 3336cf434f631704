use super::crc32::Crc32;
use lehr_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    /// Moves eight bits through the CRC and into a byte.
    Shift,
    SendByte,
    SendDelimiter,
    AwaitStuffer,
    Done,
}

/// Turns words into the bytes of a frame, and adds the checksum. A frame is one cycle of `open`, one of
/// `send` for each word, and one of `close`. Each must wait for the `done` of the one before.
#[circuit(name = "link_framer")]
pub struct Framer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Sends the opening delimiter.
    pub open: Signal<In, Bit>,
    /// Sends `word`.
    pub send: Signal<In, Bit>,
    /// Sends the checksum and the closing delimiter.
    pub close: Signal<In, Bit>,
    /// Taken in the cycle of `send`.
    pub word: Wire<In, 32>,
    /// The stuffer has passed on the last byte or delimiter.
    pub byte_done: Signal<In, Bit>,
    /// Answers `open`, `send` or `close` for one cycle.
    pub done: Signal<Out, Bit>,
    /// Has the stuffer send a delimiter.
    pub delimit: Signal<Out, Bit>,
    /// Has the stuffer send `byte_data`.
    pub byte_send: Signal<Out, Bit>,
    /// Steady until `byte_done`.
    pub byte_data: Wire<Out, 8>,
    phase: State<Phase>,
    crc_bit: Signal<Local, Bit>,
    next_bit: Signal<Local, Bit>,
    shifter: Register<32>,
    out_byte: Register<8>,
    bit_count: Register<5>,
    mid_word: Flag,
    /// The bytes are those of the checksum.
    closing: Flag,
    crc: Crc32,
}

impl Default for Framer {
    fn default() -> Self {
        Self::from(FramerFields { crc: Crc32::default() })
    }
}

impl Logic for Framer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, shifter, out_byte, bit_count, closing);
        clock!(self, clock, mid_word, crc);
        // A mask, since lint objects to a slice that leaves the other bits unread.
        self.crc_bit.next = (self.crc.remainder.val() & 1).any();
        if self.closing.q.val() {
            self.crc.value.next = self.crc_bit.val();
            self.next_bit.next = !self.crc_bit.val();
        } else {
            self.crc.value.next = self.shifter.q.val().get_bit(0);
            self.next_bit.next = self.shifter.q.val().get_bit(0);
        }
        self.crc.clear.next = self.open.val();
        self.crc.shift.next = self.phase.q.val() == Phase::Shift;
        self.mid_word.d.next = self.bit_count.q.val().any();

        match self.phase.q.val() {
            Phase::Idle => {
                self.closing.d.next = self.close.val();
                self.bit_count.d.next = 0.into();
                if self.open.val() {
                    self.phase.d.next = Phase::SendDelimiter;
                } else if self.send.val() || self.close.val() {
                    self.phase.d.next = Phase::Shift;
                }
            }
            Phase::Shift => {
                self.shifter.d.next = self.shifter.q.val() >> 1;
                self.out_byte.d.next = (self.out_byte.q.val() >> 1) | (bits(self.next_bit.val(), 8) << 7);
                self.bit_count.d.next = self.bit_count.q.val() + 1;
                if bits(self.bit_count.q.val(), 3) == 7 {
                    self.phase.d.next = Phase::SendByte;
                }
            }
            Phase::SendByte => self.phase.d.next = Phase::AwaitStuffer,
            Phase::SendDelimiter => {
                self.closing.d.next = false;
                self.phase.d.next = Phase::AwaitStuffer;
            }
            Phase::AwaitStuffer => {
                if self.byte_done.val() {
                    if self.mid_word.q.val() {
                        self.phase.d.next = Phase::Shift;
                    } else if self.closing.q.val() {
                        self.phase.d.next = Phase::SendDelimiter;
                    } else {
                        self.phase.d.next = Phase::Done;
                    }
                }
            }
            Phase::Done => self.phase.d.next = Phase::Idle,
        }
        if self.send.val() {
            self.shifter.d.next = self.word.val();
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
        }
        self.done.next = self.phase.q.val() == Phase::Done;
        self.delimit.next = self.phase.q.val() == Phase::SendDelimiter;
        self.byte_send.next = self.phase.q.val() == Phase::SendByte;
        self.byte_data.next = self.out_byte.q.val();
    }
}
