//! Whose turn it is.

use super::RandomIndex;
use lehr_learning::dice::WORD_BITS;
use lehr_learning::lesson::LARGEST_MOVE;
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Walks through the net's values, row by row. A move starts with the value whose turn it is. While it
may grow, the lowest bit of `word` says whether it `continues` at another place in the row, and the
other bits say which. All outputs describe the change that is on offer; `apply` moves on.";

/// `place`, `afresh`, `last_row` and `ends_row` follow `apply` by one cycle, and the others by two.
#[derive(LogicBlock)]
pub struct WeightPointer {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub apply: Signal<In, Bit>,
    pub scatter: Signal<In, Bit>,
    pub move_size: Wire<In>,
    pub word: Wire<In>,
    /// Asks for a new `word`.
    pub draw: Signal<Out, Bit>,
    pub place: Wire<Out>,
    pub index: Wire<Out>,
    pub afresh: Signal<Out, Bit>,
    pub continues: Signal<Out, Bit>,
    pub ends_row: Signal<Out, Bit>,
    pub last_row: Signal<Out, Bit>,
    pub at_weight: Signal<Out, Bit>,
    pub at_output: Signal<Out, Bit>,
    threshold_place: Constant,
    last_place: Constant,
    row_length: Constant,
    last_hidden_start: Constant,
    one: Constant,
    companion: RandomIndex,
    row_start: Register,
    turn_place: Register,
    offered_place: Register,
    offered_index: Register,
    changes: Register,
    in_last_row: Flag,
    has_room: Signal<Local, Bit>,
    may_grow: Flag,
    grows: Flag,
    is_weight: Flag,
    is_output: Flag,
}

impl WeightPointer {
    pub fn new(shape: &Shape) -> Self {
        let (layout, place_bits, index_bits) = (shape.layout, shape.place_bits(), shape.index_bits());
        let size_bits = bits_for(LARGEST_MOVE.into());
        Self {
            header: Header::new("weight_pointer", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            apply: Signal::default(),
            scatter: Signal::default(),
            move_size: Wire::new(size_bits),
            word: Wire::new(WORD_BITS),
            draw: Signal::default(),
            place: Wire::new(place_bits),
            index: Wire::new(index_bits),
            afresh: Signal::default(),
            continues: Signal::default(),
            ends_row: Signal::default(),
            last_row: Signal::default(),
            at_weight: Signal::default(),
            at_output: Signal::default(),
            threshold_place: Constant::new(layout.inputs as u64, place_bits),
            last_place: Constant::new(layout.row() as u64 - 1, place_bits),
            row_length: Constant::new(layout.row() as u64, index_bits),
            last_hidden_start: Constant::new(((layout.hidden - 1) * layout.row()) as u64, index_bits),
            one: Constant::count(1),
            companion: RandomIndex::new(WORD_BITS - 1, place_bits),
            row_start: Register::new(index_bits),
            turn_place: Register::new(place_bits),
            offered_place: Register::new(place_bits),
            offered_index: Register::new(index_bits),
            changes: Register::new(size_bits),
            in_last_row: Flag::default(),
            has_room: Signal::default(),
            may_grow: Flag::default(),
            grows: Flag::default(),
            is_weight: Flag::default(),
            is_output: Flag::default(),
        }
    }
}

impl Logic for WeightPointer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row_start, turn_place, offered_place, changes, in_last_row);
        clock!(self, clock, companion, offered_index, may_grow, grows, is_weight, is_output);
        self.companion.word.next = bits(self.word.val() >> self.one.val(), self.companion.word.width());
        self.companion.choices.next = self.last_place.val();
        self.companion.avoid.next = self.offered_place.q.val();
        self.companion.skips.next = true;
        self.has_room.next =
            (self.changes.q.val() < self.move_size.val()) && !self.scatter.val() && !self.in_last_row.q.val();
        self.may_grow.d.next = self.has_room.val();
        self.grows.d.next = self.has_room.val() && self.word.val().get_bit(0);
        self.draw.next = self.apply.val() && self.may_grow.q.val();
        self.continues.next = self.grows.q.val();

        self.ends_row.next = self.turn_place.q.val() == self.last_place.val();
        if self.clear.val() || (self.apply.val() && self.in_last_row.q.val()) {
            self.row_start.d.next = 0.into();
            self.turn_place.d.next = 0.into();
            self.offered_place.d.next = 0.into();
            self.changes.d.next = 1.into();
            self.in_last_row.d.next = false;
        } else if self.apply.val() && self.grows.q.val() {
            self.offered_place.d.next = self.companion.pick.val();
            self.changes.d.next = self.changes.q.val() + 1;
        } else if self.apply.val() {
            self.changes.d.next = 1.into();
            if !self.ends_row.val() {
                self.turn_place.d.next = self.turn_place.q.val() + 1;
                self.offered_place.d.next = self.turn_place.q.val() + 1;
            } else if self.row_start.q.val() == self.last_hidden_start.val() {
                // The output threshold takes the place of an output weight, in a row that starts one further on.
                self.row_start.d.next = self.row_start.q.val() + 1;
                self.offered_place.d.next = self.last_place.val();
                self.in_last_row.d.next = true;
            } else {
                self.row_start.d.next = self.row_start.q.val() + self.row_length.val();
                self.turn_place.d.next = 0.into();
                self.offered_place.d.next = 0.into();
            }
        }

        self.offered_index.d.next =
            self.row_start.q.val() + bits(self.offered_place.q.val(), self.index.width());
        self.is_weight.d.next =
            (self.offered_place.q.val() != self.threshold_place.val()) && !self.in_last_row.q.val();
        self.is_output.d.next = self.offered_place.q.val() == self.last_place.val();
        self.place.next = self.offered_place.q.val();
        self.index.next = self.offered_index.q.val();
        self.afresh.next = self.changes.q.val() == 1;
        self.last_row.next = self.in_last_row.q.val();
        self.at_weight.next = self.is_weight.q.val();
        self.at_output.next = self.is_output.q.val();
    }
}
