//! The levels of a bank's replicas.

use super::bank_bits;
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "The memory of one bank: a word a row, a bit a lane. A new word is put together from each
`placed` bit at the lanes of `mask`. `shown` is the word that was read if `bank` is this one's `number`, or zero.";

/// `word` follows `neighbour` by [`LevelRam::LATENCY`] cycles, and `shown` by one more.
/// `mask` comes one cycle before its `placed` bit, and `complete` with the last.
#[derive(LogicBlock)]
pub struct LevelRam {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub neighbour: Wire<In>,
    pub placed: Signal<In, Bit>,
    pub mask: Wire<In>,
    pub complete: Signal<In, Bit>,
    pub store: Signal<In, Bit>,
    pub row: Wire<In>,
    pub bank: Wire<In>,
    pub number: Wire<In>,
    pub word: Wire<Out>,
    pub shown: Wire<Out>,
    words: Ram,
    reading: Register,
    writing: Register,
    fetched: Register,
    seen: Register,
    lanes: Register,
    assembled: Register,
    completed: Flag,
    stored: Flag,
    chosen: Flag,
}

impl LevelRam {
    pub const LATENCY: usize = 3;

    pub fn new(capacity: &Capacity) -> Self {
        let (row_bits, lanes) = (capacity.row_bits(), capacity.lanes);
        Self {
            header: Header::new("level_ram", SUMMARY).kept(),
            clock: Signal::default(),
            neighbour: Wire::new(row_bits),
            placed: Signal::default(),
            mask: Wire::new(lanes),
            complete: Signal::default(),
            store: Signal::default(),
            row: Wire::new(row_bits),
            bank: Wire::new(bank_bits(capacity)),
            number: Wire::new(bank_bits(capacity)),
            word: Wire::new(lanes),
            shown: Wire::new(lanes),
            words: Ram::uncontested(row_bits, lanes),
            reading: Register::new(row_bits),
            writing: Register::new(row_bits),
            fetched: Register::new(lanes),
            seen: Register::new(lanes),
            lanes: Register::new(lanes),
            assembled: Register::new(lanes),
            completed: Flag::default(),
            stored: Flag::default(),
            chosen: Flag::default(),
        }
    }
}

impl Logic for LevelRam {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self, clock, words, reading, writing, fetched, seen, lanes, assembled, completed, stored, chosen
        );
        self.reading.d.next = self.neighbour.val();
        self.words.address.next = self.reading.q.val();
        self.fetched.d.next = self.words.data.val();
        self.word.next = self.fetched.q.val();
        self.chosen.d.next = self.bank.val() == self.number.val();
        self.seen.d.next = self.fetched.q.val() * self.chosen.q.val();
        self.shown.next = self.seen.q.val();

        self.lanes.d.next = self.mask.val();
        self.completed.d.next = self.complete.val();
        self.stored.d.next = self.store.val();
        self.writing.d.next = self.row.val();
        self.assembled.d.next =
            (self.assembled.q.val() * !self.completed.q.val()) | (self.lanes.q.val() * self.placed.val());
        self.words.write.next = self.stored.q.val();
        self.words.write_address.next = self.writing.q.val();
        self.words.write_data.next = self.assembled.q.val();
    }
}
