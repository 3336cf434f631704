//! The energy of the net after a proposed move.

use lehr_learning::plan::{PENALTY_BITS, WRONG_COST};
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Adds up the energy of the net with the move: 64 for each wrong answer, plus the penalties.
///
/// `trial` follows `wrong` at once, `ties` by one cycle and `apply` by two.
#[circuit]
pub struct Energy {
    pub clock: Signal<In, Clock>,
    /// Starts from a net of zeros.
    pub clear: Signal<In, Bit>,
    /// A value is being changed.
    pub apply: Signal<In, Bit>,
    /// The move is accepted.
    pub keep: Signal<In, Bit>,
    /// The move is rejected.
    pub reject: Signal<In, Bit>,
    /// The change makes a zero weight non-zero.
    pub adds_weight: Signal<In, Bit>,
    /// The change makes a non-zero weight zero.
    pub drops_weight: Signal<In, Bit>,
    /// The energy of each non-zero weight.
    pub weight_cost: Wire<In, PENALTY_BITS>,
    /// The number of wrong answers.
    pub wrong: Wire<In>,
    /// The energy of each tie.
    pub tie_penalty: [Wire<In, PENALTY_BITS>; ties],
    /// The number of sums that equal their threshold.
    pub ties: [Wire<In, width>; ties],
    /// The energy with the move.
    pub trial: Wire<Out, width>,
    wrong_shift: Constant,
    gained: Flag,
    lost: Flag,
    /// The cost of all weights with the move.
    trial_cost: Register<width>,
    /// The cost of all weights without it.
    kept_cost: Register<width>,
    tie_cost: [Register<width>; ties],
}

impl Energy {
    pub fn new(shape: &Shape) -> Self {
        let ties = usize::from(shape.ties);
        Self::from(EnergyFields {
            width: shape.energy_bits(),
            ties,
            wrong: Wire::new(bits_for(shape.patterns as u64)),
            wrong_shift: Constant::count(WRONG_COST.ilog2() as usize),
        })
    }
}

impl Logic for Energy {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, trial_cost, kept_cost);
        clock!(self, clock, gained, lost);
        self.gained.d.next = self.apply.val() && self.adds_weight.val();
        self.lost.d.next = self.apply.val() && self.drops_weight.val();
        if self.reject.val() {
            self.trial_cost.d.next = self.kept_cost.q.val();
        } else if self.gained.q.val() {
            self.trial_cost.d.next =
                self.trial_cost.q.val() + bits(self.weight_cost.val(), self.trial.width());
        } else if self.lost.q.val() {
            self.trial_cost.d.next =
                self.trial_cost.q.val() - bits(self.weight_cost.val(), self.trial.width());
        }
        if self.clear.val() {
            self.gained.d.next = false;
            self.lost.d.next = false;
            self.trial_cost.d.next = 0.into();
            self.kept_cost.d.next = 0.into();
        } else if self.keep.val() {
            self.kept_cost.d.next = self.trial_cost.q.val();
        }

        self.trial.next =
            (bits(self.wrong.val(), self.trial.width()) << self.wrong_shift.val()) + self.trial_cost.q.val();
        for i in 0..self.tie_cost.len() {
            self.tie_cost[i].clock.next = self.clock.val();
            self.tie_cost[i].d.next = self.ties[i].val() * self.tie_penalty[i].val();
            self.trial.next = self.trial.val() + self.tie_cost[i].q.val();
        }
    }
}
