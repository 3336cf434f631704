//! The random source.

use lehr_model::lfsr::Taps;
use lehr_model::low_bits;
use lehr_netlist::prelude::*;
use std::ops::Range;

const SUMMARY: &str = "A linear feedback shift register that yields a whole new word at each step.
Its polynomial is primitive. While `mix` is high, each step also takes in `key` through a non-linear
hash. A step with `key` alone sets the lowest bit, which rules out the all-zero state.";

/// The longest run of words that are only passed along, with the tapped word that it ends in.
pub fn idle_ages(taps: Taps) -> Range<u32> {
    // The hash reads the two newest words.
    let mut tapped = [0, 1, taps.rotated_tap, taps.shifted_tap, taps.words - 1];
    tapped.sort_unstable();
    tapped.windows(2).map(|pair| pair[0] + 1..pair[1] + 1).max_by_key(Range::len).unwrap_or_default()
}

/// `word` changes one cycle after `advance` or `restart`.
#[derive(LogicBlock)]
pub struct Lfsr {
    header: Header,
    pub clock: Signal<In, Clock>,
    /// Loads `origin`.
    pub restart: Signal<In, Bit>,
    pub origin: Wire<In>,
    pub advance: Signal<In, Bit>,
    pub mix: Signal<In, Bit>,
    pub key: Signal<In, Bit>,
    pub word: Wire<Out>,
    /// Present if the words of [`idle_ages`] are kept outside: the word before them, and the last of them.
    pub spooled: Vec<Wire<Out>>,
    pub returned: Vec<Wire<In>>,
    spooled_at: Constant,
    returned_place: Constant,
    kept: Constant,
    word_bits: Constant,
    oldest_at: Constant,
    oldest_left: Constant,
    oldest_right: Constant,
    rotated_at: Constant,
    rotated_left: Constant,
    rotated_right: Constant,
    shifted_at: Constant,
    shifted_left: Constant,
    state: Register,
    words: Wire<Local>,
    oldest: Wire<Local>,
    rotated: Wire<Local>,
    shifted: Wire<Local>,
    fresh: Wire<Local>,
    nudge: Signal<Local, Bit>,
}

impl Lfsr {
    pub fn new(taps: Taps) -> Self {
        Self::with(taps, false)
    }

    /// Nothing reads the flip-flops of words that are `spooled`, so synthesis drops them.
    pub fn with(taps: Taps, spooled: bool) -> Self {
        let (word_bits, state_bits) = (taps.word_bits as usize, taps.state_bits() as usize);
        let count = |value: u32| Constant::count(value as usize);
        let (idle, ports) = (idle_ages(taps), usize::from(spooled));
        let [spooled_at, returned_at] = [idle.start - 1, idle.end - 1].map(|age| age * taps.word_bits);
        let kept = low_bits(taps.state_bits()) & !(low_bits(taps.word_bits) << returned_at);
        Self {
            header: Header::new(if spooled { "spooled_lfsr" } else { "lfsr" }, SUMMARY),
            clock: Signal::default(),
            restart: Signal::default(),
            origin: Wire::new(state_bits),
            advance: Signal::default(),
            mix: Signal::default(),
            key: Signal::default(),
            word: Wire::new(word_bits),
            spooled: Wire::several(ports, word_bits),
            returned: Wire::several(ports, word_bits),
            spooled_at: count(spooled_at),
            returned_place: Constant::new(1 << returned_at, state_bits),
            kept: Constant::new(kept, state_bits),
            word_bits: count(taps.word_bits),
            oldest_at: count((taps.words - 1) * taps.word_bits),
            oldest_left: count(taps.oldest_rotation),
            oldest_right: count(taps.word_bits - taps.oldest_rotation),
            rotated_at: count(taps.rotated_tap * taps.word_bits),
            rotated_left: count(taps.rotation),
            rotated_right: count(taps.word_bits - taps.rotation),
            shifted_at: count(taps.shifted_tap * taps.word_bits),
            shifted_left: count(taps.shift),
            state: Register::new(state_bits),
            words: Wire::new(state_bits),
            oldest: Wire::new(word_bits),
            rotated: Wire::new(word_bits),
            shifted: Wire::new(word_bits),
            fresh: Wire::new(word_bits),
            nudge: Signal::default(),
        }
    }
}

impl Logic for Lfsr {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state);
        self.words.next = self.state.q.val();
        for i in 0..self.spooled.len() {
            self.words.next =
                (self.words.val() & self.kept.val()) | (self.returned_place.val() * self.returned[i].val());
            self.spooled[i].next = bits(self.state.q.val() >> self.spooled_at.val(), self.word.width());
        }
        self.word.next = bits(self.words.val(), self.word.width());
        self.oldest.next = bits(self.words.val() >> self.oldest_at.val(), self.word.width());
        self.rotated.next = bits(self.words.val() >> self.rotated_at.val(), self.word.width());
        self.shifted.next = bits(self.words.val() >> self.shifted_at.val(), self.word.width());
        self.fresh.next = ((self.oldest.val() << self.oldest_left.val())
            | (self.oldest.val() >> self.oldest_right.val()))
            ^ ((self.rotated.val() << self.rotated_left.val())
                | (self.rotated.val() >> self.rotated_right.val()))
            ^ (self.shifted.val() << self.shifted_left.val());
        if self.mix.val() {
            self.nudge.next = self.key.val()
                ^ (self.words.val().get_bit(0) && self.words.val().get_bit(self.word_bits.val()));
        } else {
            self.nudge.next = self.key.val() && !self.fresh.val().get_bit(0);
        }
        if self.restart.val() {
            self.state.d.next = self.origin.val();
        } else if self.advance.val() {
            self.state.d.next = (self.words.val() << self.word_bits.val())
                | bits(self.fresh.val() ^ bits(self.nudge.val(), self.word.width()), self.origin.width());
        }
    }
}
