use super::crc32::{Crc32, RESIDUE};
use super::protocol::OVERHEAD_WORDS;
use crate::parts::Delay;
use lehr_netlist::prelude::*;

const LONG_BUFFER_BITS: usize = 8;

/// The most data words that a frame can bring. Its first word is kept at this address, and the rest follow,
/// wrapping round, so that the count of words ends up as the count of data words.
pub(super) fn capacity(buffer_bits: usize) -> u64 {
    (1 << buffer_bits) - OVERHEAD_WORDS as u64
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Restart,
    Receive,
    /// The frame is too long, or came while the buffer was in use.
    Discard,
}

/// Buffers a frame, and checks its length and its checksum.
#[circuit(name = "link_deframer")]
pub struct Deframer {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Ends a frame and starts the next.
    pub boundary: Signal<In, Bit>,
    /// Takes `value`.
    pub shift: Signal<In, Bit>,
    /// The next bit of the frame.
    pub value: Signal<In, Bit>,
    /// The buffer is in use, so a frame that arrives is lost.
    pub hold: Signal<In, Bit>,
    /// The address to read in the buffer.
    pub index: Wire<In, buffer_bits>,
    /// High for the cycle after the `boundary` that ends a sound frame.
    pub good: Signal<Out, Bit>,
    /// The number of data words, in the cycle of `good`.
    pub length: Wire<Out, buffer_bits>,
    /// Follows `index` by one cycle, or by two from a long buffer.
    pub word: Wire<Out, 32>,
    phase: State<Phase>,
    residue: Constant<RESIDUE, 32>,
    no_words: Constant,
    most_words: Constant,
    sign_bit: Constant<buffer_bits>,
    shifter: Register<32>,
    bit_count: Register<5>,
    /// Negative until the frame is long enough to have no data.
    word_count: Register<{ buffer_bits + 1 }>,
    store: Flag,
    full: Flag,
    whole_words: Flag,
    crc_matches: Flag,
    accepted: Flag,
    crc: Crc32,
    buffer: Ram,
    /// The block RAM's output register, without which it would set the clock of a fast core.
    fetched: Delay,
    _buffer_bits: usize,
}

impl Deframer {
    pub fn new(buffer_bits: usize) -> Self {
        Self::from(DeframerFields {
            buffer_bits,
            no_words: Constant::new((1 << buffer_bits) + capacity(buffer_bits), buffer_bits + 1),
            most_words: Constant::new(capacity(buffer_bits), buffer_bits + 1),
            crc: Crc32::default(),
            buffer: Ram::uncontested(buffer_bits, 32),
            fetched: Delay::new(32, usize::from(buffer_bits >= LONG_BUFFER_BITS)),
            _buffer_bits: buffer_bits,
        })
    }
}

impl Logic for Deframer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, shifter, bit_count, word_count);
        clock!(self, clock, store, full, whole_words, crc_matches, accepted, crc, buffer, fetched);
        self.crc.clear.next = self.phase.q.val() == Phase::Restart;
        self.crc.shift.next = self.shift.val();
        self.crc.value.next = self.value.val();
        if self.shift.val() {
            self.shifter.d.next = (self.shifter.q.val() >> 1) | (bits(self.value.val(), 32) << 31);
            self.bit_count.d.next = self.bit_count.q.val() + 1;
        }

        if self.store.q.val() {
            self.word_count.d.next = self.word_count.q.val() + 1;
        }
        self.full.d.next = self.word_count.q.val() == self.most_words.val();
        self.length.next = bits(self.word_count.q.val(), self._buffer_bits);
        self.buffer.write.next = self.store.q.val();
        self.buffer.write_address.next = self.length.val();
        self.buffer.write_data.next = self.shifter.q.val();
        self.buffer.address.next = self.index.val();
        self.fetched.source.next = self.buffer.data.val();
        self.word.next = self.fetched.delayed.val();

        self.whole_words.d.next =
            self.bit_count.q.val() == 0 && !self.word_count.q.val().get_bit(self.sign_bit.val());
        self.crc_matches.d.next = self.crc.remainder.val() == self.residue.val();

        self.store.d.next = false;
        self.accepted.d.next = false;
        match self.phase.q.val() {
            Phase::Restart => {
                self.bit_count.d.next = 0.into();
                self.word_count.d.next = self.no_words.val();
                self.phase.d.next = Phase::Receive;
            }
            Phase::Receive => {
                self.store.d.next = self.shift.val() && self.bit_count.q.val() == 31;
                self.accepted.d.next =
                    self.boundary.val() && self.whole_words.q.val() && self.crc_matches.q.val();
                if self.shift.val() && (self.hold.val() || self.full.q.val()) {
                    self.phase.d.next = Phase::Discard;
                }
            }
            Phase::Discard => {}
        }
        if self.boundary.val() || self.reset.val() {
            self.phase.d.next = Phase::Restart;
        }
        self.good.next = self.accepted.q.val();
    }
}
