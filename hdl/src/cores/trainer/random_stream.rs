//! One of the trainer's random streams.

use crate::parts::Lfsr;
use lehr_learning::dice;
use lehr_netlist::prelude::*;

/// `word` changes one cycle after `draw`.
#[derive(LogicBlock)]
pub struct RandomStream {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub restart: Signal<In, Bit>,
    pub stir: Signal<In, Bit>,
    pub mix: Signal<In, Bit>,
    pub key: Signal<In, Bit>,
    pub draw: Signal<In, Bit>,
    pub word: Wire<Out>,
    origin: Constant,
    source: Lfsr,
}

impl RandomStream {
    pub fn new(slot: usize) -> Self {
        let taps = dice::taps(slot);
        Self {
            header: Header::new(
                format!("random_stream_{slot}"),
                "A random source that steps while it is seeded, and once a draw.",
            ),
            clock: Signal::default(),
            restart: Signal::default(),
            stir: Signal::default(),
            mix: Signal::default(),
            key: Signal::default(),
            draw: Signal::default(),
            word: Wire::new(taps.word_bits as usize),
            origin: Constant::new(taps.origin(slot), taps.state_bits() as usize),
            source: Lfsr::new(taps),
        }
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
