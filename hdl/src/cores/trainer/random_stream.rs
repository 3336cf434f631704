//! One of the trainer's random streams.

use crate::parts::Lfsr;
use lehr_learning::streams;
use lehr_netlist::prelude::*;

/// An LFSR that advances while it is being seeded, and then once for each draw. Latency 1.
#[circuit]
pub struct RandomStream {
    pub clock: Signal<In, Clock>,
    /// Loads the fixed state from which seeding starts.
    pub restart: Signal<In, Bit>,
    /// Advances one step of seeding.
    pub stir: Signal<In, Bit>,
    /// Feeds `key` into the state, through a non-linear hash.
    pub mix: Signal<In, Bit>,
    /// The seed bit of this step. Without `mix`, it makes the state non-zero.
    pub key: Signal<In, Bit>,
    /// Asks for a new word.
    pub draw: Signal<In, Bit>,
    /// Random bits.
    pub word: Wire<Out>,
    origin: Constant,
    source: Lfsr,
}

impl RandomStream {
    pub fn new(slot: usize) -> Self {
        let taps = streams::taps(slot);
        Self::from(RandomStreamFields {
            word: Wire::new(taps.word_bits as usize),
            origin: Constant::new(taps.origin(slot), taps.state_bits() as usize),
            source: Lfsr::new(taps),
        })
        .named(["value_stream", "acceptance_stream", "extension_stream"][slot])
    }
}

impl Logic for RandomStream {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, source);
        self.source.restart.next = self.restart.val();
        self.source.origin.next = self.origin.val();
        self.source.advance.next = self.stir.val() || self.draw.val();
        self.source.mix.next = self.mix.val();
        self.source.key.next = self.key.val();
        self.word.next = self.source.word.val();
    }
}
