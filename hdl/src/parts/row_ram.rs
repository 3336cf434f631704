//! A memory with a word for each row.

use super::RangeDecoder;
use lehr_model::registers::{ADDRESS_BITS, Register as Place};
use lehr_netlist::prelude::*;

/// A word for each row, which the host writes and a sweep reads in order.
#[circuit]
pub struct RowRam {
    pub clock: Signal<In, Clock>,
    /// The host writes.
    pub write: Signal<In, Bit>,
    /// The word address of the write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word to store, one cycle after its address.
    pub data: Wire<In, width>,
    /// Goes back to the first row.
    pub rewind: Signal<In, Bit>,
    /// Goes on to the next row.
    pub advance: Signal<In, Bit>,
    /// The row's word, three cycles after `rewind` or `advance`.
    pub word: Wire<Out, width>,
    decoder: RangeDecoder,
    words: Ram,
    row: Register<row_bits>,
    fetched: Register<width>,
}

impl RowRam {
    pub fn new(place: Place, row_bits: usize, width: usize) -> Self {
        Self::from(RowRamFields {
            width,
            row_bits,
            decoder: RangeDecoder::new(place.address, row_bits),
            words: Ram::uncontested(row_bits, width),
        })
    }
}

impl Logic for RowRam {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row);
        clock!(self, clock, decoder, words, fetched);
        self.decoder.write.next = self.write.val();
        self.decoder.address.next = self.address.val();
        self.words.write.next = self.decoder.selected.val();
        self.words.write_address.next = self.decoder.offset.val();
        self.words.write_data.next = self.data.val();
        if self.rewind.val() {
            self.row.d.next = 0.into();
        } else if self.advance.val() {
            self.row.d.next = self.row.q.val() + 1;
        }
        self.words.address.next = self.row.q.val();
        self.fetched.d.next = self.words.data.val();
        self.word.next = self.fetched.q.val();
    }
}
