//! The PROBLEM window.

use super::coupling_reader::CouplingReader;
use super::shape::Shape;
use crate::control::DATA_BITS;
use crate::parts::SignExtender;
use lehr_model::programmable::registers::PROBLEM;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const WINDOW_BITS: usize = PROBLEM.words.ilog2() as usize;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Awaiting {
    Nothing,
    Couplings,
    Field,
}

/// Follows the words of a problem as they come, and says what each is. They go to the page that is not being
/// annealed, and the pages change places as work begins.
#[circuit]
pub struct Loader {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The host writes to `address`.
    pub write: Signal<In, Bit>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word written, one cycle after `write`.
    pub data: Wire<In, DATA_BITS>,
    /// Takes up the problem that was loaded last, if that is whole.
    pub begins_work: Signal<In, Bit>,
    /// A new problem begins, one cycle after `data`. The next five outputs come as late.
    pub restarts: Signal<Out, Bit>,
    /// The word has couplings.
    pub has_couplings: Signal<Out, Bit>,
    /// The word is a field, which ends its row.
    pub has_field: Signal<Out, Bit>,
    /// The page above the row.
    pub store_at: Wire<Out, { unit_bits + 1 }>,
    /// The couplings of the word.
    pub coupling: [Wire<Out, weight_bits>; parts],
    /// The field of the word.
    pub field: Wire<Out, field_bits>,
    /// The pages change places, with `begins_work`.
    pub swaps: Signal<Out, Bit>,
    /// The page of the problem that is annealed.
    pub page: Signal<Out, Bit>,
    /// The last unit of that problem.
    pub last_unit: Wire<Out, unit_bits>,
    /// When work last began, the problem was unfinished or did not fit.
    pub is_faulty: Signal<Out, Bit>,
    window_bits: Constant<WINDOW_BITS>,
    window: Constant<{ PROBLEM.address >> WINDOW_BITS }, ADDRESS_BITS>,
    first_address: Constant<{ PROBLEM.address }, ADDRESS_BITS>,
    most_units: Constant,
    unit_bits: Constant<unit_bits>,
    last_part: Constant,
    has_wide_coupling: Signal<Local, Bit>,
    is_written: Flag,
    is_first: Flag,
    awaiting: State<Awaiting>,
    new_last_unit: Register<unit_bits>,
    row: Register<unit_bits>,
    /// The first column of the next word.
    column: Register<unit_bits>,
    reader: Vec<CouplingReader>,
    narrowed_field: SignExtender<field_bits, DATA_BITS>,
    restarting: Flag,
    reading_couplings: Flag,
    reading_field: Flag,
    read_row: Register<unit_bits>,
    read_field: Register<field_bits>,
    is_field_too_wide: Flag,
    has_bad_size: Flag,
    /// The new problem has a number that does not fit.
    is_bad: Flag,
    /// The new problem is whole, and has not been taken up.
    is_ready: Flag,
    active_page: Flag,
    active_last_unit: Register<unit_bits>,
    faulty: Flag,
}

impl Loader {
    pub fn new(shape: &Shape) -> Self {
        let capacity = shape.capacity;
        let unit_bits = capacity.unit_bits();
        let parts = capacity.couplings_a_word();
        Self::from(LoaderFields {
            unit_bits,
            parts,
            weight_bits: capacity.weight_bits,
            field_bits: capacity.field_bits(),
            most_units: Constant::new(capacity.units as u64, DATA_BITS),
            reader: (0..parts).map(|part| CouplingReader::new(&capacity, part)).collect(),
            last_part: Constant::new(parts as u64 - 1, unit_bits),
        })
    }
}

impl Logic for Loader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, awaiting, new_last_unit, row, column, is_bad, is_ready);
        dff_setup!(self, clock, active_page, active_last_unit, faulty);
        clock!(self, clock, is_written, is_first, restarting, reading_couplings, reading_field, read_row);
        clock!(self, clock, read_field, is_field_too_wide, has_bad_size);
        self.is_written.d.next =
            self.write.val() && ((self.address.val() >> self.window_bits.val()) == self.window.val());
        self.is_first.d.next = self.write.val() && (self.address.val() == self.first_address.val());

        self.swaps.next = self.begins_work.val() && self.is_ready.q.val();
        if self.swaps.val() {
            self.active_page.d.next = !self.active_page.q.val();
            self.active_last_unit.d.next = self.new_last_unit.q.val();
            self.is_ready.d.next = false;
        }
        if self.begins_work.val() {
            self.faulty.d.next = self.is_bad.q.val() || (self.awaiting.q.val() != Awaiting::Nothing);
        }

        self.reading_couplings.d.next = false;
        self.reading_field.d.next = false;
        if self.is_first.q.val() {
            self.awaiting.d.next = Awaiting::Couplings;
            self.new_last_unit.d.next = bits(self.data.val(), self.last_unit.width()) - 1;
            self.row.d.next = 0.into();
            self.column.d.next = 0.into();
            self.is_ready.d.next = false;
        } else if self.is_written.q.val() && (self.awaiting.q.val() == Awaiting::Couplings) {
            self.reading_couplings.d.next = true;
            self.column.d.next = (self.column.q.val() | self.last_part.val()) + 1;
            if (self.column.q.val() | self.last_part.val())
                == (self.new_last_unit.q.val() | self.last_part.val())
            {
                self.awaiting.d.next = Awaiting::Field;
            }
        } else if self.is_written.q.val() && (self.awaiting.q.val() == Awaiting::Field) {
            self.reading_field.d.next = true;
            self.awaiting.d.next = Awaiting::Couplings;
            self.row.d.next = self.row.q.val() + 1;
            self.column.d.next = 0.into();
            if self.row.q.val() == self.new_last_unit.q.val() {
                self.awaiting.d.next = Awaiting::Nothing;
                self.is_ready.d.next = true;
            }
        }

        self.has_wide_coupling.next = false;
        for i in 0..self.reader.len() {
            self.reader[i].clock.next = self.clock.val();
            self.reader[i].word.next = self.data.val();
            self.reader[i].row.next = self.row.q.val();
            self.reader[i].column.next = self.column.q.val();
            self.reader[i].last_unit.next = self.new_last_unit.q.val();
            self.coupling[i].next = self.reader[i].coupling.val();
            self.has_wide_coupling.next = self.has_wide_coupling.val() || self.reader[i].is_too_wide.val();
        }
        self.narrowed_field.narrow.next = bits(self.data.val(), self.field.width());
        self.read_field.d.next = bits(self.data.val(), self.field.width());
        self.is_field_too_wide.d.next = self.narrowed_field.wide.val() != self.data.val();
        self.has_bad_size.d.next = !self.data.val().any() || (self.data.val() > self.most_units.val());
        self.read_row.d.next = self.row.q.val();
        self.restarting.d.next = self.is_first.q.val();
        if self.restarting.q.val() {
            self.is_bad.d.next = self.has_bad_size.q.val();
        } else if (self.reading_couplings.q.val() && self.has_wide_coupling.val())
            || (self.reading_field.q.val() && self.is_field_too_wide.q.val())
        {
            self.is_bad.d.next = true;
        }

        if self.reset.val() {
            self.awaiting.d.next = Awaiting::Nothing;
            self.is_bad.d.next = true;
            self.is_ready.d.next = false;
            self.active_page.d.next = false;
            self.active_last_unit.d.next = 0.into();
            self.faulty.d.next = false;
        }
        self.restarts.next = self.restarting.q.val();
        self.has_couplings.next = self.reading_couplings.q.val();
        self.has_field.next = self.reading_field.q.val();
        self.store_at.next = (bits(!self.active_page.q.val(), self.store_at.width()) << self.unit_bits.val())
            | bits(self.read_row.q.val(), self.store_at.width());
        self.field.next = self.read_field.q.val();
        self.page.next = self.active_page.q.val();
        self.last_unit.next = self.active_last_unit.q.val();
        self.is_faulty.next = self.faulty.q.val();
    }
}
