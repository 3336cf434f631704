//! The values of a circuit as it runs.

use super::bytes::{set_word, word};
use super::flatten::Circuit;
use super::graph::{Kind, NodeId};
use super::layout::{Layout, Slot};
use super::vector::VECTOR;
use fearless_simd::Level;

pub(super) struct Machine {
    layout: Layout,
    pub level: Level,
    /// The slots begin at `aligned`, on a cache line, so that no vector straddles two.
    storage: Vec<u8>,
    aligned: usize,
    memory: Vec<u64>,
    /// The first word of each written memory, and the slots of its enable, address and data.
    write_ports: Vec<(usize, [Slot; 3])>,
    settled: bool,
}

impl Machine {
    /// A machine of which only the `observed` nodes can be read.
    pub fn new(circuit: &Circuit, observed: &[NodeId], memory: Vec<u64>, level: Level) -> Self {
        let mut layout = Layout::new(circuit, observed);
        let mut storage = Vec::<u8>::with_capacity(layout.first_bytes.len() + VECTOR as usize);
        let aligned = storage.as_ptr().addr().wrapping_neg() % VECTOR as usize;
        storage.resize(aligned, 0);
        storage.extend(std::mem::take(&mut layout.first_bytes));
        let ports = circuit.write_ports.iter();
        let write_ports = ports
            .map(|port| {
                (port.first_word, [port.enable, port.address, port.data].map(|node| layout.slot_of[node]))
            })
            .collect();
        Self { layout, level, storage, aligned, memory, write_ports, settled: false }
    }

    /// Goes on from the same state with other nodes observed.
    pub fn observe(&mut self, circuit: &Circuit, observed: &[NodeId]) {
        let mut successor = Self::new(circuit, observed, std::mem::take(&mut self.memory), self.level);
        for (id, node) in circuit.nodes.iter().enumerate() {
            if let Kind::Stored(_) = node.kind {
                let Slot { at, size, .. } = successor.layout.slot_of[id];
                let slot = &mut successor.storage[successor.aligned + at as usize..][..size.into()];
                slot.copy_from_slice(&self.value(id).to_le_bytes()[..size.into()]);
            }
        }
        *self = successor;
    }

    pub fn set(&mut self, input: NodeId, value: u64) {
        if self.value(input) != value {
            set_word(&mut self.storage[self.aligned..], self.layout.slot_of[input].at, value);
            self.layout.input_readers[&input].iter().for_each(|&step| self.layout.program.mark_stale(step));
            self.settled = false;
        }
    }

    /// The value of a node when the machine last settled.
    pub fn value(&self, node: NodeId) -> u64 {
        read(&self.storage[self.aligned..], self.layout.slot_of[node])
    }

    pub fn settle(&mut self) {
        if !self.settled {
            let Layout { ref mut program, first_of_edge, .. } = self.layout;
            program.run(self.level, 0..first_of_edge, &mut self.storage[self.aligned..], &self.memory);
            self.settled = true;
        }
    }

    pub fn clock_edge(&mut self) {
        self.settle();
        let Layout { ref mut program, first_of_edge, ref loads, .. } = self.layout;
        let bytes = &mut self.storage[self.aligned..];
        for (&(first_word, [enable, address, data]), &load) in self.write_ports.iter().zip(loads) {
            if bytes[enable.at as usize] != 0 {
                self.memory[first_word + read(bytes, address) as usize] = read(bytes, data);
                program.mark_stale(load);
            }
        }
        program.run(self.level, first_of_edge..program.steps(), bytes, &self.memory);
        self.settled = false;
    }
}

fn read(bytes: &[u8], slot: Slot) -> u64 {
    word(bytes, slot.at) & u64::MAX >> (64 - 8 * slot.size)
}
