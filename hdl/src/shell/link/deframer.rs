use super::crc32::{Crc32, RESIDUE};
use super::protocol::OVERHEAD_WORDS;
use lehr_netlist::prelude::*;

/// The most data words that a frame can bring. Its first word is kept at this address, and the rest follow,
/// wrapping round, so that the count of words ends up as the count of data words.
pub(super) fn capacity(buffer_bits: usize) -> u64 {
    (1 << buffer_bits) - OVERHEAD_WORDS as u64
}

/// Buffers a frame and says whether it is whole.
///
/// `good` is high in the cycle after the `boundary` that ends a sound frame, with its number of data words on
/// `length`. `word` follows `index` by a cycle. While `hold` is high the buffer is left alone, and a frame
/// that arrives is lost.
#[derive(LogicBlock)]
pub struct Deframer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub boundary: Signal<In, Bit>,
    pub shift: Signal<In, Bit>,
    pub value: Signal<In, Bit>,
    pub hold: Signal<In, Bit>,
    pub index: Wire<In>,
    pub good: Signal<Out, Bit>,
    pub length: Wire<Out>,
    pub word: Wire<Out>,
    residue: Constant,
    no_words: Constant,
    most_words: Constant,
    sign_bit: Constant,
    shifter: Register,
    bit_count: Register,
    /// Negative until the frame is long enough to have no data.
    word_count: Register,
    store: Flag,
    full: Flag,
    spoiled: Flag,
    whole_words: Flag,
    sum_matches: Flag,
    accepted: Flag,
    restart: Flag,
    checksum: Crc32,
    buffer: Ram,
    _buffer_bits: usize,
}

impl Deframer {
    pub fn new(buffer_bits: usize) -> Self {
        Self {
            header: Header::new("link_deframer", "Buffers a frame and checks its length and checksum."),
            clock: Signal::default(),
            reset: Signal::default(),
            boundary: Signal::default(),
            shift: Signal::default(),
            value: Signal::default(),
            hold: Signal::default(),
            index: Wire::new(buffer_bits),
            good: Signal::default(),
            length: Wire::new(buffer_bits),
            word: Wire::new(32),
            residue: Constant::new(RESIDUE, 32),
            no_words: Constant::new((1 << buffer_bits) + capacity(buffer_bits), buffer_bits + 1),
            most_words: Constant::new(capacity(buffer_bits), buffer_bits + 1),
            sign_bit: Constant::count(buffer_bits),
            shifter: Register::new(32),
            bit_count: Register::new(5),
            word_count: Register::new(buffer_bits + 1),
            store: Flag::default(),
            full: Flag::default(),
            spoiled: Flag::default(),
            whole_words: Flag::default(),
            sum_matches: Flag::default(),
            accepted: Flag::default(),
            restart: Flag::default(),
            checksum: Crc32::default(),
            buffer: Ram::uncontested(buffer_bits, 32),
            _buffer_bits: buffer_bits,
        }
    }
}

impl Logic for Deframer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, shifter, bit_count, word_count, spoiled);
        clock!(self, clock, store, full, whole_words, sum_matches, accepted, restart, checksum, buffer);
        self.checksum.clear.next = self.restart.q.val();
        self.checksum.shift.next = self.shift.val();
        self.checksum.value.next = self.value.val();
        if self.shift.val() {
            self.shifter.d.next = (self.shifter.q.val() >> 1) | (bits(self.value.val(), 32) << 31);
            self.bit_count.d.next = self.bit_count.q.val() + 1;
            if self.hold.val() || self.full.q.val() {
                self.spoiled.d.next = true;
            }
        }

        self.store.d.next = self.shift.val() && self.bit_count.q.val() == 31 && !self.spoiled.q.val();
        if self.store.q.val() {
            self.word_count.d.next = self.word_count.q.val() + 1;
        }
        self.full.d.next = self.word_count.q.val() == self.most_words.val();
        self.length.next = bits(self.word_count.q.val(), self._buffer_bits);
        self.buffer.write.next = self.store.q.val();
        self.buffer.write_address.next = self.length.val();
        self.buffer.write_data.next = self.shifter.q.val();
        self.buffer.address.next = self.index.val();
        self.word.next = self.buffer.data.val();

        self.whole_words.d.next =
            self.bit_count.q.val() == 0 && !self.word_count.q.val().get_bit(self.sign_bit.val());
        self.sum_matches.d.next = self.checksum.remainder.val() == self.residue.val();
        self.accepted.d.next = self.boundary.val()
            && !self.spoiled.q.val()
            && self.whole_words.q.val()
            && self.sum_matches.q.val();
        self.good.next = self.accepted.q.val();

        self.restart.d.next = self.boundary.val() || self.reset.val();
        if self.restart.q.val() {
            self.bit_count.d.next = 0.into();
            self.word_count.d.next = self.no_words.val();
            self.spoiled.d.next = false;
        }
    }
}
