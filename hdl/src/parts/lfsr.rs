//! The random source.

use super::LfsrStep;
use lehr_model::lfsr::Taps;
use lehr_model::low_bits;
use lehr_netlist::prelude::*;
use std::ops::Range;

/// The longest run of words that are only passed along, with the tapped word that it ends in.
pub fn idle_ages(taps: Taps) -> Range<u32> {
    // The hash reads the two newest words.
    let mut tapped = [0, 1, taps.rotated_tap, taps.shifted_tap, taps.words - 1];
    tapped.sort_unstable();
    tapped.windows(2).map(|pair| pair[0] + 1..pair[1] + 1).max_by_key(Range::len).unwrap_or_default()
}

/// A linear feedback shift register with a primitive polynomial, which yields a whole new word at each step.
#[circuit]
pub struct Lfsr {
    pub clock: Signal<In, Clock>,
    /// Loads `origin`.
    pub restart: Signal<In, Bit>,
    /// The state to start from.
    pub origin: Wire<In, state_bits>,
    /// Makes one step.
    pub advance: Signal<In, Bit>,
    /// The step also takes in `key`, through a non-linear hash.
    pub mix: Signal<In, Bit>,
    /// A bit of the seed. Without `mix` it sets the lowest bit, which rules out the all-zero state.
    pub key: Signal<In, Bit>,
    /// The newest word. It changes one cycle after `advance` or `restart`.
    pub word: Wire<Out, word_bits>,
    /// The word that enters a run of untapped words, if those are kept in block RAM.
    pub to_ram: [Wire<Out, word_bits>; ports],
    /// The word at the end of that run.
    pub from_ram: [Wire<In, word_bits>; ports],
    to_ram_at: Constant,
    from_ram_place: Constant,
    kept: Constant,
    state: Register<state_bits>,
    step: LfsrStep,
}

impl Lfsr {
    pub fn new(taps: Taps) -> Self {
        Self::with(taps, false)
    }

    /// Nothing reads the flip-flops of words that are kept in RAM, so synthesis drops them.
    pub fn with(taps: Taps, ram_backed: bool) -> Self {
        let state_bits = taps.state_bits() as usize;
        let idle = idle_ages(taps);
        let ports = usize::from(ram_backed);
        let [to_ram_at, from_ram_at] = [idle.start - 1, idle.end - 1].map(|age| age * taps.word_bits);
        let kept = low_bits(taps.state_bits()) & !(low_bits(taps.word_bits) << from_ram_at);
        Self::from(LfsrFields {
            state_bits,
            word_bits: taps.word_bits as usize,
            ports,
            to_ram_at: Constant::count(to_ram_at as usize),
            from_ram_place: Constant::new(1 << from_ram_at, state_bits),
            kept: Constant::new(kept, state_bits),
            step: LfsrStep::new(taps),
        })
        .named(if ram_backed { "ram_backed_lfsr" } else { "lfsr" })
    }
}

impl Logic for Lfsr {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state);
        self.step.state.next = self.state.q.val();
        for i in 0..self.to_ram.len() {
            self.step.state.next =
                (self.state.q.val() & self.kept.val()) | (self.from_ram_place.val() * self.from_ram[i].val());
            self.to_ram[i].next = bits(self.state.q.val() >> self.to_ram_at.val(), self.word.width());
        }
        self.step.mix.next = self.mix.val();
        self.step.key.next = self.key.val();
        if self.restart.val() {
            self.state.d.next = self.origin.val();
        } else if self.advance.val() {
            self.state.d.next = self.step.stepped.val();
        }
        self.word.next = bits(self.state.q.val(), self.word.width());
    }
}
