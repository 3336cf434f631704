//! A flat circuit of words, which folds constants and shares equal operations as it grows.

use super::operator::Operator;
use lehr_netlist::ir::mask;
use rustc_hash::FxHashMap;

/// An index into [`Graph::nodes`]. An operation comes after its operands.
pub(super) type NodeId = usize;

/// The constant zero, which also fills the place of an operand that is not used.
pub(super) const ZERO: NodeId = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub operator: Operator,
    pub operands: [NodeId; 3],
    pub mask: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Constant(u64),
    /// An input or a register, with its first value.
    Stored(u64),
    Computed(Operation),
}

/// One operation in a module's source. It has a node for each instance of a class, and those make a good batch.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    pub class: u32,
    pub signal: u32,
    /// Counts the operations in the signal's driver.
    pub operation: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Origin {
    pub site: Site,
    pub scope: u32,
}

pub(super) struct Node {
    pub kind: Kind,
    pub origin: Origin,
    /// The mask of the bits that can ever be set.
    pub span: u64,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// Where the nodes that are added next come from.
    pub origin: Origin,
    known: FxHashMap<Kind, NodeId>,
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self { nodes: Vec::new(), origin: Origin::default(), known: FxHashMap::default() };
        graph.constant(0);
        graph
    }

    pub fn constant(&mut self, value: u64) -> NodeId {
        self.shared(Kind::Constant(value), value)
    }

    pub fn stored(&mut self, first_value: u64, width: usize) -> NodeId {
        let kind = Kind::Stored(first_value & mask(width));
        self.nodes.push(Node { kind, origin: self.origin, span: mask(width) });
        self.origin.site.operation += 1;
        self.nodes.len() - 1
    }

    pub fn compute(&mut self, operator: Operator, operands: [NodeId; 3], width: usize) -> NodeId {
        let node = self.simplest(Operation { operator, operands, mask: mask(width) });
        // Folded operations are counted too, so that all instances number their sites alike.
        self.origin.site.operation += 1;
        node
    }

    /// Adds a node of another graph, whose earlier nodes have `moved` to these.
    pub fn copy_of(&mut self, node: &Node, moved: &[NodeId]) -> NodeId {
        self.origin = node.origin;
        match node.kind {
            Kind::Constant(value) => self.constant(value),
            Kind::Stored(first_value) => self.stored(first_value, node.span.count_ones() as usize),
            Kind::Computed(operation) => self.simplest(Operation {
                operands: operation.operands.map(|operand| moved[operand]),
                ..operation
            }),
        }
    }

    /// The value of a node, in a place that the clock edge does not overwrite.
    pub fn unstored(&mut self, node: NodeId) -> NodeId {
        let Node { kind: Kind::Stored(_), span, .. } = self.nodes[node] else { return node };
        self.compute(Operator::Copy, [node, ZERO, ZERO], span.count_ones() as usize)
    }

    /// Frees what only adding nodes needs.
    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    fn shared(&mut self, kind: Kind, span: u64) -> NodeId {
        *self.known.entry(kind).or_insert_with(|| {
            self.nodes.push(Node { kind, origin: self.origin, span });
            self.nodes.len() - 1
        })
    }

    fn value(&self, node: NodeId) -> Option<u64> {
        if let Kind::Constant(value) = self.nodes[node].kind { Some(value) } else { None }
    }

    fn simplest(&mut self, operation: Operation) -> NodeId {
        let Operation { operator, operands, mask } = operation;
        let values = operands.map(|operand| self.value(operand));
        if let [Some(a), Some(b), Some(c)] = values
            && operator != Operator::Load
        {
            return self.constant(operator.apply(a, b, c, &[]) & mask);
        }
        if let Some(equal) = self.equal_operand(operation) {
            return equal;
        }
        if let Some(part) = self.slice_of_part(operation) {
            return self.simplest(part);
        }
        let [a, b, c] = operands.map(|operand| self.nodes[operand].span);
        let span = match (operator, values) {
            (Operator::And, _) => a & b,
            (Operator::Or | Operator::Xor, _) => a | b,
            (Operator::Mux, _) => b | c,
            (Operator::Shl | Operator::Shr, [_, Some(_), _]) | (Operator::Join, _) => {
                operator.apply(a, b, c, &[])
            }
            (Operator::Mul, _) if a == 0 || b == 0 => 0,
            (Operator::Lt, _) if b == 0 => 0,
            _ => mask,
        };
        if span & mask == 0 { ZERO } else { self.shared(Kind::Computed(operation), span & mask) }
    }

    /// The operand that an operation passes on unchanged, if there is one.
    fn equal_operand(&self, Operation { operator, operands, mask }: Operation) -> Option<NodeId> {
        use Operator::*;
        let [a, b, c] = operands;
        let within = |node: NodeId, bits: u64| self.nodes[node].span & !bits == 0;
        let equal = match (operator, operands.map(|operand| self.value(operand))) {
            (Add | Sub | Or | Xor | Shl | Shr | Join, [_, Some(0), _]) | (Mul, [_, Some(1), _]) => a,
            (Add | Or | Xor, [Some(0), ..]) | (Mul, [Some(1), ..]) => b,
            (And, [_, Some(kept), _]) if within(a, kept) => a,
            (And, [Some(kept), ..]) if within(b, kept) => b,
            (Or, [_, Some(set), _]) if within(a, set) => b,
            (Or, [Some(set), ..]) if within(b, set) => a,
            (Eq, [_, Some(1), _]) | (Ne, [_, Some(0), _]) if within(a, 1) => a,
            (Mux, [Some(0), ..]) => c,
            (Mux, [Some(_), ..]) => b,
            (Mux, [_, Some(1), Some(0)]) => a,
            (Mux, _) if b == c => b,
            _ => return None,
        };
        within(equal, mask).then_some(equal)
    }

    /// Takes a slice straight from the half of a concatenation that holds it, so that packing costs nothing.
    fn slice_of_part(&mut self, slice: Operation) -> Option<Operation> {
        let Kind::Computed(whole) = self.nodes[slice.operands[0]].kind else { return None };
        if (slice.operator, whole.operator) != (Operator::Shr, Operator::Join) {
            return None;
        }
        let [low, high, seam] = whole.operands;
        let offset = self.value(slice.operands[1])?;
        let seam = self.value(seam)?;
        let (part, offset) = match offset.checked_sub(seam) {
            Some(above) => (high, above),
            None if slice.mask >> (seam - offset) == 0 => (low, offset),
            None => return None,
        };
        Some(Operation { operands: [part, self.constant(offset), ZERO], ..slice })
    }
}
