//! The patterns of one group.

use super::INPUT_BITS;
use crate::control::DATA_BITS;
use lehr_learning::patterns::code;
use lehr_learning::shape::Shape;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Holds one page of PATTERNS, and reads the input at `place` in each of its patterns. Past the last
input comes a constant -1, whose weight is the threshold, and then a 0 for the output weight.";

/// `senses` follows `place` by three cycles. `data` comes one cycle after `write` and `address`.
#[derive(LogicBlock)]
pub struct PatternRam {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub data: Wire<In>,
    pub own_page: Wire<In>,
    pub place: Wire<In>,
    pub senses: Wire<Out>,
    pub targets: Wire<Out>,
    place_bits: Constant,
    inputs: Constant,
    all_minus: Constant,
    selected: Flag,
    write_place: Register,
    columns: Ram,
    answers: Register,
    read_place: Register,
    at_input: Flag,
    at_threshold: Flag,
    column: Register,
}

impl PatternRam {
    pub fn new(shape: &Shape, lanes: usize) -> Self {
        let (place_bits, width) = (shape.place_bits(), INPUT_BITS * lanes);
        assert!(width <= DATA_BITS, "the inputs of a group share a word");
        Self {
            header: Header::new(format!("pattern_ram_of_{lanes}"), SUMMARY),
            clock: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(width),
            own_page: Wire::new(ADDRESS_BITS - place_bits),
            place: Wire::new(place_bits),
            senses: Wire::new(width),
            targets: Wire::new(lanes),
            place_bits: Constant::count(place_bits),
            inputs: Constant::new(shape.layout.inputs as u64, place_bits),
            all_minus: Constant::new(
                (0..lanes).fold(0, |word, _| word << INPUT_BITS | u64::from(code(-1))),
                width,
            ),
            selected: Flag::default(),
            write_place: Register::new(place_bits),
            columns: Ram::new(place_bits, width),
            answers: Register::new(lanes),
            read_place: Register::new(place_bits),
            at_input: Flag::default(),
            at_threshold: Flag::default(),
            column: Register::new(width),
        }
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
        } else {
            self.column.d.next = self.all_minus.val() * self.at_threshold.q.val();
        }
        self.senses.next = self.column.q.val();
    }
}
