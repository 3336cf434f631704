use super::crc32::Crc32;
use lehr_netlist::prelude::*;

/// Turns words into the bytes of a frame, and adds the checksum.
///
/// A frame is one cycle of `open`, one of `send` for each `word`, and one of `close`. Each is answered by one
/// cycle of `done`, which the next must wait for. `word` is taken in the cycle of `send`.
#[derive(LogicBlock)]
pub struct Framer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub open: Signal<In, Bit>,
    pub send: Signal<In, Bit>,
    pub close: Signal<In, Bit>,
    pub word: Wire<In>,
    pub byte_done: Signal<In, Bit>,
    pub done: Signal<Out, Bit>,
    pub delimit: Signal<Out, Bit>,
    pub byte_send: Signal<Out, Bit>,
    pub byte_data: Wire<Out>,
    sum_bit: Signal<Local, Bit>,
    next_bit: Signal<Local, Bit>,
    shifter: Register,
    octet: Register,
    bit_count: Register,
    mid_word: Flag,
    shifting: Flag,
    summing: Flag,
    octet_full: Flag,
    delimiting: Flag,
    finished: Flag,
    checksum: Crc32,
}

impl Default for Framer {
    fn default() -> Self {
        Self {
            header: Header::new("link_framer", "Turns words into the bytes of a frame with a checksum."),
            clock: Signal::default(),
            reset: Signal::default(),
            open: Signal::default(),
            send: Signal::default(),
            close: Signal::default(),
            word: Wire::new(32),
            byte_done: Signal::default(),
            done: Signal::default(),
            delimit: Signal::default(),
            byte_send: Signal::default(),
            byte_data: Wire::new(8),
            sum_bit: Signal::default(),
            next_bit: Signal::default(),
            shifter: Register::new(32),
            octet: Register::new(8),
            bit_count: Register::new(5),
            mid_word: Flag::default(),
            shifting: Flag::default(),
            summing: Flag::default(),
            octet_full: Flag::default(),
            delimiting: Flag::default(),
            finished: Flag::default(),
            checksum: Crc32::default(),
        }
    }
}

impl Logic for Framer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, shifter, octet, bit_count, shifting, summing);
        clock!(self, clock, mid_word, octet_full, delimiting, finished, checksum);
        // A mask, since lint objects to a slice that leaves the other bits unread.
        self.sum_bit.next = (self.checksum.remainder.val() & 1).any();
        if self.summing.q.val() {
            self.checksum.value.next = self.sum_bit.val();
            self.next_bit.next = !self.sum_bit.val();
        } else {
            self.checksum.value.next = self.shifter.q.val().get_bit(0);
            self.next_bit.next = self.shifter.q.val().get_bit(0);
        }
        self.checksum.clear.next = self.open.val();
        self.checksum.shift.next = self.shifting.q.val();

        self.octet_full.d.next = false;
        if self.shifting.q.val() {
            self.shifter.d.next = self.shifter.q.val() >> 1;
            self.octet.d.next = (self.octet.q.val() >> 1) | (bits(self.next_bit.val(), 8) << 7);
            self.bit_count.d.next = self.bit_count.q.val() + 1;
            if bits(self.bit_count.q.val(), 3) == 7 {
                self.shifting.d.next = false;
                self.octet_full.d.next = true;
            }
        }
        self.mid_word.d.next = self.bit_count.q.val().any();

        self.delimiting.d.next = self.open.val();
        self.finished.d.next = false;
        if self.byte_done.val() {
            if self.mid_word.q.val() {
                self.shifting.d.next = true;
            } else if self.summing.q.val() {
                self.summing.d.next = false;
                self.delimiting.d.next = true;
            } else {
                self.finished.d.next = true;
            }
        }
        if self.send.val() {
            self.shifter.d.next = self.word.val();
            self.shifting.d.next = true;
        }
        if self.close.val() {
            self.summing.d.next = true;
            self.shifting.d.next = true;
        }
        if self.reset.val() {
            self.shifting.d.next = false;
            self.summing.d.next = false;
            self.bit_count.d.next = 0.into();
        }
        self.done.next = self.finished.q.val();
        self.delimit.next = self.delimiting.q.val();
        self.byte_send.next = self.octet_full.q.val();
        self.byte_data.next = self.octet.q.val();
    }
}
