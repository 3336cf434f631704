//! Orders the operations of a circuit into batches of equal ones.
//!
//! The best batch is the same operation in all instances of a module, in order: its operands are then the
//! results of earlier batches, lane for lane. In modules with few instances, operations are batched by logic depth.

use super::graph::{Kind, Node, NodeId, Operation, Site};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The fewest equal operations that make a batch. Fewer are faster one by one.
pub(super) const FEWEST_LANES: usize = 6;

/// The fewest unrelated operations that make a batch. They need to be more, since their operands have to be lined up.
const FEWEST_UNRELATED: usize = 16;

/// Nodes with the same operator and mask, none of which reads another.
pub(super) type Batch = Vec<NodeId>;

#[derive(PartialEq, Eq, Hash)]
enum BatchKey {
    Site(Site),
    Depth(u32),
}

/// The nodes that would ideally make one batch.
#[derive(Default)]
struct Group {
    unscheduled: usize,
    /// Whether the group has too few nodes for a batch.
    loose: bool,
    ready: Vec<NodeId>,
}

/// Batches all that the `roots` depend on, operands first.
pub(super) fn schedule(nodes: &[Node], roots: &[NodeId]) -> Vec<Batch> {
    let operations = needed_operations(nodes, roots);
    let (groups, group_of) = group(nodes, &operations);
    let mut queue = Queue { groups, loose: BTreeSet::new(), whole: Vec::new(), partial: BTreeSet::new() };
    let mut readers = vec![Vec::new(); nodes.len()];
    let mut awaited = vec![0u8; nodes.len()];
    for &(node, operation) in &operations {
        for operand in operation.operands {
            if let Kind::Computed(_) = nodes[operand].kind {
                readers[operand].push(node);
                awaited[node] += 1;
            }
        }
        if awaited[node] == 0 {
            queue.add(group_of[node], node);
        }
    }
    let mut batches = Vec::new();
    while let Some(mut batch) = queue.take() {
        batch.sort_unstable_by_key(|&node| (nodes[node].origin, node));
        for &reader in batch.iter().flat_map(|&node| &readers[node]) {
            awaited[reader] -= 1;
            if awaited[reader] == 0 {
                queue.add(group_of[reader], reader);
            }
        }
        batches.push(batch);
    }
    batches
}

fn needed_operations(nodes: &[Node], roots: &[NodeId]) -> Vec<(NodeId, Operation)> {
    let mut needed = vec![false; nodes.len()];
    roots.iter().for_each(|&root| needed[root] = true);
    let mut operations = Vec::new();
    for (id, node) in nodes.iter().enumerate().rev() {
        if let (true, Kind::Computed(operation)) = (needed[id], node.kind) {
            operation.operands.iter().for_each(|&operand| needed[operand] = true);
            operations.push((id, operation));
        }
    }
    operations.reverse();
    operations
}

/// The groups, in the order of their first nodes, and the group of each node.
fn group(nodes: &[Node], operations: &[(NodeId, Operation)]) -> (Vec<Group>, Vec<usize>) {
    let mut uses = FxHashMap::<Site, usize>::default();
    operations.iter().for_each(|&(node, _)| *uses.entry(nodes[node].origin.site).or_default() += 1);
    let mut depths = vec![0; nodes.len()];
    let mut group_of = vec![0; nodes.len()];
    let mut groups = Vec::new();
    let mut indices = FxHashMap::default();
    for &(node, Operation { operator, operands, mask }) in operations {
        depths[node] = 1 + operands.iter().fold(0, |deepest, &operand| deepest.max(depths[operand]));
        let site = nodes[node].origin.site;
        let related = uses[&site] >= FEWEST_LANES;
        let key = if related { BatchKey::Site(site) } else { BatchKey::Depth(depths[node]) };
        group_of[node] = *indices.entry((key, operator, mask)).or_insert_with(|| {
            groups.push(Group { loose: !related, ..Group::default() });
            groups.len() - 1
        });
        groups[group_of[node]].unscheduled += 1;
    }
    groups.iter_mut().for_each(|group: &mut Group| group.loose &= group.unscheduled < FEWEST_UNRELATED);
    (groups, group_of)
}

/// The nodes whose operands are scheduled.
struct Queue {
    groups: Vec<Group>,
    /// The nodes that are in no batch. They go first and in the order of the circuit's text, so that those which
    /// are idle together lie together.
    loose: BTreeSet<NodeId>,
    /// Groups with nothing to wait for. The latest goes first, while its operands are still in the cache.
    whole: Vec<usize>,
    /// Groups that are split only if nothing else can go on, as when instances form a chain.
    partial: BTreeSet<usize>,
}

impl Queue {
    fn add(&mut self, index: usize, node: NodeId) {
        let group = &mut self.groups[index];
        if group.loose {
            self.loose.insert(node);
            return;
        }
        group.ready.push(node);
        if group.ready.len() == group.unscheduled {
            self.partial.remove(&index);
            self.whole.push(index);
        } else if group.ready.len() == 1 {
            self.partial.insert(index);
        }
    }

    fn take(&mut self) -> Option<Batch> {
        if let Some(node) = self.loose.pop_first() {
            return Some(vec![node]);
        }
        let index = self.whole.pop().or_else(|| self.partial.pop_first())?;
        let group = &mut self.groups[index];
        group.unscheduled -= group.ready.len();
        Some(std::mem::take(&mut group.ready))
    }
}
