//! The choice of the replica whose states are read.

use crate::control::{DATA_BITS, Readback, Setting};
use crate::parts::Delay;
use lehr_model::bits_for;
use lehr_model::registers::{ADDRESS_BITS, REPLICA};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Passes on the word of the replica that REPLICA names, or of the one that is being scored.
A replica that does not exist reads as zero.";

/// `word` follows `words` by [`ReplicaReader::latency`] cycles.
#[derive(LogicBlock)]
pub struct ReplicaReader {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    /// One cycle behind `write` and `address`.
    pub data: Wire<In>,
    pub scoring: Signal<In, Bit>,
    pub scored: Wire<In>,
    pub words: Vec<Wire<In>>,
    pub word: Wire<Out>,
    own_address: Constant,
    replica_bits: Constant,
    none: Constant,
    named: Setting,
    replica: Delay,
    readback: Readback,
}

impl ReplicaReader {
    /// `words` follow the address that they answer by `window_latency` cycles.
    pub fn new(replicas: usize, window_latency: usize) -> Self {
        let replica_bits = bits_for(replicas as u64);
        Self {
            header: Header::new("replica_reader", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(DATA_BITS),
            scoring: Signal::default(),
            scored: Wire::new(replica_bits),
            words: Wire::several(replicas, DATA_BITS),
            word: Wire::new(DATA_BITS),
            own_address: Constant::new(REPLICA.address.into(), ADDRESS_BITS),
            replica_bits: Constant::count(replica_bits),
            none: Constant::new(replicas as u64, replica_bits),
            named: Setting::default(),
            // A write to REPLICA must reach the read just after it, and none of those before it.
            replica: Delay::new(replica_bits, window_latency - 2),
            readback: Readback::new((0..replicas as u32).collect()),
        }
    }

    pub fn latency(&self) -> usize {
        self.readback.latency() - 1
    }
}

impl Logic for ReplicaReader {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, named, replica, readback);
        self.named.reset.next = self.reset.val();
        self.named.write.next = self.write.val();
        self.named.address.next = self.address.val();
        self.named.own_address.next = self.own_address.val();
        self.named.data.next = self.data.val();
        if self.scoring.val() {
            self.replica.source.next = self.scored.val();
        } else if (self.named.value.val() >> self.replica_bits.val()).any() {
            self.replica.source.next = self.none.val();
        } else {
            self.replica.source.next = bits(self.named.value.val(), self.scored.width());
        }
        self.readback.address.next = bits(self.replica.delayed.val(), self.address.width());
        for i in 0..self.words.len() {
            self.readback.word[i].next = self.words[i].val();
        }
        self.word.next = self.readback.data.val();
    }
}
