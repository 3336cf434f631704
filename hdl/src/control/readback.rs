//! The read side of the register table.

use super::DATA_BITS;
use crate::parts::{KeyedMux, OrTree};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const WORDS_A_CHOOSER: usize = 4;

/// `data` follows `address` by [`Readback::latency`] cycles, and shows `word` as it was in the second.
#[derive(LogicBlock)]
pub struct Readback {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub address: Wire<In>,
    pub word: Vec<Wire<In>>,
    pub data: Wire<Out>,
    keyed_mux: Vec<KeyedMux>,
    merge: OrTree,
    _addresses: Vec<u32>,
    _wiring: Wiring,
}

impl Readback {
    /// Takes the address of each word.
    pub fn new(addresses: Vec<u32>) -> Self {
        let summary = "Reads the word at an address, or zero. At most one multiplexer answers, so their OR is that word.";
        let groups = addresses.chunks(WORDS_A_CHOOSER);
        let mut readback = Self {
            header: Header::new("readback", summary),
            clock: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            word: Wire::several(addresses.len(), DATA_BITS),
            data: Wire::new(DATA_BITS),
            merge: OrTree::new(groups.len(), DATA_BITS),
            keyed_mux: groups.map(|group| KeyedMux::new(group.len(), ADDRESS_BITS, DATA_BITS)).collect(),
            _addresses: addresses,
            _wiring: Wiring::default(),
        };
        readback._wiring = readback.record();
        readback
    }

    pub fn latency(&self) -> usize {
        2 + OrTree::latency(self.keyed_mux.len())
    }
}

impl Wired for Readback {
    fn wire(&mut self, wiring: &mut Wiring) {
        let groups = self._addresses.chunks(WORDS_A_CHOOSER).zip(self.word.chunks(WORDS_A_CHOOSER));
        for (keyed_mux, (addresses, words)) in self.keyed_mux.iter_mut().zip(groups) {
            connect!(wiring, keyed_mux => { clock: &self.clock, key: &self.address });
            wiring.drive_each(&mut keyed_mux.labels, addresses.iter().map(|&address| u64::from(address)));
            wiring.drive_each(&mut keyed_mux.values, words);
        }
        wiring.drive(&mut self.merge.clock, &self.clock);
        wiring.drive_each(&mut self.merge.terms, self.keyed_mux.iter().map(|keyed_mux| &keyed_mux.chosen));
        wiring.drive(&mut self.data, &self.merge.total);
    }
}
wired_logic!(Readback);
