//! The graph of a loadable core, for the host to read.

use super::batch::ScoreRam;
use crate::control::DATA_BITS;
use crate::parts::Delay;
use lehr_model::bits_for;
use lehr_model::loadable::Graph;
use lehr_model::loadable::registers::GRAPH;
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

/// Lists the links that are built in, so that a host can load a problem that has only some of them.
#[circuit]
pub struct GraphRom {
    pub clock: Signal<In, Clock>,
    /// The word address of the host's request.
    pub address: Wire<In, ADDRESS_BITS>,
    /// The word at `address`, three cycles later; zero outside GRAPH.
    pub data: Wire<Out, DATA_BITS>,
    index_bits: Constant,
    own_page: Constant,
    memory: Rom,
    wanted: Delay,
    fetched: Register<DATA_BITS>,
    held: Register<DATA_BITS>,
}

impl GraphRom {
    /// The cycles from `address` to `data`. It answers in the place of the scores, which such a core lacks.
    pub const LATENCY: usize = ScoreRam::LATENCY;

    pub fn new(graph: &Graph) -> Self {
        let words = graph.words();
        let index_bits = bits_for(words.len() as u64 - 1);
        Self::from(GraphRomFields {
            index_bits: Constant::count(index_bits),
            own_page: Constant::new((GRAPH.address >> index_bits).into(), ADDRESS_BITS),
            memory: Rom::new(index_bits, DATA_BITS, words.into_iter().map(u64::from).collect()),
            wanted: Delay::new(1, Self::LATENCY - 1),
        })
    }
}

impl Logic for GraphRom {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, memory, wanted, fetched, held);
        self.memory.address.next = bits(self.address.val(), self.memory.address.width());
        self.wanted.source.next =
            bits((self.address.val() >> self.index_bits.val()) == self.own_page.val(), 1);
        self.fetched.d.next = self.memory.data.val();
        self.held.d.next = self.fetched.q.val() * self.wanted.delayed.val().any();
        self.data.next = self.held.q.val();
    }
}
