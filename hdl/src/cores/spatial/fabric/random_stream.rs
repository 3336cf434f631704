//! The random words of one slot.

use crate::parts::Lfsr;
use lehr_model::lfsr::Taps;
use lehr_netlist::prelude::*;

const SUMMARY: &str = "The random words of one slot, which holds at most one unit of each colour.
It advances once for each draw of its own units, never once a clock.";

/// `word` changes one cycle after a draw in one of its own colours.
#[derive(LogicBlock)]
pub struct RandomStream {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub restart: Signal<In, Bit>,
    pub origin: Wire<In>,
    pub stir: Signal<In, Bit>,
    pub mix: Signal<In, Bit>,
    pub key: Signal<In, Bit>,
    pub draw: Signal<In, Bit>,
    pub colour: Wire<In>,
    pub own_colour: Vec<Wire<In>>,
    pub word: Wire<Out>,
    /// Present if it has words in a [`LfsrRam`](super::LfsrRam).
    pub spooled: Vec<Wire<Out>>,
    pub returned: Vec<Wire<In>>,
    its_turn: Signal<Local, Bit>,
    lfsr: Lfsr,
}

impl RandomStream {
    pub fn new(taps: Taps, units: usize, colour_bits: usize, spooled: bool) -> Self {
        let kind = if spooled { "spooled_stream" } else { "stream" };
        Self {
            header: Header::new(format!("{kind}_of_{units}"), SUMMARY),
            clock: Signal::default(),
            restart: Signal::default(),
            origin: Wire::new(taps.state_bits() as usize),
            stir: Signal::default(),
            mix: Signal::default(),
            key: Signal::default(),
            draw: Signal::default(),
            colour: Wire::new(colour_bits),
            own_colour: Wire::several(units, colour_bits),
            word: Wire::new(taps.word_bits as usize),
            spooled: Wire::several(spooled.into(), taps.word_bits as usize),
            returned: Wire::several(spooled.into(), taps.word_bits as usize),
            its_turn: Signal::default(),
            lfsr: Lfsr::with(taps, spooled),
        }
    }
}

impl Logic for RandomStream {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, lfsr);
        self.its_turn.next = false;
        for i in 0..self.own_colour.len() {
            self.its_turn.next = self.its_turn.val() || (self.colour.val() == self.own_colour[i].val());
        }
        self.lfsr.restart.next = self.restart.val();
        self.lfsr.origin.next = self.origin.val();
        self.lfsr.advance.next = self.stir.val() || (self.draw.val() && self.its_turn.val());
        self.lfsr.mix.next = self.mix.val();
        self.lfsr.key.next = self.key.val();
        self.word.next = self.lfsr.word.val();
        for i in 0..self.spooled.len() {
            self.spooled[i].next = self.lfsr.spooled[i].val();
            self.lfsr.returned[i].next = self.returned[i].val();
        }
    }
}
