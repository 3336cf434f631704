//! The values of a circuit as it runs.

use super::flatten::Circuit;
use super::graph::{Kind, NodeId};
use super::layout::Layout;
use super::program::{self, LANES};

pub(super) struct Machine {
    layout: Layout,
    /// The slots begin at `aligned`, on a cache line, so that no vector straddles two.
    storage: Vec<u64>,
    aligned: usize,
    memory: Vec<u64>,
    settled: bool,
}

impl Machine {
    /// Only the `observed` nodes can be read.
    pub fn new(circuit: &Circuit, observed: &[NodeId], memory: Vec<u64>) -> Self {
        let mut layout = Layout::new(circuit, observed);
        let mut storage = Vec::<u64>::with_capacity(layout.first_values.len() + LANES);
        let aligned = storage.as_ptr().addr().wrapping_neg() / size_of::<u64>() % LANES;
        storage.resize(aligned, 0);
        storage.extend(std::mem::take(&mut layout.first_values));
        Self { layout, storage, aligned, memory, settled: false }
    }

    /// Goes on from the same state with other nodes observed.
    pub fn observe(&mut self, circuit: &Circuit, observed: &[NodeId]) {
        let mut successor = Self::new(circuit, observed, std::mem::take(&mut self.memory));
        for (id, node) in circuit.nodes.iter().enumerate() {
            if let Kind::Stored(_) = node.kind {
                successor.set(id, self.value(id));
            }
        }
        *self = successor;
    }

    pub fn set(&mut self, stored: NodeId, value: u64) {
        self.settled &= self.value(stored) == value;
        self.storage[self.aligned + self.layout.slot_of[stored]] = value;
    }

    /// The value of a node when the machine last settled.
    pub fn value(&self, node: NodeId) -> u64 {
        self.storage[self.aligned + self.layout.slot_of[node]]
    }

    pub fn settle(&mut self) {
        if !self.settled {
            program::run(&self.layout.settle, &mut self.storage[self.aligned..], &self.memory);
            self.settled = true;
        }
    }

    pub fn clock_edge(&mut self) {
        self.settle();
        let slots = &mut self.storage[self.aligned..];
        for port in &self.layout.write_ports {
            if slots[port.enable] != 0 {
                self.memory[port.first_word + slots[port.address] as usize] = slots[port.data];
            }
        }
        program::run(&self.layout.clock_edge, slots, &self.memory);
        self.settled = false;
    }
}
