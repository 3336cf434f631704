//! A flat design.

use crate::simulator::graph::{Node, NodeId};

pub struct Circuit {
    pub nodes: Vec<Node>,
    /// The node of each signal, by its number in the hierarchy.
    pub signals: Vec<NodeId>,
    /// Each register with its next value, which is never a stored node itself.
    pub registers: Vec<(NodeId, NodeId)>,
    pub write_ports: Vec<WritePort>,
}

pub struct WritePort {
    pub first_word: usize,
    pub enable: NodeId,
    pub address: NodeId,
    pub data: NodeId,
    /// What reads the same memory.
    pub load: NodeId,
}
