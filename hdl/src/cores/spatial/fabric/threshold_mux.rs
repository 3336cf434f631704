//! Picks the threshold of a gap from those that all slots share.

use lehr_netlist::prelude::*;

/// `threshold` follows the inputs by one cycle.
#[derive(LogicBlock)]
pub struct ThresholdMux {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub magnitude: Wire<In>,
    pub shared: Vec<Wire<In>>,
    pub threshold: Wire<Out>,
    half: Constant,
    size: Vec<Constant>,
    merged: Wire<Local>,
    held: Register,
}

impl ThresholdMux {
    pub fn new(magnitudes: &[u64], magnitude_bits: usize, prob_bits: usize) -> Self {
        let summary = "Picks the threshold for a size of gap from those that all slots share. Latency 1.";
        Self {
            header: Header::new("threshold_mux", summary),
            clock: Signal::default(),
            magnitude: Wire::new(magnitude_bits),
            shared: Wire::several(magnitudes.len(), prob_bits),
            threshold: Wire::new(prob_bits),
            half: Constant::new(1 << (prob_bits - 1), prob_bits),
            size: magnitudes.iter().map(|&size| Constant::new(size, magnitude_bits)).collect(),
            merged: Wire::new(prob_bits),
            held: Register::new(prob_bits),
        }
    }
}

impl Logic for ThresholdMux {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.merged.next = self.half.val() * (self.magnitude.val() == 0);
        for i in 0..self.shared.len() {
            self.merged.next =
                self.merged.val() | (self.shared[i].val() * (self.magnitude.val() == self.size[i].val()));
        }
        self.held.d.next = self.merged.val();
        self.threshold.next = self.held.q.val();
    }
}
