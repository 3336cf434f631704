//! A random choice from a range.

use lehr_netlist::prelude::*;

/// Scales a random word to an index from 0 to `choices` - 1, and can step over one index.
///
/// `pick` follows `word` and `choices` by two cycles, and `avoid` and `skips` by one.
#[circuit(new(word_bits, width))]
pub struct RandomIndex {
    pub clock: Signal<In, Clock>,
    /// Uniformly random bits.
    pub word: Wire<In, word_bits>,
    /// The number of indices to choose from.
    pub choices: Wire<In, width>,
    /// The index to step over.
    pub avoid: Wire<In, width>,
    /// Adds 1 to any index from `avoid` up, so that `avoid` is never picked.
    pub skips: Signal<In, Bit>,
    /// The chosen index.
    pub pick: Wire<Out, width>,
    word_bits: Constant<word_bits>,
    past: Signal<Local, Bit>,
    scaled: Register<{ word_bits + width }>,
    picked: Register<width>,
}

impl Logic for RandomIndex {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, scaled, picked);
        self.scaled.d.next = bits(self.word.val(), self.scaled.d.width()) * self.choices.val();
        self.past.next = self.skips.val()
            && ((self.scaled.q.val() >> self.word_bits.val())
                >= bits(self.avoid.val(), self.scaled.d.width()));
        self.picked.d.next = bits(self.scaled.q.val() >> self.word_bits.val(), self.pick.width())
            + bits(self.past.val(), self.pick.width());
        self.pick.next = self.picked.q.val();
    }
}
