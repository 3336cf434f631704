//! A random choice.

use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Scales a random word to one of so many `choices`, counted from zero. With `skips`, a choice from
`avoid` up moves one further, so that `avoid` itself is never picked.";

/// `pick` follows `word` and `choices` by two cycles, and `avoid` and `skips` by one.
#[derive(LogicBlock)]
pub struct RandomIndex {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub word: Wire<In>,
    pub choices: Wire<In>,
    pub avoid: Wire<In>,
    pub skips: Signal<In, Bit>,
    pub pick: Wire<Out>,
    word_bits: Constant,
    past: Signal<Local, Bit>,
    scaled: Register,
    picked: Register,
}

impl RandomIndex {
    pub fn new(word_bits: usize, width: usize) -> Self {
        Self {
            header: Header::new(format!("random_index_from_w{word_bits}"), SUMMARY),
            clock: Signal::default(),
            word: Wire::new(word_bits),
            choices: Wire::new(width),
            avoid: Wire::new(width),
            skips: Signal::default(),
            pick: Wire::new(width),
            word_bits: Constant::count(word_bits),
            past: Signal::default(),
            scaled: Register::new(word_bits + width),
            picked: Register::new(width),
        }
    }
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
