//! One step of an LFSR whose state is kept elsewhere.

use lehr_model::lfsr::Taps;
use lehr_netlist::prelude::*;

/// Shifts a whole new word into the state of an LFSR. It has no registers.
#[circuit(inline)]
pub struct LfsrStep {
    /// The words of the LFSR, the newest lowest.
    pub state: Wire<In, state_bits>,
    /// Takes in `key` through a non-linear hash.
    pub mix: Signal<In, Bit>,
    /// A bit of the seed. Without `mix` it sets the lowest bit, which rules out the all-zero state.
    pub key: Signal<In, Bit>,
    /// The state one step later.
    pub stepped: Wire<Out, state_bits>,
    word_bits: Constant,
    oldest_at: Constant,
    oldest_left: Constant,
    oldest_right: Constant,
    rotated_at: Constant,
    rotated_left: Constant,
    rotated_right: Constant,
    shifted_at: Constant,
    shifted_left: Constant,
    oldest: Wire<Local, width>,
    rotated: Wire<Local, width>,
    shifted: Wire<Local, width>,
    feedback: Wire<Local, width>,
    flip: Signal<Local, Bit>,
}

impl LfsrStep {
    pub fn new(taps: Taps) -> Self {
        let count = |value: u32| Constant::count(value as usize);
        Self::from(LfsrStepFields {
            state_bits: taps.state_bits() as usize,
            width: taps.word_bits as usize,
            word_bits: count(taps.word_bits),
            oldest_at: count((taps.words - 1) * taps.word_bits),
            oldest_left: count(taps.oldest_rotation),
            oldest_right: count(taps.word_bits - taps.oldest_rotation),
            rotated_at: count(taps.rotated_tap * taps.word_bits),
            rotated_left: count(taps.rotation),
            rotated_right: count(taps.word_bits - taps.rotation),
            shifted_at: count(taps.shifted_tap * taps.word_bits),
            shifted_left: count(taps.shift),
        })
    }
}

impl Logic for LfsrStep {
    #[hdl_gen]
    fn update(&mut self) {
        self.oldest.next = bits(self.state.val() >> self.oldest_at.val(), self.oldest.width());
        self.rotated.next = bits(self.state.val() >> self.rotated_at.val(), self.rotated.width());
        self.shifted.next = bits(self.state.val() >> self.shifted_at.val(), self.shifted.width());
        self.feedback.next = ((self.oldest.val() << self.oldest_left.val())
            | (self.oldest.val() >> self.oldest_right.val()))
            ^ ((self.rotated.val() << self.rotated_left.val())
                | (self.rotated.val() >> self.rotated_right.val()))
            ^ (self.shifted.val() << self.shifted_left.val());
        if self.mix.val() {
            self.flip.next = self.key.val()
                ^ (self.state.val().get_bit(0) && self.state.val().get_bit(self.word_bits.val()));
        } else {
            self.flip.next = self.key.val() && !self.feedback.val().get_bit(0);
        }
        self.stepped.next = (self.state.val() << self.word_bits.val())
            | bits(self.feedback.val() ^ bits(self.flip.val(), self.feedback.width()), self.state.width());
    }
}
