//! The matrix of couplings.

use super::shape::Shape;
use crate::parts::{Delay, Relay, SplitRam};
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

/// The bypass needs the start of a row so many cycles before the rings do.
const LEAD: usize = 3;
/// The memories that share a copy of the addresses and of the word to store.
const WORDS_A_RELAY: usize = 4;

/// Two pages of turned rows, one for the problem that is annealed and one for the next. Place `q` of row `i` has the
/// coupling of unit `i` to the unit `q` places later, which matches the order of the sums in a ring.
#[circuit(wired)]
pub struct WeightRam {
    pub clock: Signal<In, Clock>,
    /// Stores `word`.
    pub store: Signal<In, Bit>,
    /// The page above the row.
    pub store_at: Wire<In, { unit_bits + 1 }>,
    /// Which word of the row it is.
    pub place: Wire<In, row_word_bits>,
    /// The couplings to store.
    pub word: Wire<In, word_bits>,
    /// The page to read.
    pub page: Signal<In, Bit>,
    /// Goes back to the first row. Every other cycle goes on to the next.
    pub rewind: Signal<In, Bit>,
    /// The first four couplings of a row, three cycles after its `rewind`.
    pub near: Wire<Out, segment_bits>,
    /// The couplings for each segment of a ring from the exit back, three cycles after `near`.
    pub couplings: [Wire<Out, segment_bits>; segments],
    row_counter: RowCounter<unit_bits>,
    late_row: Delay<{ unit_bits + 1 }, { LEAD - 1 }>,
    late_near: Delay<segment_bits, LEAD>,
    row_relay: [Relay<{ unit_bits + 1 }>; relays],
    store_relay: [Relay<{ unit_bits + 1 + word_bits }>; relays],
    column: [WeightColumn<{ unit_bits + 1 }, row_word_bits, word_bits>; words],
}

impl WeightRam {
    pub fn new(shape: &Shape) -> Self {
        Self::from(WeightRamFields {
            unit_bits: shape.capacity.unit_bits(),
            row_word_bits: shape.row_word_bits(),
            word_bits: shape.word_bits(),
            segment_bits: shape.segment_bits(),
            segments: shape.segments(),
            words: shape.row_words(),
            relays: shape.row_words().div_ceil(WORDS_A_RELAY),
        })
    }
}

impl Wired for WeightRam {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        let address_bits = self.store_at.width();
        connect!(wiring, self.row_counter => { clock: clock, rewind: &self.rewind, page: &self.page });
        connect!(wiring, self.late_row => { clock: clock, source: &self.row_counter.address });
        for (row, store) in self.row_relay.iter_mut().zip(&mut self.store_relay) {
            connect!(wiring, row => { clock: clock, source: &self.late_row.delayed });
            wiring.drive(&mut store.clock, clock);
            wiring.pack(&mut store.source, [&self.store_at, &self.word].map(Tap::from));
        }
        let words_a_segment = self.column.len() / self.couplings.len();
        for (index, column) in self.column.iter_mut().enumerate() {
            let stored = Tap::from(&self.store_relay[index / WORDS_A_RELAY].copy);
            let row = match index < words_a_segment {
                true => &self.row_counter.address,
                false => &self.row_relay[index / WORDS_A_RELAY].copy,
            };
            connect!(wiring, column => {
                clock: clock, number: index as u64, store: &self.store, place: &self.place, row: row,
                store_at: stored.clone().slice(0, address_bits), word: stored.slice(address_bits, self.word.width()),
            });
        }
        let mut segments = self
            .column
            .chunks(words_a_segment)
            .map(|columns| columns.iter().map(|it| Tap::from(&it.couplings)));
        let near = segments.next().expect("a ring has a segment");
        wiring.drive(&mut self.late_near.clock, clock);
        wiring.pack(&mut self.late_near.source, near.clone());
        wiring.pack(&mut self.near, near);
        // By the time that a flip is added, the sums have moved on by one segment.
        const { assert!(Capacity::SEGMENT_UNITS == LEAD + 1) };
        let (last, others) = self.couplings.split_last_mut().expect("a ring has a segment");
        others.iter_mut().zip(segments).for_each(|(couplings, words)| wiring.pack(couplings, words));
        wiring.drive(last, &self.late_near.delayed);
    }
}

/// Counts the rows of a turn.
#[circuit(inline, new(unit_bits))]
struct RowCounter {
    pub clock: Signal<In, Clock>,
    pub rewind: Signal<In, Bit>,
    pub page: Signal<In, Bit>,
    /// The page above the row, which is 0 one cycle after `rewind`.
    pub address: Wire<Out, { unit_bits + 1 }>,
    unit_bits: Constant<unit_bits>,
    row: Register<unit_bits>,
}

impl Logic for RowCounter {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, row);
        self.row.d.next = (self.row.q.val() + 1) * !self.rewind.val();
        self.address.next = (bits(self.page.val(), self.address.width()) << self.unit_bits.val())
            | bits(self.row.q.val(), self.address.width());
    }
}

/// One word of every row.
#[circuit(new(address_bits, row_word_bits, word_bits))]
struct WeightColumn {
    pub clock: Signal<In, Clock>,
    /// Which word of a row it holds.
    pub number: Wire<In, row_word_bits>,
    /// Stores `word`, if `place` is this column's number.
    pub store: Signal<In, Bit>,
    /// Which word of its row `word` is.
    pub place: Wire<In, row_word_bits>,
    /// The page above the row, one cycle after `store`.
    pub store_at: Wire<In, address_bits>,
    /// The couplings to store, one cycle after `store`.
    pub word: Wire<In, word_bits>,
    /// The page above the row to read.
    pub row: Wire<In, address_bits>,
    /// Follows `row` by two cycles.
    pub couplings: Wire<Out, word_bits>,
    selected: Flag,
    words: SplitRam<address_bits, word_bits>,
}

impl Logic for WeightColumn {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, selected, words);
        self.selected.d.next = self.store.val() && (self.place.val() == self.number.val());
        self.words.write.next = self.selected.q.val();
        self.words.write_address.next = self.store_at.val();
        self.words.write_data.next = self.word.val();
        self.words.address.next = self.row.val();
        self.couplings.next = self.words.data.val();
    }
}
