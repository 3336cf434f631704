//! The choice of the replica whose states are read.

use crate::control::{DATA_BITS, Readback};
use crate::parts::Delay;
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// Passes on the states of the replica that the host or the scorer reads. One that does not exist reads as zero.
#[circuit]
pub struct ReplicaReader {
    pub clock: Signal<In, Clock>,
    /// The REPLICA register.
    pub named: Wire<In, DATA_BITS>,
    /// The scorer reads, and not the host.
    pub scoring: Signal<In, Bit>,
    /// The replica that is being scored.
    pub scored: Wire<In, replica_bits>,
    /// A word of states of one replica.
    pub words: Vec<Wire<In>>,
    /// The chosen replica's word, a fixed number of cycles later.
    pub word: Wire<Out, DATA_BITS>,
    replica_bits: Constant<replica_bits>,
    none: Constant,
    replica: Delay,
    readback: Readback,
}

impl ReplicaReader {
    /// `words` follow the address that they answer by `window_latency` cycles.
    pub fn new(replicas: usize, window_latency: usize) -> Self {
        let replica_bits = bits_for(replicas as u64);
        Self::from(ReplicaReaderFields {
            replica_bits,
            words: Wire::several(replicas, DATA_BITS),
            none: Constant::new(replicas as u64, replica_bits),
            // A write to REPLICA must reach the read just after it, and none of those before it.
            replica: Delay::new(replica_bits, window_latency - 2),
            readback: Readback::new((0..replicas as u32).collect()),
        })
    }

    /// The cycles from `words` to `word`.
    pub fn latency(&self) -> usize {
        Readback::latency(self.words.len()) - 1
    }
}

impl Logic for ReplicaReader {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, replica, readback);
        if self.scoring.val() {
            self.replica.source.next = self.scored.val();
        } else if (self.named.val() >> self.replica_bits.val()).any() {
            self.replica.source.next = self.none.val();
        } else {
            self.replica.source.next = bits(self.named.val(), self.scored.width());
        }
        self.readback.address.next = bits(self.replica.delayed.val(), self.readback.address.width());
        for i in 0..self.words.len() {
            self.readback.word[i].next = self.words[i].val();
        }
        self.word.next = self.readback.data.val();
    }
}
