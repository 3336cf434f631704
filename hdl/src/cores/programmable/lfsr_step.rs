//! One step of a random source whose state is kept elsewhere.

use lehr_model::lfsr::Taps;
use lehr_netlist::prelude::*;

/// `fresh` follows the three tapped words at once.
#[derive(LogicBlock)]
pub struct LfsrStep {
    header: Header,
    pub oldest: Wire<In>,
    pub rotated: Wire<In>,
    pub shifted: Wire<In>,
    pub fresh: Wire<Out>,
    oldest_left: Constant,
    oldest_right: Constant,
    rotated_left: Constant,
    rotated_right: Constant,
    shifted_left: Constant,
}

impl LfsrStep {
    pub fn new(taps: Taps) -> Self {
        let word_bits = taps.word_bits as usize;
        Self {
            header: Header::new(
                "lfsr_step",
                "The word that a linear feedback shift register with these tapped words takes in next.",
            ),
            oldest: Wire::new(word_bits),
            rotated: Wire::new(word_bits),
            shifted: Wire::new(word_bits),
            fresh: Wire::new(word_bits),
            oldest_left: Constant::count(taps.oldest_rotation as usize),
            oldest_right: Constant::count(word_bits - taps.oldest_rotation as usize),
            rotated_left: Constant::count(taps.rotation as usize),
            rotated_right: Constant::count(word_bits - taps.rotation as usize),
            shifted_left: Constant::count(taps.shift as usize),
        }
    }
}

impl Logic for LfsrStep {
    #[hdl_gen]
    fn update(&mut self) {
        self.fresh.next = ((self.oldest.val() << self.oldest_left.val())
            | (self.oldest.val() >> self.oldest_right.val()))
            ^ ((self.rotated.val() << self.rotated_left.val())
                | (self.rotated.val() >> self.rotated_right.val()))
            ^ (self.shifted.val() << self.shifted_left.val());
    }
}
