//! From a hierarchy of modules to one graph.

mod circuit;
mod duplicates;
mod shift_register;

pub(super) use circuit::{Circuit, WritePort};

use super::graph::{Graph, Kind, NodeId, Origin, Site, ZERO};
use super::hierarchy::{Hierarchy, MANY_INSTANCES, Place};
use super::operator::Operator;
use crate::SimError;
use lehr_netlist::ir::{BinaryOp, Contents, Expr, Op, Role, mask};
use rustc_hash::FxHashMap;

/// Gives a first value to each register and memory word that has none at power-on, by its number.
pub(super) type PowerOnValue = fn(usize) -> u64;

/// Returns the circuit and the first contents of all its memories, end to end.
pub(super) fn flatten(hierarchy: &Hierarchy, unset: PowerOnValue) -> Result<(Circuit, Vec<u64>), SimError> {
    let mut flattener = Flattener {
        hierarchy,
        unset,
        graph: Graph::new(),
        progress: vec![Progress::Untouched; hierarchy.signal_count],
        pending: Vec::new(),
        stored: Vec::new(),
        memory: Vec::new(),
        tables: FxHashMap::default(),
        write_ports: Vec::new(),
    };
    hierarchy.places().try_for_each(|place| flattener.resolve(place))?;
    let mut stored = std::mem::take(&mut flattener.stored);
    stored.sort_by_key(|&(place, ..)| hierarchy.number(place));
    let role = |place: Place| &hierarchy.module(place.scope).signals[place.signal].role;
    let undefined =
        stored.iter().filter(|word| !matches!(role(word.0), Role::Register { zero_at_power_on: true, .. }));
    let undefined = undefined.map(|word| word.1).collect();
    let registers = stored.into_iter().filter_map(|word| flattener.register(word)).collect();
    let signals = hierarchy.places().map(|place| flattener.node(place)).collect();
    let Flattener { graph, memory, write_ports, .. } = flattener;
    let circuit = Circuit { nodes: graph.into_nodes(), signals, registers, write_ports };
    Ok((duplicates::merge(circuit, undefined), memory))
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Untouched,
    /// The signal waits for those that it reads.
    Open,
    Done(NodeId),
}

enum Driver<'a> {
    /// An expression of the given scope.
    Logic(usize, &'a Expr),
    Alias(Place),
    Constant(u64),
    Stored(u64),
}

/// A register or an input, with the node, the offset and the width of one of its words.
type Word = (Place, NodeId, usize, usize);

struct Flattener<'a> {
    hierarchy: &'a Hierarchy,
    unset: PowerOnValue,
    graph: Graph,
    progress: Vec<Progress>,
    /// An explicit stack, because recursion through thousands of chained instances would overflow the thread's.
    pending: Vec<(Place, Progress)>,
    stored: Vec<Word>,
    memory: Vec<u64>,
    /// Where each ROM starts, by module and position. Its instances share it.
    tables: FxHashMap<(usize, usize), usize>,
    write_ports: Vec<WritePort>,
}

impl<'a> Flattener<'a> {
    fn driver(&self, place: Place) -> Driver<'a> {
        let hierarchy = self.hierarchy;
        let scope = &self.hierarchy.scopes[place.scope];
        let module = hierarchy.module(place.scope);
        match &module.signals[place.signal].role {
            Role::Input => scope.parent.map_or(Driver::Stored(0), |(parent, position)| {
                let port = module.inputs().take_while(|&(signal, _)| signal != place.signal).count();
                Driver::Logic(parent, &hierarchy.module(parent).instances[position].inputs[port])
            }),
            Role::Output(driver) | Role::Wire(driver) => Driver::Logic(place.scope, driver),
            Role::Constant(value) => Driver::Constant(*value),
            Role::Register { zero_at_power_on: true, .. } => Driver::Stored(0),
            Role::Register { .. } | Role::MemoryData(_) => {
                Driver::Stored((self.unset)(2 * hierarchy.number(place)))
            }
            Role::InstanceOutput { instance, port } => {
                Driver::Alias(Place { scope: scope.first_child + instance, signal: *port })
            }
        }
    }

    /// Gives a signal its node, after those of the signals that it reads.
    fn resolve(&mut self, root: Place) -> Result<(), SimError> {
        self.pending.push((root, Progress::Untouched));
        while let Some((place, when_pushed)) = self.pending.pop() {
            let number = self.hierarchy.number(place);
            match (self.progress[number], when_pushed) {
                (Progress::Done(_), _) => {}
                (Progress::Open, Progress::Open) => self.progress[number] = Progress::Done(self.build(place)),
                (Progress::Open, _) => return Err(self.loop_through(place)),
                (Progress::Untouched, _) => {
                    self.progress[number] = Progress::Open;
                    self.pending.push((place, Progress::Open));
                    match self.driver(place) {
                        Driver::Logic(scope, expr) => expr.for_each_signal(&mut |signal| {
                            self.pending.push((Place { scope, signal }, Progress::Untouched));
                        }),
                        Driver::Alias(source) => self.pending.push((source, Progress::Untouched)),
                        Driver::Constant(_) | Driver::Stored(_) => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn loop_through(&self, place: Place) -> SimError {
        let open = self.pending.iter().filter(|(_, progress)| *progress == Progress::Open);
        let on_loop = open.map(|&(open, _)| open).skip_while(|&open| open != place).chain([place]);
        SimError::Loop(on_loop.map(|place| self.hierarchy.path(place)).collect())
    }

    fn node(&self, place: Place) -> NodeId {
        match self.progress[self.hierarchy.number(place)] {
            Progress::Done(node) => node,
            _ => unreachable!("a signal is resolved before those that read it"),
        }
    }

    /// Makes a signal the origin of the nodes to come.
    fn enter(&mut self, Place { scope, signal }: Place) {
        let site = Site { class: self.hierarchy.scopes[scope].class, signal: signal as u32, operation: 0 };
        self.graph.origin = Origin { site, scope: scope as u32 };
    }

    fn build(&mut self, place: Place) -> NodeId {
        self.enter(place);
        match self.driver(place) {
            Driver::Logic(scope, expr) => self.lower(scope, expr),
            Driver::Alias(source) => self.node(source),
            Driver::Constant(value) => self.graph.constant(value),
            Driver::Stored(first_value) => self.store(place, first_value),
        }
    }

    fn store(&mut self, place: Place, first_value: u64) -> NodeId {
        let mut whole = ZERO;
        for (offset, width) in shift_register::words(self.hierarchy.module(place.scope), place.signal) {
            let word = self.graph.stored(first_value >> offset, width);
            self.stored.push((place, word, offset, width));
            let seam = self.graph.constant(offset as u64);
            whole = if offset == 0 {
                word
            } else {
                self.graph.compute(Operator::Join, [whole, word, seam], offset + width)
            };
        }
        whole
    }

    /// The node of a word and that of its next value, unless it is an input.
    fn register(&mut self, (place, word, offset, width): Word) -> Option<(NodeId, NodeId)> {
        if offset == 0 {
            self.enter(place);
        }
        let next = match &self.hierarchy.module(place.scope).signals[place.signal].role {
            Role::Register { next, .. } => self.lower_part(place.scope, next, offset, width),
            Role::MemoryData(position) => self.memory(place.scope, *position, width),
            _ => return None,
        };
        Some((word, self.graph.unstored(next)))
    }

    /// Adds a memory, and returns the word at its read address.
    fn memory(&mut self, scope: usize, position: usize, width: usize) -> NodeId {
        let memory = &self.hierarchy.module(scope).memories[position];
        let words = self.memory.len()..self.memory.len() + (1 << memory.address.width);
        let mut written = None;
        let first_word = match &memory.contents {
            Contents::Fixed(table) => {
                *self.tables.entry((self.hierarchy.scopes[scope].module, position)).or_insert_with(|| {
                    self.memory.extend(table);
                    self.memory.resize(words.end, 0);
                    words.start
                })
            }
            Contents::Written { preset, enable, address, data } => {
                self.memory.extend(preset);
                let others = words.clone().skip(preset.len());
                self.memory.extend(others.map(|word| (self.unset)(2 * word + 1) & mask(width)));
                written = Some([enable, address, data].map(|expr| self.lower(scope, expr)));
                words.start
            }
        };
        let operands = [self.lower(scope, &memory.address), self.graph.constant(first_word as u64), ZERO];
        let load = self.graph.compute(Operator::Load, operands, width);
        if let Some([enable, address, data]) = written {
            self.write_ports.push(WritePort { first_word, enable, address, data, load });
        }
        load
    }

    fn lower(&mut self, scope: usize, expr: &Expr) -> NodeId {
        let read = |signal: &usize| self.node(Place { scope, signal: *signal });
        let (operator, operands) = match &*expr.op {
            Op::Literal(value) => return self.graph.constant(*value),
            Op::Signal(signal) => return read(signal),
            Op::Concat(parts) => return self.concatenate(scope, parts, parts.len() >= MANY_INSTANCES),
            Op::Slice { signal, offset } => {
                (Operator::Shr, [read(signal), self.graph.constant(*offset as u64), ZERO])
            }
            Op::Select { signal, index } => {
                let word = read(signal);
                let narrow = index.width <= 4;
                let index = self.lower(scope, index);
                match self.graph.nodes[word].kind {
                    Kind::Constant(table) if narrow => (
                        Operator::Pick,
                        [index, self.graph.constant(table & 0xFF), self.graph.constant(table >> 8)],
                    ),
                    _ => (Operator::Shr, [word, index, ZERO]),
                }
            }
            Op::Not(operand) => {
                (Operator::Xor, [self.lower(scope, operand), self.graph.constant(mask(expr.width)), ZERO])
            }
            Op::Binary(op, left, right) => binary(*op, self.lower(scope, left), self.lower(scope, right)),
            Op::Mux { select, then, otherwise } => {
                (Operator::Mux, [select, then, otherwise].map(|part| self.lower(scope, part)))
            }
        };
        self.graph.compute(operator, operands, expr.width)
    }

    /// Concatenates as a balanced tree, because each layer of it makes one long batch. In a `long` concatenation
    /// a layer is one site, so that this holds in a module with many instances too.
    fn concatenate(&mut self, scope: usize, parts: &[Expr], long: bool) -> NodeId {
        if let [part] = parts {
            return self.lower(scope, part);
        }
        let width = |parts: &[Expr]| parts.iter().map(|part| part.width).sum::<usize>();
        let (low, high) = parts.split_at(parts.len().next_power_of_two() / 2);
        let [low, high, seam] = [
            self.concatenate(scope, low, long),
            self.concatenate(scope, high, long),
            self.graph.constant(width(low) as u64),
        ];
        let operation = self.graph.origin.site.operation;
        if long {
            self.graph.origin.site.operation = u32::MAX / 2 + parts.len().next_power_of_two().ilog2();
        }
        let joined = self.graph.compute(Operator::Join, [low, high, seam], width(parts));
        self.graph.origin.site.operation = operation + 1;
        joined
    }

    /// Some bits of an expression, from `offset` up. The other bits are not computed if that can be avoided.
    fn lower_part(&mut self, scope: usize, expr: &Expr, offset: usize, width: usize) -> NodeId {
        if width == expr.width {
            return self.lower(scope, expr);
        }
        match &*expr.op {
            Op::Mux { select, then, otherwise } => {
                let [then, otherwise] =
                    [then, otherwise].map(|part| self.lower_part(scope, part, offset, width));
                let select = self.lower(scope, select);
                return self.graph.compute(Operator::Mux, [select, then, otherwise], width);
            }
            Op::Binary(BinaryOp::Or, left, right) => {
                let [left, right] = [left, right].map(|part| self.lower_part(scope, part, offset, width));
                return self.graph.compute(Operator::Or, [left, right, ZERO], width);
            }
            Op::Binary(BinaryOp::Shl, shifted, distance) => {
                let distance = self.lower(scope, distance);
                if let Kind::Constant(distance) = self.graph.nodes[distance].kind {
                    if distance >= (offset + width) as u64 {
                        return ZERO;
                    } else if distance <= offset as u64 {
                        return self.lower_part(scope, shifted, offset - distance as usize, width);
                    }
                }
            }
            _ => {}
        }
        let operands = [self.lower(scope, expr), self.graph.constant(offset as u64), ZERO];
        self.graph.compute(Operator::Shr, operands, width)
    }
}

fn binary(op: BinaryOp, left: NodeId, right: NodeId) -> (Operator, [NodeId; 3]) {
    let operator = match op {
        BinaryOp::Add => Operator::Add,
        BinaryOp::Sub => Operator::Sub,
        BinaryOp::Mul => Operator::Mul,
        BinaryOp::And => Operator::And,
        BinaryOp::Or => Operator::Or,
        BinaryOp::Xor => Operator::Xor,
        BinaryOp::Shl => Operator::Shl,
        BinaryOp::Shr => Operator::Shr,
        BinaryOp::Eq => Operator::Eq,
        BinaryOp::Ne => Operator::Ne,
        BinaryOp::Lt => Operator::Lt,
        BinaryOp::Le => Operator::Le,
        BinaryOp::Gt => return (Operator::Lt, [right, left, ZERO]),
        BinaryOp::Ge => return (Operator::Le, [right, left, ZERO]),
    };
    (operator, [left, right, ZERO])
}

/// What state holds before it is reset: SplitMix64 of its number, so that a missing reset shows.
pub(super) fn noise(number: usize) -> u64 {
    let word = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
