//! Tries a move on one pattern.

use super::{INPUT_BITS, TrialRing, sign_bit};
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Tries a move on one pattern. It caches each unit's threshold minus its weighted sum, so a unit is on
/// where that is negative. A move then takes one addition for the hidden unit, and one for the output.
///
/// `wrong` follows `apply` by two cycles, and `ties` by three. `stay`, `flip` and `last_row` come one cycle
/// after `apply`.
#[circuit]
pub struct Lane {
    pub clock: Signal<In, Clock>,
    /// Starts from a net of zeros.
    pub clear: Signal<In, Bit>,
    /// Tries a change to one value of the current hidden unit.
    pub apply: Signal<In, Bit>,
    /// This is the first change of its move.
    pub first_change: Signal<In, Bit>,
    /// The move is accepted.
    pub keep: Signal<In, Bit>,
    /// Goes on to the next hidden unit.
    pub next_row: Signal<In, Bit>,
    /// The input whose weight changes: 01 for +1, 10 for -1, 00 for 0.
    pub input_value: Wire<In, INPUT_BITS>,
    /// The new weight minus the old.
    pub change: Wire<In, width>,
    /// The old weight minus the new.
    pub minus_change: Wire<In, width>,
    /// How far the output's sum moves if the hidden unit keeps its state.
    pub stay: Wire<In, width>,
    /// How far it moves if the hidden unit flips.
    pub flip: Wire<In, width>,
    /// The output threshold changes. It acts as the weight of a unit that is always off.
    pub last_row: Signal<In, Bit>,
    /// The wanted answer: 1 for +1.
    pub target: Signal<In, Bit>,
    /// With the move, the net answers wrongly.
    pub wrong: Signal<Out, Bit>,
    /// With the move, how many sums equal their threshold.
    pub ties: Vec<Wire<Out>>,
    sign: Constant,
    one: Vec<Constant>,
    on: Signal<Local, Bit>,
    was_on: Signal<Local, Bit>,
    amount: Wire<Local, width>,
    hidden: TrialRing,
    trial_output: Register<width>,
    kept_output: Register<width>,
    tied: Vec<Register>,
}

impl Lane {
    pub fn new(shape: &Shape) -> Self {
        let width = shape.value_bits();
        let tie_bits = bits_for(shape.layout.hidden as u64 + 1);
        Self::from(LaneFields {
            width,
            ties: Wire::several(shape.ties.into(), tie_bits),
            sign: sign_bit(width),
            one: shape.ties.then(|| Constant::new(1, tie_bits)).into_iter().collect(),
            hidden: TrialRing::new(shape.layout.hidden, width, shape.ties),
            tied: Register::several(shape.ties.into(), tie_bits),
        })
    }
}

impl Logic for Lane {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept_output);
        clock!(self, clock, hidden, trial_output);
        self.hidden.clear.next = self.clear.val();
        self.hidden.apply.next = self.apply.val();
        self.hidden.first_change.next = self.first_change.val();
        self.hidden.keep.next = self.keep.val();
        self.hidden.next_row.next = self.next_row.val();
        if self.input_value.val().get_bit(0) {
            self.hidden.change.next = self.minus_change.val();
        } else if self.input_value.val().get_bit(1) {
            self.hidden.change.next = self.change.val();
        } else {
            self.hidden.change.next = 0.into();
        }

        self.on.next = (self.hidden.trial.val() & self.sign.val()).any();
        self.was_on.next = (self.hidden.kept.val() & self.sign.val()).any();
        if self.on.val() == self.was_on.val() {
            self.amount.next = self.stay.val();
        } else {
            self.amount.next = self.flip.val();
        }
        if self.on.val() && !self.last_row.val() {
            self.trial_output.d.next = self.kept_output.q.val() - self.amount.val();
        } else {
            self.trial_output.d.next = self.kept_output.q.val() + self.amount.val();
        }
        if self.clear.val() {
            self.kept_output.d.next = 0.into();
        } else if self.keep.val() {
            self.kept_output.d.next = self.trial_output.q.val();
        }

        self.wrong.next = (self.trial_output.q.val() & self.sign.val()).any() != self.target.val();
        for i in 0..self.tied.len() {
            self.tied[i].clock.next = self.clock.val();
            self.tied[i].d.next =
                self.hidden.zeros[i].val() + (self.one[i].val() * (self.trial_output.q.val() == 0));
            self.ties[i].next = self.tied[i].q.val();
        }
    }
}
