//! Picks the threshold of a gap from those that all slots share.

use lehr_netlist::prelude::*;

/// Picks the threshold for a size of gap from those that all slots share.
#[circuit(inline)]
pub struct ThresholdMux {
    pub clock: Signal<In, Clock>,
    /// The size of the gap.
    pub magnitude: Wire<In, magnitude_bits>,
    /// The threshold of one size, smallest size first.
    pub shared: Vec<Wire<In>>,
    /// Follows the inputs by one cycle. It is one half for a gap of zero.
    pub threshold: Wire<Out, prob_bits>,
    half: Constant<{ 1u64 << (prob_bits - 1) }, prob_bits>,
    size: Vec<Constant>,
    merged: Wire<Local, prob_bits>,
    held: Register<prob_bits>,
}

impl ThresholdMux {
    pub fn new(magnitudes: &[u64], magnitude_bits: usize, prob_bits: usize) -> Self {
        Self::from(ThresholdMuxFields {
            magnitude_bits,
            prob_bits,
            shared: Wire::several(magnitudes.len(), prob_bits),
            size: magnitudes.iter().map(|&size| Constant::new(size, magnitude_bits)).collect(),
        })
    }
}

impl Logic for ThresholdMux {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.merged.next = 0.into();
        if self.magnitude.val() == 0 {
            self.merged.next = self.half.val();
        }
        // An OR of gated terms is shallower than a chain of multiplexers.
        for i in 0..self.shared.len() {
            self.merged.next =
                self.merged.val() | (self.shared[i].val() * (self.magnitude.val() == self.size[i].val()));
        }
        self.held.d.next = self.merged.val();
        self.threshold.next = self.held.q.val();
    }
}
