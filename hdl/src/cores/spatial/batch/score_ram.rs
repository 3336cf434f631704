//! The memory of scores.

use crate::control::DATA_BITS;
use lehr_model::registers::{ADDRESS_BITS, SCORE};
use lehr_netlist::prelude::*;

/// Keeps the score of each run of a batch.
#[circuit]
pub struct ScoreRam {
    pub clock: Signal<In, Clock>,
    /// Writes `score` at `place`.
    pub store: Signal<In, Bit>,
    /// The run's number within the batch.
    pub place: Wire<In, index_bits>,
    /// The score to store.
    pub score: Wire<In, score_bits>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The score at `address`, three cycles later; zero outside SCORE.
    pub data: Wire<Out, DATA_BITS>,
    index_bits: Constant<index_bits>,
    own_page: Constant,
    page: Wire<Local, { ADDRESS_BITS - index_bits }>,
    memory: Ram,
    addressed: Flag,
    wanted: Flag,
    fetched: Register<score_bits>,
    held: Register<score_bits>,
}

impl ScoreRam {
    /// The cycles from `address` to `data`.
    pub const LATENCY: usize = 3;

    pub fn new(score_bits: usize) -> Self {
        let index_bits = SCORE.words.ilog2() as usize;
        Self::from(ScoreRamFields {
            score_bits,
            index_bits,
            own_page: Constant::new((SCORE.address >> index_bits).into(), ADDRESS_BITS - index_bits),
            memory: Ram::uncontested(index_bits, score_bits),
        })
    }
}

impl Logic for ScoreRam {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, memory, addressed, wanted, fetched, held);
        self.memory.write.next = self.store.val();
        self.memory.write_address.next = self.place.val();
        self.memory.write_data.next = self.score.val();
        self.memory.address.next = bits(self.address.val(), self.place.width());
        self.page.next = bits(self.address.val() >> self.index_bits.val(), self.page.width());
        self.addressed.d.next = self.page.val() == self.own_page.val();
        self.wanted.d.next = self.addressed.q.val();
        self.fetched.d.next = self.memory.data.val();
        if self.wanted.q.val() {
            self.held.d.next = self.fetched.q.val();
        } else {
            self.held.d.next = 0.into();
        }
        self.data.next = bits(self.held.q.val(), self.data.width());
    }
}
