//! Chooses the weight or threshold to change next.

use super::RandomIndex;
use lehr_learning::plan::LARGEST_MOVE;
use lehr_learning::shape::Shape;
use lehr_learning::streams::WORD_BITS;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Points at the value to change next. A sweep visits the net row by row, with one row for each hidden unit.
/// Each visit starts a move, which may go on to change other values of the same row, picked at random.
///
/// `place`, `first_change`, `last_row` and `ends_row` follow `apply` by one cycle, and the other outputs by two.
#[circuit]
pub struct WeightPointer {
    pub clock: Signal<In, Clock>,
    /// Returns to the first value.
    pub clear: Signal<In, Bit>,
    /// The change is being made, so go on to the next.
    pub apply: Signal<In, Bit>,
    /// This is the random start, whose moves change one value.
    pub random_start: Signal<In, Bit>,
    /// The most values that one move may change.
    pub move_size: Wire<In, size_bits>,
    /// Random. Bit 0 says whether the move goes on, and the rest say where.
    pub word: Wire<In, WORD_BITS>,
    /// Asks for a new `word`.
    pub draw: Signal<Out, Bit>,
    /// The position of the value in its row.
    pub place: Wire<Out, place_bits>,
    /// The position of the value in the whole net.
    pub index: Wire<Out, index_bits>,
    /// This is the first change of its move.
    pub first_change: Signal<Out, Bit>,
    /// The move has another change after this one.
    pub continues: Signal<Out, Bit>,
    /// This is the last move of its row.
    pub ends_row: Signal<Out, Bit>,
    /// The value is the output threshold, which ends the sweep.
    pub last_row: Signal<Out, Bit>,
    /// The value is a weight, not a threshold.
    pub at_weight: Signal<Out, Bit>,
    /// The value is an output weight or the output threshold.
    pub at_output: Signal<Out, Bit>,
    threshold_place: Constant,
    last_place: Constant,
    row_length: Constant,
    last_hidden_start: Constant,
    one: Constant<1>,
    next_place: RandomIndex<{ WORD_BITS - 1 }, place_bits>,
    row_start: Register<index_bits>,
    /// Where the move began.
    sweep_place: Register<place_bits>,
    current_place: Register<place_bits>,
    current_index: Register<index_bits>,
    /// The changes of this move, including the current one.
    changes: Register<size_bits>,
    in_last_row: Flag,
    has_room: Signal<Local, Bit>,
    may_grow: Flag,
    grows: Flag,
    is_weight: Flag,
    is_output: Flag,
}

impl WeightPointer {
    pub fn new(shape: &Shape) -> Self {
        let layout = shape.layout;
        let place_bits = shape.place_bits();
        let index_bits = shape.index_bits();
        let size_bits = bits_for(LARGEST_MOVE.into());
        Self::from(WeightPointerFields {
            size_bits,
            place_bits,
            index_bits,
            threshold_place: Constant::new(layout.inputs as u64, place_bits),
            last_place: Constant::new(layout.row() as u64 - 1, place_bits),
            row_length: Constant::new(layout.row() as u64, index_bits),
            last_hidden_start: Constant::new(((layout.hidden - 1) * layout.row()) as u64, index_bits),
        })
    }
}

impl Logic for WeightPointer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, row_start, sweep_place, current_place, changes, in_last_row);
        clock!(self, clock, next_place, current_index, may_grow, grows, is_weight, is_output);
        self.next_place.word.next = bits(self.word.val() >> self.one.val(), self.next_place.word.width());
        self.next_place.choices.next = self.last_place.val();
        self.next_place.avoid.next = self.current_place.q.val();
        self.next_place.skips.next = true;
        self.has_room.next = (self.changes.q.val() < self.move_size.val())
            && !self.random_start.val()
            && !self.in_last_row.q.val();
        self.may_grow.d.next = self.has_room.val();
        self.grows.d.next = self.has_room.val() && self.word.val().get_bit(0);
        self.draw.next = self.apply.val() && self.may_grow.q.val();
        self.continues.next = self.grows.q.val();

        self.ends_row.next = self.sweep_place.q.val() == self.last_place.val();
        if self.clear.val() || (self.apply.val() && self.in_last_row.q.val()) {
            self.row_start.d.next = 0.into();
            self.sweep_place.d.next = 0.into();
            self.current_place.d.next = 0.into();
            self.changes.d.next = 1.into();
            self.in_last_row.d.next = false;
        } else if self.apply.val() && self.grows.q.val() {
            self.current_place.d.next = self.next_place.pick.val();
            self.changes.d.next = self.changes.q.val() + 1;
        } else if self.apply.val() {
            self.changes.d.next = 1.into();
            if !self.ends_row.val() {
                self.sweep_place.d.next = self.sweep_place.q.val() + 1;
                self.current_place.d.next = self.sweep_place.q.val() + 1;
            } else if self.row_start.q.val() == self.last_hidden_start.val() {
                // The output threshold follows the last output weight, so it is the end of a row shifted by one.
                self.row_start.d.next = self.row_start.q.val() + 1;
                self.current_place.d.next = self.last_place.val();
                self.in_last_row.d.next = true;
            } else {
                self.row_start.d.next = self.row_start.q.val() + self.row_length.val();
                self.sweep_place.d.next = 0.into();
                self.current_place.d.next = 0.into();
            }
        }

        self.current_index.d.next =
            self.row_start.q.val() + bits(self.current_place.q.val(), self.index.width());
        self.is_weight.d.next =
            (self.current_place.q.val() != self.threshold_place.val()) && !self.in_last_row.q.val();
        self.is_output.d.next = self.current_place.q.val() == self.last_place.val();
        self.place.next = self.current_place.q.val();
        self.index.next = self.current_index.q.val();
        self.first_change.next = self.changes.q.val() == 1;
        self.last_row.next = self.in_last_row.q.val();
        self.at_weight.next = self.is_weight.q.val();
        self.at_output.next = self.is_output.q.val();
    }
}
