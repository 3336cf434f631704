//! Merges registers that always hold the same value.
//!
//! Hardware copies a control signal to every region of the chip. Once merged, it is one operand for a whole batch.

use super::Circuit;
use crate::simulator::graph::{Graph, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

/// Two registers that start `undefined` are merged too, since any first values are valid for them.
pub(super) fn merge(circuit: Circuit, undefined: &FxHashSet<NodeId>) -> Circuit {
    let Circuit { nodes, mut signals, mut registers, mut write_ports } = circuit;
    registers.sort_unstable();
    let (mut first_with, mut merged_into) = (FxHashMap::default(), FxHashMap::default());
    registers.retain(|&(register, next)| {
        let key = (next, nodes[register].span, undefined.contains(&register));
        let first = *first_with.entry(key).or_insert(register);
        merged_into.extend((first != register).then_some((register, first)));
        first == register
    });
    let (mut graph, mut moved) = (Graph::new(), Vec::with_capacity(nodes.len()));
    for (id, node) in nodes.iter().enumerate() {
        let place = merged_into.get(&id).map_or_else(|| graph.copy_of(node, &moved), |&first| moved[first]);
        moved.push(place);
    }
    for (register, next) in &mut registers {
        graph.origin = nodes[*next].origin;
        (*register, *next) = (moved[*register], graph.unstored(moved[*next]));
    }
    let ports = write_ports
        .iter_mut()
        .flat_map(|port| [&mut port.enable, &mut port.address, &mut port.data, &mut port.load]);
    ports.chain(&mut signals).for_each(|node| *node = moved[*node]);
    Circuit { nodes: graph.into_nodes(), signals, registers, write_ports }
}
