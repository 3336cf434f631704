//! The steps from a gap to a threshold that the sigmoid does not take.

use lehr_netlist::prelude::*;

/// The outputs follow `gap` by one cycle.
#[derive(LogicBlock)]
pub struct Fold {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub gap: Wire<In>,
    pub positive: Signal<Out, Bit>,
    pub magnitude: Wire<Out>,
    sign_at: Constant,
    low: Wire<Local>,
    not_negative: Flag,
    size: Register,
}

impl Fold {
    pub fn new(magnitude_bits: usize) -> Self {
        Self {
            header: Header::new("fold", "Splits a gap into its sign and its size. Latency 1."),
            clock: Signal::default(),
            gap: Wire::new(magnitude_bits + 1),
            positive: Signal::default(),
            magnitude: Wire::new(magnitude_bits),
            sign_at: Constant::count(magnitude_bits),
            low: Wire::new(magnitude_bits),
            not_negative: Flag::default(),
            size: Register::new(magnitude_bits),
        }
    }
}

impl Logic for Fold {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, not_negative, size);
        self.low.next = bits(self.gap.val(), self.low.width());
        self.not_negative.d.next = !self.gap.val().get_bit(self.sign_at.val());
        if self.gap.val().get_bit(self.sign_at.val()) {
            self.size.d.next = !self.low.val() + 1;
        } else {
            self.size.d.next = self.low.val();
        }
        self.positive.next = self.not_negative.q.val();
        self.magnitude.next = self.size.q.val();
    }
}

/// `threshold` follows the inputs by one cycle.
#[derive(LogicBlock)]
pub struct Picker {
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

impl Picker {
    pub fn new(magnitudes: &[u64], magnitude_bits: usize, prob_bits: usize) -> Self {
        let summary = "Picks the threshold for a size of gap from those that all slots share. Latency 1.";
        Self {
            header: Header::new("picker", summary),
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

impl Logic for Picker {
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
