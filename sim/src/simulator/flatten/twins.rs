//! Keeps one of each set of registers that always take the same value.
//!
//! Hardware copies a signal to every region of the chip. As one value, it selects for whole rows at once.

use super::Circuit;
use crate::simulator::graph::{Graph, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

/// Twins that start `undefined` may as well start alike.
pub(super) fn merge(circuit: Circuit, undefined: &FxHashSet<NodeId>) -> Circuit {
    let Circuit { nodes, mut signals, mut registers, mut write_ports } = circuit;
    registers.sort_unstable();
    let (mut eldest, mut twin_of) = (FxHashMap::default(), FxHashMap::default());
    registers.retain(|&(register, next)| {
        let likeness = (next, nodes[register].span, undefined.contains(&register));
        let first = *eldest.entry(likeness).or_insert(register);
        twin_of.extend((first != register).then_some((register, first)));
        first == register
    });
    let (mut graph, mut moved) = (Graph::new(), Vec::with_capacity(nodes.len()));
    for (id, node) in nodes.iter().enumerate() {
        let place = twin_of.get(&id).map_or_else(|| graph.copy_of(node, &moved), |&first| moved[first]);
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
