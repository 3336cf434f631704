//! One pattern.

use super::{INPUT_BITS, TrialRing, sign_bit};
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "Caches, for one pattern, how far each unit's sum falls short of its threshold; a unit is on where
that is negative. `apply` tries a change of `change` in the weight of `sense`, which is 01 for +1 and 10 for -1.
The output's sum then moves by `stay` or `flip`, as the hidden unit keeps its state or not.";

/// `wrong` follows `apply` by two cycles and `ties` by three. `stay`, `flip` and `last_row` come a cycle after `apply`.
#[derive(LogicBlock)]
pub struct Lane {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub apply: Signal<In, Bit>,
    pub afresh: Signal<In, Bit>,
    pub keep: Signal<In, Bit>,
    pub turn: Signal<In, Bit>,
    pub sense: Wire<In>,
    pub change: Wire<In>,
    pub minus_change: Wire<In>,
    pub stay: Wire<In>,
    pub flip: Wire<In>,
    /// The output threshold is on trial, as the weight of a unit that is never on.
    pub last_row: Signal<In, Bit>,
    pub target: Signal<In, Bit>,
    pub wrong: Signal<Out, Bit>,
    pub ties: Vec<Wire<Out>>,
    sign: Constant,
    one: Vec<Constant>,
    on: Signal<Local, Bit>,
    was_on: Signal<Local, Bit>,
    amount: Wire<Local>,
    hidden: TrialRing,
    trial_output: Register,
    kept_output: Register,
    tied: Vec<Register>,
}

impl Lane {
    pub fn new(shape: &Shape) -> Self {
        let (width, tie_bits) = (shape.value_bits(), bits_for(shape.layout.hidden as u64 + 1));
        Self {
            header: Header::new("lane", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            apply: Signal::default(),
            afresh: Signal::default(),
            keep: Signal::default(),
            turn: Signal::default(),
            sense: Wire::new(INPUT_BITS),
            change: Wire::new(width),
            minus_change: Wire::new(width),
            stay: Wire::new(width),
            flip: Wire::new(width),
            last_row: Signal::default(),
            target: Signal::default(),
            wrong: Signal::default(),
            ties: Wire::several(shape.ties.into(), tie_bits),
            sign: sign_bit(width),
            one: shape.ties.then(|| Constant::new(1, tie_bits)).into_iter().collect(),
            on: Signal::default(),
            was_on: Signal::default(),
            amount: Wire::new(width),
            hidden: TrialRing::new(shape.layout.hidden, width, shape.ties),
            trial_output: Register::new(width),
            kept_output: Register::new(width),
            tied: Register::several(shape.ties.into(), tie_bits),
        }
    }
}

impl Logic for Lane {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, kept_output);
        clock!(self, clock, hidden, trial_output);
        self.hidden.clear.next = self.clear.val();
        self.hidden.apply.next = self.apply.val();
        self.hidden.afresh.next = self.afresh.val();
        self.hidden.keep.next = self.keep.val();
        self.hidden.turn.next = self.turn.val();
        self.hidden.change.next = (self.minus_change.val() * self.sense.val().get_bit(0))
            | (self.change.val() * self.sense.val().get_bit(1));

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
