//! The random words of one slot.

use crate::parts::Lfsr;
use lehr_model::lfsr::Taps;
use lehr_netlist::prelude::*;

/// The random words of one slot, which holds at most one unit of each colour.
/// It advances once for each draw of its own units, and not in every cycle.
#[circuit]
pub struct RandomStream {
    pub clock: Signal<In, Clock>,
    /// Returns the LFSR to `origin`.
    pub restart: Signal<In, Bit>,
    /// The LFSR's state before seeding.
    pub origin: Wire<In>,
    /// A step of the seeding hash.
    pub stir: Signal<In, Bit>,
    /// That step mixes, as all but the last do.
    pub mix: Signal<In, Bit>,
    /// The bit that it takes in.
    pub key: Signal<In, Bit>,
    /// The units of `colour` take a random word.
    pub draw: Signal<In, Bit>,
    /// The colour that is being probed.
    pub colour: Wire<In, colour_bits>,
    /// The colour of one of the slot's units.
    pub own_colour: Vec<Wire<In>>,
    /// Changes one cycle after a draw in one of its own colours.
    pub word: Wire<Out>,
    /// The word that goes into block RAM, if the slot keeps any there.
    pub to_ram: Vec<Wire<Out>>,
    /// The word that comes back from it.
    pub from_ram: Vec<Wire<In>>,
    its_turn: Signal<Local, Bit>,
    lfsr: Lfsr,
}

impl RandomStream {
    pub fn new(taps: Taps, units: usize, colour_bits: usize, ram_backed: bool) -> Self {
        Self::from(RandomStreamFields {
            colour_bits,
            origin: Wire::new(taps.state_bits() as usize),
            own_colour: Wire::several(units, colour_bits),
            word: Wire::new(taps.word_bits as usize),
            to_ram: Wire::several(ram_backed.into(), taps.word_bits as usize),
            from_ram: Wire::several(ram_backed.into(), taps.word_bits as usize),
            lfsr: Lfsr::with(taps, ram_backed),
        })
        .named(format!("{units}_unit_{}stream", if ram_backed { "ram_" } else { "" }))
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
        for i in 0..self.to_ram.len() {
            self.to_ram[i].next = self.lfsr.to_ram[i].val();
            self.lfsr.from_ram[i].next = self.from_ram[i].val();
        }
    }
}
