//! The read multiplexer of a set of registers.

use super::DATA_BITS;
use crate::parts::{KeyedMux, OrTree};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const WORDS_A_MUX: usize = 4;

/// Reads the word at an address, or zero. At most one multiplexer answers, so their OR is that word.
#[circuit(wired, inline)]
pub struct Readback {
    pub clock: Signal<In, Clock>,
    /// Selects a word.
    pub address: Wire<In, ADDRESS_BITS>,
    /// Sampled one cycle after `address`.
    pub word: Vec<Wire<In>>,
    /// Follows `address` by two cycles, and one more for each level of the OR tree.
    pub data: Wire<Out, DATA_BITS>,
    mux: Vec<KeyedMux>,
    merge: OrTree,
    _addresses: Vec<u32>,
}

impl Readback {
    /// Takes the address of each word.
    pub fn new(addresses: Vec<u32>) -> Self {
        let groups = addresses.chunks(WORDS_A_MUX);
        Self::from(ReadbackFields {
            word: Wire::several(addresses.len(), DATA_BITS),
            merge: OrTree::new(groups.len(), DATA_BITS),
            mux: groups.map(|group| KeyedMux::new(group.len(), ADDRESS_BITS, DATA_BITS)).collect(),
            _addresses: addresses,
        })
    }

    /// The cycles from `address` to `data`.
    pub fn latency(words: usize) -> usize {
        2 + OrTree::latency(words.div_ceil(WORDS_A_MUX))
    }
}

impl Wired for Readback {
    fn wire(&mut self, wiring: &mut Wiring) {
        let groups = self._addresses.chunks(WORDS_A_MUX).zip(self.word.chunks(WORDS_A_MUX));
        for (mux, (addresses, words)) in self.mux.iter_mut().zip(groups) {
            connect!(wiring, mux => { clock: &self.clock, key: &self.address });
            wiring.drive_each(&mut mux.labels, addresses.iter().map(|&address| u64::from(address)));
            wiring.drive_each(&mut mux.values, words);
        }
        wiring.drive(&mut self.merge.clock, &self.clock);
        wiring.drive_each(&mut self.merge.terms, self.mux.iter().map(|mux| &mux.chosen));
        wiring.drive(&mut self.data, &self.merge.total);
    }
}
