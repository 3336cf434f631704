//! The Boltzmann unit.

use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "A Boltzmann unit: follows the sign of its gap unless the random word is below the threshold.
Latency 1.";

/// `level` follows the inputs by one cycle.
#[derive(LogicBlock)]
pub struct BoltzmannUnit {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// The gap is zero or more.
    pub positive: Signal<In, Bit>,
    pub threshold: Wire<In>,
    pub word: Wire<In>,
    pub level: Signal<Out, Bit>,
    on: Flag,
}

impl BoltzmannUnit {
    pub fn new(prob_bits: usize) -> Self {
        Self {
            header: Header::new("boltzmann_unit", SUMMARY),
            clock: Signal::default(),
            positive: Signal::default(),
            threshold: Wire::new(prob_bits),
            word: Wire::new(prob_bits),
            level: Signal::default(),
            on: Flag::default(),
        }
    }
}

impl Logic for BoltzmannUnit {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, on);
        self.on.d.next = self.positive.val() ^ (self.word.val() < self.threshold.val());
        self.level.next = self.on.q.val();
    }
}
