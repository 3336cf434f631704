//! Merges registers that always hold the same value.
//!
//! Hardware copies a control signal to every region of the chip. Once merged, it is one operand for a whole batch.

use super::circuit::Circuit;
use crate::simulator::graph::{Graph, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

/// Two registers that start `undefined` are merged too, since any first values are valid for them.
pub(super) fn merge(mut circuit: Circuit, mut undefined: FxHashSet<NodeId>) -> Circuit {
    // Merging one stage of a tree of copies gives the registers of the next stage the same source.
    loop {
        let Circuit { nodes, registers, .. } = &mut circuit;
        registers.sort_unstable();
        let mut first_with = FxHashMap::default();
        let mut merged_into = FxHashMap::default();
        registers.retain(|&(register, next)| {
            let key = (next, nodes[register].span, undefined.contains(&register));
            let first = *first_with.entry(key).or_insert(register);
            merged_into.extend((first != register).then_some((register, first)));
            first == register
        });
        if merged_into.is_empty() {
            return circuit;
        }
        let moved;
        (circuit, moved) = rebuilt(circuit, &merged_into);
        undefined = undefined.into_iter().map(|register| moved[register]).collect();
    }
}

/// The circuit without the merged registers, and where each node has moved to.
fn rebuilt(circuit: Circuit, merged_into: &FxHashMap<NodeId, NodeId>) -> (Circuit, Vec<NodeId>) {
    let Circuit { nodes, mut signals, mut registers, mut write_ports } = circuit;
    let mut graph = Graph::new();
    let mut moved = Vec::with_capacity(nodes.len());
    for (id, node) in nodes.iter().enumerate() {
        let place = merged_into.get(&id).map_or_else(|| graph.copy_of(node, &moved), |&first| moved[first]);
        moved.push(place);
    }
    for (register, next) in &mut registers {
        graph.origin = nodes[*next].origin;
        *register = moved[*register];
        *next = graph.unstored(moved[*next]);
    }
    let ports = write_ports
        .iter_mut()
        .flat_map(|port| [&mut port.enable, &mut port.address, &mut port.data, &mut port.load]);
    ports.chain(&mut signals).for_each(|node| *node = moved[*node]);
    (Circuit { nodes: graph.into_nodes(), signals, registers, write_ports }, moved)
}
