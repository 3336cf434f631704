//! Gives each node a slot, and turns batches into steps.
//!
//! The results of a batch lie in a row. A row is used again once its last reader has run, which keeps the
//! values of a large circuit in the cache.

use super::flatten::{Circuit, WritePort};
use super::graph::{Kind, Node, NodeId, Operation};
use super::program::{LANES, Operand, Single, Step};
use super::schedule::{Batch, schedule};
use rustc_hash::FxHashMap;

/// The last reader of a value that must outlive all batches.
const NEVER_FREED: usize = usize::MAX;

pub(super) struct Layout {
    /// The slot of each node. After `settle`, it holds the node's value if that is stored or observed.
    pub slot_of: Vec<usize>,
    pub first_values: Vec<u64>,
    /// Computes the logic from inputs and registers.
    pub settle: Vec<Step>,
    /// Moves their next values into the registers.
    pub clock_edge: Vec<Step>,
    pub write_ports: Vec<WritePort>,
}

impl Layout {
    pub fn new(circuit: &Circuit, observed: &[NodeId]) -> Self {
        let nodes = &circuit.nodes[..];
        let mut roots = observed.to_vec();
        roots.extend(circuit.registers.iter().map(|&(_, next)| next));
        roots.extend(circuit.write_ports.iter().flat_map(|port| [port.enable, port.address, port.data]));
        let batches = schedule(nodes, &roots);
        let mut builder = Builder::new(nodes, &batches, &roots);
        builder.place_leaves();
        batches.iter().enumerate().for_each(|(time, batch)| builder.add(time, batch));

        let Builder { slot_of, mut values, steps, .. } = builder;
        // The padding of the last row that is read may reach past the last slot.
        values.extend([0; LANES]);
        let mut moves: Vec<_> =
            circuit.registers.iter().map(|&(to, from)| (slot_of[to], slot_of[from])).collect();
        moves.sort_unstable();
        let mut clock_edge = Vec::new();
        for row in moves.chunk_by(|left, right| left.0 + 1 == right.0) {
            transfer(&mut clock_edge, row[0].0, &row.iter().map(|&(_, from)| from).collect::<Vec<_>>());
        }
        let placed = |port: &WritePort| {
            let [enable, address, data] = [port.enable, port.address, port.data].map(|node| slot_of[node]);
            WritePort { first_word: port.first_word, enable, address, data }
        };
        let write_ports = circuit.write_ports.iter().map(placed).collect();
        Self { slot_of, first_values: values, settle: steps, clock_edge, write_ports }
    }
}

/// Operands, one for each lane of a batch.
struct Column {
    last_reader: usize,
    /// Where they have been gathered, for later batches to find.
    row: Option<usize>,
}

struct Builder<'a> {
    nodes: &'a [Node],
    slot_of: Vec<usize>,
    values: Vec<u64>,
    steps: Vec<Step>,
    last_reader: Vec<usize>,
    columns: FxHashMap<Vec<NodeId>, Column>,
    /// The start and length of the rows that fall free after each batch.
    expiring: Vec<Vec<(usize, usize)>>,
    /// The starts of free rows, by length.
    free: FxHashMap<usize, Vec<usize>>,
}

impl<'a> Builder<'a> {
    fn new(nodes: &'a [Node], batches: &[Batch], roots: &[NodeId]) -> Self {
        let mut last_reader = vec![0; nodes.len()];
        let mut columns = FxHashMap::default();
        for (time, batch) in batches.iter().enumerate() {
            for column in operand_columns(nodes, batch) {
                column.iter().for_each(|&operand| last_reader[operand] = time);
                if batch.len() >= LANES {
                    columns.insert(column, Column { last_reader: time, row: None });
                }
            }
        }
        roots.iter().for_each(|&root| last_reader[root] = NEVER_FREED);
        Self {
            nodes,
            slot_of: vec![0; nodes.len()],
            values: Vec::new(),
            steps: Vec::new(),
            last_reader,
            columns,
            expiring: vec![Vec::new(); batches.len()],
            free: FxHashMap::default(),
        }
    }

    /// Places constants, then the registers of each site in a row.
    fn place_leaves(&mut self) {
        let mut stored = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            match node.kind {
                Kind::Constant(value) => self.place(id, value),
                Kind::Stored(value) => stored.push((node.origin, id, value)),
                Kind::Computed(_) => {}
            }
        }
        stored.sort_unstable();
        for site in stored.chunk_by(|left, right| left.0.site == right.0.site) {
            if site.len() >= LANES {
                self.new_row(0);
            }
            site.iter().for_each(|&(_, id, value)| self.place(id, value));
        }
    }

    fn place(&mut self, node: NodeId, value: u64) {
        self.slot_of[node] = self.values.len();
        self.values.push(value);
    }

    fn new_row(&mut self, length: usize) -> usize {
        let start = self.values.len().next_multiple_of(LANES);
        self.values.resize(start + length, 0);
        start
    }

    fn borrow_row(&mut self, length: usize, last_reader: usize) -> usize {
        let start = self.free.get_mut(&length).and_then(Vec::pop).unwrap_or_else(|| self.new_row(length));
        if last_reader != NEVER_FREED {
            self.expiring[last_reader].push((start, length));
        }
        start
    }

    fn add(&mut self, time: usize, batch: &[NodeId]) {
        if batch.len() < LANES {
            batch.iter().for_each(|&node| self.add_single(node));
        } else {
            let Operation { operator, mask, .. } = operation(self.nodes, batch[0]);
            let length = batch.len().next_multiple_of(LANES);
            let last_reader = batch.iter().fold(time, |last, &node| last.max(self.last_reader[node]));
            let to = self.borrow_row(length, last_reader);
            let operands = operand_columns(self.nodes, batch).map(|column| self.operand(&column, to, length));
            self.steps.push(Step::Batch { operator, mask, to, length, operands });
            batch.iter().zip(to..).for_each(|(&node, slot)| self.slot_of[node] = slot);
        }
        for (start, length) in std::mem::take(&mut self.expiring[time]) {
            self.free.entry(length).or_default().push(start);
        }
    }

    fn add_single(&mut self, node: NodeId) {
        self.place(node, 0);
        let Operation { operator, operands, mask } = operation(self.nodes, node);
        let slot = |node: NodeId| self.slot_of[node] as u32;
        let single = Single { operator, mask, to: slot(node), operands: operands.map(slot) };
        match self.steps.last_mut() {
            Some(Step::Singles(singles)) => singles.push(single),
            _ => self.steps.push(Step::Singles(vec![single])),
        }
    }

    /// How a batch whose results take `length` slots from `to` reads one of its operands.
    fn operand(&mut self, column: &[NodeId], to: usize, length: usize) -> Operand {
        let slots: Vec<_> = column.iter().map(|&node| self.slot_of[node]).collect();
        if run_length(&slots, 0) == slots.len() {
            return Operand::Broadcast(slots[0]);
        }
        if run_length(&slots, 1) == slots.len() && slots[0].abs_diff(to) >= length {
            return Operand::Row(slots[0]);
        }
        let Column { last_reader, row } = self.columns[column];
        let row = row.unwrap_or_else(|| {
            if column.iter().all(|&node| matches!(self.nodes[node].kind, Kind::Constant(_))) {
                let row = self.new_row(length);
                slots.iter().zip(row..).for_each(|(&from, to)| self.values[to] = self.values[from]);
                row
            } else {
                let row = self.borrow_row(length, last_reader);
                transfer(&mut self.steps, row, &slots);
                row
            }
        });
        self.columns.insert(column.to_vec(), Column { last_reader, row: Some(row) });
        Operand::Row(row)
    }
}

fn operation(nodes: &[Node], node: NodeId) -> Operation {
    let Kind::Computed(operation) = nodes[node].kind else { unreachable!("only operations are scheduled") };
    operation
}

fn operand_columns(nodes: &[Node], batch: &[NodeId]) -> [Vec<NodeId>; 3] {
    [0, 1, 2].map(|position| batch.iter().map(|&node| operation(nodes, node).operands[position]).collect())
}

/// How many of the slots, from the first on, are `stride` apart.
fn run_length(slots: &[usize], stride: usize) -> usize {
    slots.iter().enumerate().take_while(|&(lane, &slot)| slot == slots[0] + lane * stride).count()
}

/// Adds the steps that copy slots into a row: in bulk where they form long runs, or else one by one.
fn transfer(steps: &mut Vec<Step>, mut to: usize, mut slots: &[usize]) {
    while let Some(&from) = slots.first() {
        let (consecutive, equal) = (run_length(slots, 1), run_length(slots, 0));
        let mut length = consecutive.max(equal);
        if length >= 2 * LANES {
            steps.push(if equal == 1 {
                Step::Copy { to, from, length }
            } else {
                Step::Fill { to, from, length }
            });
        } else {
            length = 1;
            match steps.last_mut() {
                Some(Step::Gather { to: start, from: sources }) if *start + sources.len() == to => {
                    sources.push(from as u32);
                }
                _ => steps.push(Step::Gather { to, from: vec![from as u32] }),
            }
        }
        (to, slots) = (to + length, &slots[length..]);
    }
}
