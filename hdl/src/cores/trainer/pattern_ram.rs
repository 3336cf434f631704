//! The patterns of one group of lanes.

use super::INPUT_BITS;
use crate::control::DATA_BITS;
use lehr_learning::patterns::code;
use lehr_learning::shape::Shape;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Holds one page of PATTERNS, and reads one input of all its patterns at once. After the last input
/// comes a constant -1, whose weight is the threshold, and then a 0 for the output weight.
///
/// `input_values` follows `place` by three cycles.
#[circuit]
pub struct PatternRam {
    pub clock: Signal<In, Clock>,
    /// The host writes a register.
    pub write: Signal<In, Bit>,
    /// The address of that write.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word of that write, one cycle later.
    pub data: Wire<In, width>,
    /// The page of addresses that this memory holds.
    pub own_page: Wire<In, { ADDRESS_BITS - place_bits }>,
    /// The input to read.
    pub place: Wire<In, place_bits>,
    /// That input of each pattern: 01 for +1, 10 for -1, 00 for 0.
    pub input_values: Wire<Out, width>,
    /// The wanted answer of each pattern: 1 for +1.
    pub targets: Wire<Out, lanes>,
    place_bits: Constant<place_bits>,
    inputs: Constant,
    all_minus: Constant,
    selected: Flag,
    write_place: Register<place_bits>,
    columns: Ram<place_bits, width>,
    answers: Register<lanes>,
    read_place: Register<place_bits>,
    at_input: Flag,
    at_threshold: Flag,
    column: Register<width>,
}

impl PatternRam {
    pub fn new(shape: &Shape, lanes: usize) -> Self {
        let place_bits = shape.place_bits();
        let width = INPUT_BITS * lanes;
        assert!(width <= DATA_BITS, "the inputs of a group share a word");
        Self::from(PatternRamFields {
            width,
            lanes,
            place_bits,
            inputs: Constant::new(shape.layout.inputs as u64, place_bits),
            all_minus: Constant::new(
                (0..lanes).fold(0, |word, _| word << INPUT_BITS | u64::from(code(-1))),
                width,
            ),
        })
    }
}

impl Logic for PatternRam {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, answers);
        clock!(self, clock, selected, write_place, columns, read_place, at_input, at_threshold, column);
        self.selected.d.next = self.write.val()
            && (bits(self.address.val() >> self.place_bits.val(), self.own_page.width())
                == self.own_page.val());
        self.write_place.d.next = bits(self.address.val(), self.place.width());
        self.columns.write.next = self.selected.q.val();
        self.columns.write_address.next = self.write_place.q.val();
        self.columns.write_data.next = self.data.val();
        if self.selected.q.val() && (self.write_place.q.val() == self.inputs.val()) {
            self.answers.d.next = bits(self.data.val(), self.targets.width());
        }
        self.targets.next = self.answers.q.val();

        self.read_place.d.next = self.place.val();
        self.columns.address.next = self.read_place.q.val();
        self.at_input.d.next = self.read_place.q.val() < self.inputs.val();
        self.at_threshold.d.next = self.read_place.q.val() == self.inputs.val();
        if self.at_input.q.val() {
            self.column.d.next = self.columns.data.val();
        } else if self.at_threshold.q.val() {
            self.column.d.next = self.all_minus.val();
        } else {
            self.column.d.next = 0.into();
        }
        self.input_values.next = self.column.q.val();
    }
}
