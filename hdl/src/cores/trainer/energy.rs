//! The energy of the net on trial.

use lehr_learning::lesson::{PENALTY_BITS, WRONG};
use lehr_learning::shape::Shape;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Adds up the energy of a move: 64 for each `wrong` answer, `tie_penalty` for each tie if the core counts
them, and `weight_cost` for each weight that is not zero.";

/// `trial` follows `wrong` at once, `ties` by one cycle and `apply` by two.
#[derive(LogicBlock)]
pub struct Energy {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub apply: Signal<In, Bit>,
    pub keep: Signal<In, Bit>,
    pub reject: Signal<In, Bit>,
    pub gains: Signal<In, Bit>,
    pub loses: Signal<In, Bit>,
    pub weight_cost: Wire<In>,
    pub wrong: Wire<In>,
    pub tie_penalty: Vec<Wire<In>>,
    pub ties: Vec<Wire<In>>,
    pub trial: Wire<Out>,
    wrong_shift: Constant,
    gained: Flag,
    lost: Flag,
    trial_cost: Register,
    kept_cost: Register,
    tie_cost: Vec<Register>,
}

impl Energy {
    pub fn new(shape: &Shape) -> Self {
        let (width, ties) = (shape.energy_bits(), usize::from(shape.ties));
        Self {
            header: Header::new("energy", SUMMARY),
            clock: Signal::default(),
            clear: Signal::default(),
            apply: Signal::default(),
            keep: Signal::default(),
            reject: Signal::default(),
            gains: Signal::default(),
            loses: Signal::default(),
            weight_cost: Wire::new(PENALTY_BITS),
            wrong: Wire::new(bits_for(shape.patterns as u64)),
            tie_penalty: Wire::several(ties, PENALTY_BITS),
            ties: Wire::several(ties, width),
            trial: Wire::new(width),
            wrong_shift: Constant::count(WRONG.ilog2() as usize),
            gained: Flag::default(),
            lost: Flag::default(),
            trial_cost: Register::new(width),
            kept_cost: Register::new(width),
            tie_cost: Register::several(ties, width),
        }
    }
}

impl Logic for Energy {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, trial_cost, kept_cost);
        clock!(self, clock, gained, lost);
        self.gained.d.next = self.apply.val() && self.gains.val() && !self.clear.val();
        self.lost.d.next = self.apply.val() && self.loses.val() && !self.clear.val();
        if self.clear.val() {
            self.trial_cost.d.next = 0.into();
        } else if self.reject.val() {
            self.trial_cost.d.next = self.kept_cost.q.val();
        } else if self.gained.q.val() {
            self.trial_cost.d.next =
                self.trial_cost.q.val() + bits(self.weight_cost.val(), self.trial.width());
        } else if self.lost.q.val() {
            self.trial_cost.d.next =
                self.trial_cost.q.val() - bits(self.weight_cost.val(), self.trial.width());
        }
        if self.clear.val() {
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
