//! Turns each row of couplings as it is loaded.

use super::shape::Shape;
use crate::parts::Unused;
use lehr_netlist::prelude::*;

/// Stores row `i` turned by `i` places. Each stored word takes its couplings from two words in a row of the problem,
/// and the one that wraps round is stored in the cycle of the field.
#[circuit]
pub struct RowTurner {
    pub clock: Signal<In, Clock>,
    /// A new problem begins.
    pub restarts: Signal<In, Bit>,
    /// `couplings` has the next word of a row.
    pub has_couplings: Signal<In, Bit>,
    /// The row ends.
    pub has_field: Signal<In, Bit>,
    /// The page above the row.
    pub row: Wire<In, { unit_bits + 1 }>,
    /// A word of the row.
    pub couplings: Wire<In, word_bits>,
    /// Stores `word`, one cycle after the inputs.
    pub store: Signal<Out, Bit>,
    /// The page above the row.
    pub store_at: Wire<Out, { unit_bits + 1 }>,
    /// Which word of the turned row it is.
    pub place: Wire<Out, row_word_bits>,
    /// The couplings to store.
    pub word: Wire<Out, word_bits>,
    word_bits: Constant<word_bits>,
    part_bits: Constant<part_bits>,
    last_place: Constant,
    /// Each number of couplings by which a word can be turned.
    part_number: Vec<Constant>,
    /// The same in bits.
    part_at: Vec<Constant>,
    unit: Wire<Local, unit_bits>,
    part: Wire<Local, part_bits>,
    newer: Wire<Local, word_bits>,
    /// The newer word above the one before it.
    pair: Wire<Local, { 2 * word_bits }>,
    shifted: Wire<Local, { 2 * word_bits }>,
    unused: Unused<{ 2 * word_bits }>,
    begins_row: Flag,
    first: Register<word_bits>,
    previous: Register<word_bits>,
    storing: Flag,
    stored_row: Register<{ unit_bits + 1 }>,
    stored_place: Register<row_word_bits>,
    turned: Register<word_bits>,
}

impl RowTurner {
    pub fn new(shape: &Shape) -> Self {
        let parts = shape.capacity.couplings_a_word() as u64;
        let part_bits = parts.ilog2() as usize;
        Self::from(RowTurnerFields {
            unit_bits: shape.capacity.unit_bits(),
            word_bits: shape.word_bits(),
            row_word_bits: shape.row_word_bits(),
            part_bits,
            part_at: (0..parts as usize)
                .map(|part| Constant::count(part * shape.capacity.weight_bits))
                .collect(),
            last_place: Constant::new(shape.row_words() as u64 - 1, shape.row_word_bits()),
            part_number: (0..parts).map(|part| Constant::new(part, part_bits)).collect(),
        })
    }
}

impl Logic for RowTurner {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, begins_row, first, previous, stored_place);
        clock!(self, clock, storing, stored_row, turned);
        self.unit.next = bits(self.row.val(), self.unit.width());
        self.storing.d.next = self.has_couplings.val() || self.has_field.val();
        self.stored_row.d.next = self.row.val();
        if self.has_couplings.val() && self.begins_row.q.val() {
            self.first.d.next = self.couplings.val();
            self.stored_place.d.next =
                self.last_place.val() - bits(self.unit.val() >> self.part_bits.val(), self.place.width());
        } else if self.has_couplings.val() || self.has_field.val() {
            self.stored_place.d.next = self.stored_place.q.val() + 1;
            if self.stored_place.q.val() == self.last_place.val() {
                self.stored_place.d.next = 0.into();
            }
        }
        if self.has_couplings.val() {
            self.previous.d.next = self.couplings.val();
            self.begins_row.d.next = false;
        } else if self.restarts.val() || self.has_field.val() {
            self.begins_row.d.next = true;
        }

        self.newer.next = self.couplings.val();
        if self.has_field.val() {
            self.newer.next = self.first.q.val();
        }
        self.pair.next = (bits(self.newer.val(), self.pair.width()) << self.word_bits.val())
            | bits(self.previous.q.val(), self.pair.width());
        self.part.next = bits(self.unit.val(), self.part.width());
        self.shifted.next = self.pair.val();
        for i in 1..self.part_number.len() {
            if self.part.val() == self.part_number[i].val() {
                self.shifted.next = self.pair.val() >> self.part_at[i].val();
            }
        }
        self.turned.d.next = bits(self.shifted.val(), self.word.width());
        self.unused.bits.next = self.shifted.val();
        self.store.next = self.storing.q.val();
        self.store_at.next = self.stored_row.q.val();
        self.place.next = self.stored_place.q.val();
        self.word.next = self.turned.q.val();
    }
}
