//! The ensemble unit.

use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "An ensemble unit: counts how many of its constituents are on, one in each cycle of `draw`.
The count stands for one cycle after the last draw.";

/// `level` holds the count in the first cycle after a burst of `draw`.
#[derive(LogicBlock)]
pub struct EnsembleUnit {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub draw: Signal<In, Bit>,
    /// The gap is zero or more.
    pub positive: Signal<In, Bit>,
    pub threshold: Wire<In>,
    pub word: Wire<In>,
    pub level: Wire<Out>,
    on: Signal<Local, Bit>,
    count: Register,
}

impl EnsembleUnit {
    pub fn new(prob_bits: usize, level_bits: usize) -> Self {
        Self {
            header: Header::new("ensemble_unit", SUMMARY),
            clock: Signal::default(),
            draw: Signal::default(),
            positive: Signal::default(),
            threshold: Wire::new(prob_bits),
            word: Wire::new(prob_bits),
            level: Wire::new(level_bits),
            on: Signal::default(),
            count: Register::new(level_bits),
        }
    }
}

impl Logic for EnsembleUnit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, count);
        self.on.next = self.positive.val() ^ (self.word.val() < self.threshold.val());
        if !self.draw.val() {
            self.count.d.next = 0.into();
        } else if self.on.val() {
            self.count.d.next = self.count.q.val() + 1;
        }
        self.level.next = self.count.q.val();
    }
}
