//! A memory with a word for each row.

use super::RangeDecoder;
use lehr_model::registers::{ADDRESS_BITS, Register as Place};
use lehr_netlist::prelude::*;

/// `word` shows the next row three cycles after `advance`, and the first as long after `rewind`.
#[derive(LogicBlock)]
pub struct RowRam {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    pub data: Wire<In>,
    pub rewind: Signal<In, Bit>,
    pub advance: Signal<In, Bit>,
    pub word: Wire<Out>,
    window: RangeDecoder,
    words: Ram,
    row: Register,
    fetched: Register,
}

impl RowRam {
    pub fn new(place: Place, row_bits: usize, width: usize) -> Self {
        Self {
            header: Header::new(
                format!("row_ram_w{width}"),
                "A word for each row, which the host writes and a sweep reads in order.",
            ),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(width),
            rewind: Signal::default(),
            advance: Signal::default(),
            word: Wire::new(width),
            window: RangeDecoder::new(place.address, row_bits),
            words: Ram::uncontested(row_bits, width),
            row: Register::new(row_bits),
            fetched: Register::new(width),
        }
    }
}

impl Logic for RowRam {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row);
        clock!(self, clock, window, words, fetched);
        self.window.write.next = self.write.val();
        self.window.address.next = self.address.val();
        self.words.write.next = self.window.selected.val();
        self.words.write_address.next = self.window.offset.val();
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
