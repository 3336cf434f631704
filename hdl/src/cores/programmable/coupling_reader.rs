//! One coupling of a word of the problem.

use crate::control::DATA_BITS;
use crate::parts::SignExtender;
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

/// Takes a coupling from its part of a word, and makes it zero on the diagonal and past the last unit.
#[circuit(inline)]
pub struct CouplingReader {
    pub clock: Signal<In, Clock>,
    pub word: Wire<In, DATA_BITS>,
    pub row: Wire<In, unit_bits>,
    /// The column of the word's first coupling.
    pub column: Wire<In, unit_bits>,
    pub last_unit: Wire<In, unit_bits>,
    /// Follows the inputs by one cycle.
    pub coupling: Wire<Out, weight_bits>,
    /// With `coupling`: the part has more bits than that.
    pub is_too_wide: Signal<Out, Bit>,
    number: Constant,
    part_at: Constant<part_at>,
    part: Wire<Local, part_bits>,
    own_column: Wire<Local, unit_bits>,
    is_used: Signal<Local, Bit>,
    narrowed: SignExtender<weight_bits, part_bits>,
    held: Register<weight_bits>,
    too_wide: Flag,
}

impl CouplingReader {
    /// `number` counts the couplings of a word from the lowest.
    pub fn new(capacity: &Capacity, number: usize) -> Self {
        let part_bits = DATA_BITS / capacity.couplings_a_word();
        let unit_bits = capacity.unit_bits();
        Self::from(CouplingReaderFields {
            part_bits,
            unit_bits,
            weight_bits: capacity.weight_bits,
            part_at: number * part_bits,
            number: Constant::new(number as u64, unit_bits),
        })
    }
}

impl Logic for CouplingReader {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held, too_wide);
        self.part.next = bits(self.word.val() >> self.part_at.val(), self.part.width());
        self.own_column.next = self.column.val() | self.number.val();
        self.is_used.next =
            (self.own_column.val() != self.row.val()) && (self.own_column.val() <= self.last_unit.val());
        self.narrowed.narrow.next = bits(self.part.val(), self.coupling.width());
        self.held.d.next = bits(self.part.val(), self.coupling.width()) * self.is_used.val();
        self.too_wide.d.next = self.is_used.val() && (self.narrowed.wide.val() != self.part.val());
        self.coupling.next = self.held.q.val();
        self.is_too_wide.next = self.too_wide.q.val();
    }
}
