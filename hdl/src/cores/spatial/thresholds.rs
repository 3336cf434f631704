//! One sigmoid for all slots.

use crate::parts::Sigmoid;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// The cycles from a turn to its threshold: the table of sizes, then the sigmoid.
const LATENCY: usize = 1 + Sigmoid::LATENCY;

/// One sigmoid table for all slots. It works out the threshold of each size of gap in turn, for the next
/// step's temperature.
#[circuit]
pub struct Thresholds {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// The inverse temperature of the next step. It must stand until every size has had its turn.
    pub next_beta: Wire<In, beta_bits>,
    /// The next step begins.
    pub take: Signal<In, Bit>,
    /// The threshold of one size of gap, smallest size first. Changes one cycle after `take`.
    pub threshold: [Wire<Out, prob_bits>; count],
    last_turn: Constant,
    arrival: Vec<Constant>,
    beta: Register<beta_bits>,
    turn: Register<turn_bits>,
    sizes: Rom,
    sigmoid: Sigmoid,
    upcoming: [Register<prob_bits>; count],
    current: [Register<prob_bits>; count],
}

impl Thresholds {
    pub fn new(curve: &lehr_model::sigmoid::Sigmoid, magnitudes: &[u64], magnitude_bits: usize) -> Self {
        let count = magnitudes.len();
        let turn_bits = bits_for(count as u64 - 1);
        let turn = |turn: usize| Constant::new((turn % count) as u64, turn_bits);
        Self::from(ThresholdsFields {
            turn_bits,
            beta_bits: curve.beta_bits() as usize,
            count,
            prob_bits: curve.prob_bits() as usize,
            last_turn: turn(count - 1),
            arrival: (0..count).map(|index| turn(index + LATENCY)).collect(),
            sizes: Rom::new(turn_bits, magnitude_bits, magnitudes.into()),
            // It must keep up with the fastest fabric, even where it is made without hard multipliers.
            sigmoid: Sigmoid::in_halves(curve, magnitude_bits),
        })
    }

    /// The cycles for which `next_beta` must stand before `take`.
    pub fn lead(&self) -> usize {
        1 + Sigmoid::LATENCY + self.threshold.len()
    }
}

impl Logic for Thresholds {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, beta, turn, sizes, sigmoid);
        if self.reset.val() || (self.turn.q.val() == self.last_turn.val()) {
            self.turn.d.next = 0.into();
        } else {
            self.turn.d.next = self.turn.q.val() + 1;
        }
        self.sizes.address.next = self.turn.q.val();
        self.sigmoid.magnitude.next = self.sizes.data.val();
        self.beta.d.next = self.next_beta.val();
        self.sigmoid.beta.next = self.beta.q.val();
        for i in 0..self.threshold.len() {
            self.upcoming[i].clock.next = self.clock.val();
            self.upcoming[i].d.next = self.upcoming[i].q.val();
            if self.turn.q.val() == self.arrival[i].val() {
                self.upcoming[i].d.next = self.sigmoid.threshold.val();
            }
            self.current[i].clock.next = self.clock.val();
            self.current[i].d.next = self.current[i].q.val();
            if self.take.val() {
                self.current[i].d.next = self.upcoming[i].q.val();
            }
            self.threshold[i].next = self.current[i].q.val();
        }
    }
}
