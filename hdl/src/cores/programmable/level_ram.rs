//! The levels of a bank's replicas.

use super::bank_bits;
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

/// The levels of one bank: a word a row, a bit a lane. A new word is put together a bit at a time.
#[circuit(keep)]
pub struct LevelRam {
    pub clock: Signal<In, Clock>,
    /// The row to read.
    pub neighbour: Wire<In, row_bits>,
    /// The next bit of the new word.
    pub placed: Signal<In, Bit>,
    /// The lanes that take it. It comes one cycle before `placed`.
    pub mask: Wire<In, lanes>,
    /// Comes with the last `placed` of a word, so that the next starts from zero.
    pub complete: Signal<In, Bit>,
    /// Writes the new word.
    pub store: Signal<In, Bit>,
    /// The row to write.
    pub row: Wire<In, row_bits>,
    /// The bank that the host reads.
    pub bank: Wire<In, bank_bits>,
    /// This bank's number.
    pub number: Wire<In, bank_bits>,
    /// Follows `neighbour` by three cycles.
    pub word: Wire<Out, lanes>,
    /// `word` one cycle later if the host reads this bank, and else zero.
    pub shown: Wire<Out, lanes>,
    words: Ram,
    read_row: Register<row_bits>,
    write_row: Register<row_bits>,
    fetched: Register<lanes>,
    gated: Register<lanes>,
    lanes: Register<lanes>,
    placed_bits: Wire<Local, lanes>,
    assembled: Register<lanes>,
    completed: Flag,
    stored: Flag,
    chosen: Flag,
}

impl LevelRam {
    pub const LATENCY: usize = 3;

    pub fn new(capacity: &Capacity) -> Self {
        let row_bits = capacity.row_bits();
        let lanes = capacity.lanes;
        Self::from(LevelRamFields {
            row_bits,
            lanes,
            bank_bits: bank_bits(capacity),
            words: Ram::uncontested(row_bits, lanes),
        })
    }
}

impl Logic for LevelRam {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, words, read_row, write_row, fetched, gated, lanes, assembled);
        clock!(self, clock, completed, stored, chosen);
        self.read_row.d.next = self.neighbour.val();
        self.words.address.next = self.read_row.q.val();
        self.fetched.d.next = self.words.data.val();
        self.word.next = self.fetched.q.val();
        self.chosen.d.next = self.bank.val() == self.number.val();
        self.gated.d.next = 0.into();
        if self.chosen.q.val() {
            self.gated.d.next = self.fetched.q.val();
        }
        self.shown.next = self.gated.q.val();

        self.lanes.d.next = self.mask.val();
        self.completed.d.next = self.complete.val();
        self.stored.d.next = self.store.val();
        self.write_row.d.next = self.row.val();
        self.placed_bits.next = 0.into();
        if self.placed.val() {
            self.placed_bits.next = self.lanes.q.val();
        }
        if self.completed.q.val() {
            self.assembled.d.next = self.placed_bits.val();
        } else {
            self.assembled.d.next = self.assembled.q.val() | self.placed_bits.val();
        }
        self.words.write.next = self.stored.q.val();
        self.words.write_address.next = self.write_row.q.val();
        self.words.write_data.next = self.assembled.q.val();
    }
}
