//! Gives each node a slot in memory, and turns batches into steps. A batch's results form a *row* of adjacent slots.

use super::flatten::Circuit;
use super::graph::{Kind, Node, NodeId, Operation};
use super::operator::Operator;
use super::program::{Program, Reader, STEPS_A_WORD};
use super::schedule::{FEWEST_LANES, schedule};
use super::shuffle::Shuffle;
use super::step::{SINGLES_A_STEP, Single, Step};
use super::vector::{Batch, Operand, Task, VECTOR};
use lehr_netlist::ir::mask;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The size in bytes of a value that is not in a row.
const WORD: u8 = 8;
/// The region of all constants.
const FIXED: u32 = 0;
/// An operand that is the same in this many lanes is broadcast, not copied to each.
const BROADCAST_LANES: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub at: u32,
    pub size: u8,
    /// The slots of a region are written together, and then all steps that read any of them are stale.
    region: u32,
}

pub(super) struct Layout {
    /// The slot of each node. Only stored and observed nodes, and those that they depend on, have one.
    pub slot_of: Vec<Slot>,
    pub first_bytes: Vec<u8>,
    pub program: Program,
    /// Earlier steps compute the logic. From this one on, they move their next values into the registers.
    pub first_of_edge: usize,
    /// The steps that read each input.
    pub input_readers: FxHashMap<NodeId, Vec<u32>>,
    /// For each write port, the step that reads its memory.
    pub loads: Vec<u32>,
}

impl Layout {
    pub fn new(circuit: &Circuit, observed: &[NodeId]) -> Self {
        let nodes = &circuit.nodes[..];
        let mut roots = observed.to_vec();
        roots.extend(circuit.registers.iter().map(|&(_, next)| next));
        roots.extend(circuit.write_ports.iter().flat_map(|port| [port.enable, port.address, port.data]));
        let mut registers = circuit.registers.clone();
        registers.sort_unstable_by_key(|&(register, _)| (nodes[register].origin, register));
        let sites =
            || registers.chunk_by(|left, right| nodes[left.0].origin.site == nodes[right.0].origin.site);

        let mut builder = Builder::new(nodes);
        sites().for_each(|site| builder.place_registers(site));
        let inputs = builder.place_other_leaves();
        schedule(nodes, &roots).iter().for_each(|batch| builder.add(batch));
        let first_of_edge = builder.end_phase();
        sites().for_each(|site| builder.add_edge(site));

        let Builder { slot_of, mut bytes, steps, readers, .. } = builder;
        // A read may reach past the last slot.
        bytes.extend([0; 2 * VECTOR as usize]);
        let region = |node: NodeId| slot_of[node].region as usize;
        let input_readers = inputs.into_iter().map(|input| (input, readers[region(input)].clone())).collect();
        let mut writer = vec![0; readers.len()];
        let link = |((step, regions), number): ((Step, Vec<u32>), u32)| {
            let mut its_readers = BTreeMap::<u32, u32>::new();
            for (result, &region) in regions.iter().rev().enumerate() {
                writer[region as usize] = number;
                for &reader in readers[region as usize].iter().filter(|&&reader| reader != number) {
                    *its_readers.entry(reader).or_default() |= 1 << result;
                }
            }
            (step, its_readers.into_iter().map(|(step, results)| Reader { step, results }).collect())
        };
        let program = Program::new(steps.into_iter().zip(0..).map(link));
        let loads = circuit.write_ports.iter().map(|port| writer[region(port.load)]).collect();
        Self { slot_of, first_bytes: bytes, program, first_of_edge, input_readers, loads }
    }
}

struct Builder<'a> {
    nodes: &'a [Node],
    slot_of: Vec<Slot>,
    bytes: Vec<u8>,
    /// Each with the regions that it writes.
    steps: Vec<(Step, Vec<u32>)>,
    first_of_phase: usize,
    /// The steps that read each region.
    readers: Vec<Vec<u32>>,
    /// The rows in which operands have been lined up, by their nodes and their size.
    lined_up: FxHashMap<(Vec<NodeId>, u8), Slot>,
    /// The rows that have been copied to other lanes, by their address, their lanes and the new size.
    resized: FxHashMap<(u32, usize, u8), Slot>,
    /// The whole words to which values in narrow lanes have been copied.
    widened: FxHashMap<NodeId, Slot>,
}

impl<'a> Builder<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        Self {
            nodes,
            slot_of: vec![Slot::default(); nodes.len()],
            bytes: Vec::new(),
            steps: Vec::new(),
            first_of_phase: 0,
            readers: vec![Vec::new()],
            lined_up: FxHashMap::default(),
            resized: FxHashMap::default(),
            widened: FxHashMap::default(),
        }
    }

    /// The first slot of a new region: a lone word, or a row that is padded to whole vectors.
    fn reserve(&mut self, lanes: usize, size: u8) -> Slot {
        let unit = if (lanes, size) == (1, WORD) { WORD.into() } else { VECTOR as usize };
        let at = self.bytes.len().next_multiple_of(unit);
        self.bytes.resize(at + (lanes * usize::from(size)).next_multiple_of(unit), 0);
        self.readers.push(Vec::new());
        let at = u32::try_from(at).expect("the values of a circuit take less than 4 GB");
        Slot { at, size, region: self.readers.len() as u32 - 1 }
    }

    /// Reserves a row for some nodes, and fills in those that have a first value.
    fn fill(&mut self, nodes: &[NodeId], size: u8) -> Slot {
        let row = self.reserve(nodes.len(), size);
        for (&node, lane) in nodes.iter().zip(self.bytes[row.at as usize..].chunks_mut(size.into())) {
            if let Kind::Constant(value) | Kind::Stored(value) = self.nodes[node].kind {
                lane.copy_from_slice(&value.to_le_bytes()[..size.into()]);
            }
        }
        row
    }

    fn place(&mut self, nodes: &[NodeId], size: u8) -> Slot {
        let row = self.fill(nodes, size);
        for (&node, at) in nodes.iter().zip((row.at..).step_by(size.into())) {
            self.slot_of[node] = Slot { at, ..row };
        }
        row
    }

    fn place_registers(&mut self, site: &[(NodeId, NodeId)]) {
        let registers: Vec<_> = site.iter().map(|&(register, _)| register).collect();
        if site.len() < FEWEST_LANES {
            registers.chunks(1).for_each(|register| _ = self.place(register, WORD));
        } else {
            self.place(&registers, size_for(self.nodes[registers[0]].span));
        }
    }

    /// Places constants and inputs, and returns the inputs.
    fn place_other_leaves(&mut self) -> Vec<NodeId> {
        let mut inputs = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            match node.kind {
                Kind::Constant(_) => self.slot_of[id] = Slot { region: FIXED, ..self.fill(&[id], WORD) },
                Kind::Stored(_) if self.slot_of[id].size == 0 => {
                    self.place(&[id], WORD);
                    inputs.push(id);
                }
                _ => {}
            }
        }
        inputs
    }

    fn push(&mut self, step: Step, to: Slot, operands: impl IntoIterator<Item = Slot>) {
        match (self.steps[self.first_of_phase..].last_mut(), step) {
            (Some((Step::Singles(first, earlier), regions)), Step::Singles(_, singles))
                if earlier.len() < SINGLES_A_STEP
                    && to.at == *first + u32::from(WORD) * earlier.len() as u32 =>
            {
                earlier.extend(singles);
                regions.push(to.region);
            }
            (_, step) => self.steps.push((step, vec![to.region])),
        }
        let number = self.steps.len() as u32 - 1;
        for Slot { region, .. } in operands {
            let readers = &mut self.readers[region as usize];
            if region != FIXED && readers.last() != Some(&number) {
                readers.push(number);
            }
        }
    }

    /// Pads the steps so that two phases never share a word of stale flags, and returns their number.
    fn end_phase(&mut self) -> usize {
        self.first_of_phase = self.steps.len().next_multiple_of(STEPS_A_WORD);
        self.steps.resize_with(self.first_of_phase, || (Step::Singles(0, Vec::new()), Vec::new()));
        self.first_of_phase
    }

    fn add(&mut self, batch: &[NodeId]) {
        if batch.len() < FEWEST_LANES {
            return batch.iter().for_each(|&node| self.add_single(node));
        }
        let Operation { operator, mask, .. } = operation(self.nodes, batch[0]);
        let column = |position: usize| -> Vec<_> {
            batch.iter().map(|&node| operation(self.nodes, node).operands[position]).collect()
        };
        let columns = [0, 1, 2].map(column);
        if (operator, mask) == (Operator::Shr, 1)
            && let Some(operands) = self.bit_tests(&columns)
        {
            let to = self.place(batch, 1);
            return self.push_batch(Task::Test, mask, to, batch.len(), operands);
        }
        let needed = operator.whole_operands().iter().flat_map(|&position| &columns[position]).chain(batch);
        let size = size_for(needed.fold(0, |span, &node| span | self.nodes[node].span));
        let packing = (operator == Operator::Join).then(|| self.packing(&columns, size)).flatten();
        let (task, operands) = packing
            .unwrap_or_else(|| (Task::Compute(operator), columns.map(|column| self.operand(column, size))));
        let to = self.place(batch, size);
        self.push_batch(task, mask, to, batch.len(), operands);
    }

    /// If a batch takes different bits of words, the byte that holds each bit and its mask. That spares wide lanes.
    fn bit_tests(&mut self, [words, places, _]: &[Vec<NodeId>; 3]) -> Option<[(Slot, u32); 3]> {
        let place = |&node: &NodeId| match self.nodes[node].kind {
            Kind::Constant(place) => Some(place as u32),
            _ => None,
        };
        let places: Vec<_> = places.iter().map(place).collect::<Option<_>>()?;
        places.iter().find(|&&place| place != places[0])?;
        let slots: Vec<_> = words.iter().map(|&word| self.slot_of[word]).collect();
        let sources: Vec<_> =
            slots.iter().zip(&places).map(|(slot, place)| Some(slot.at + place / 8)).collect();
        let [bytes, masks] = [(); 2].map(|()| self.reserve(words.len(), 1));
        for (mask, place) in self.bytes[masks.at as usize..].iter_mut().zip(places) {
            *mask = 1 << (place % 8);
        }
        self.push(Step::Shuffle(Shuffle::new(bytes.at, &sources).into()), bytes, slots);
        Some([bytes, masks, masks].map(|row| (row, VECTOR)))
    }

    /// Concatenates adjacent lanes of one row without a shuffle, if the batch does just that. Packing bits often does.
    fn packing(&self, [lows, highs, seams]: &[Vec<NodeId>; 3], size: u8) -> Option<(Task, [(Slot, u32); 3])> {
        let Kind::Constant(seam) = self.nodes[seams[0]].kind else { return None };
        let both: Vec<_> = lows.iter().zip(highs).flat_map(|(&low, &high)| [low, high]).collect();
        let row = self.row_of(&both).filter(|_| seams.iter().all(|&other| other == seams[0]))?;
        if row.size == size && seam < 8 * u64::from(size) {
            return Some((Task::Pair(seam as u8), halves(row)));
        }
        (2 * row.size == size && seam == 8 * u64::from(row.size))
            .then_some((Task::Compute(Operator::Copy), [(row, VECTOR); 3]))
    }

    fn push_batch(&mut self, task: Task, kept: u64, to: Slot, lanes: usize, operands: [(Slot, u32); 3]) {
        let lane_mask = mask(8 * usize::from(to.size));
        let batch = Batch {
            task,
            size: to.size,
            lanes: lanes as u32,
            mask: (kept & lane_mask) * (u64::MAX / lane_mask),
            to: to.at,
            operands: operands.map(|(slot, stride)| Operand { at: slot.at, stride }),
        };
        self.push(Step::Batch(batch), to, operands.map(|(slot, _)| slot));
    }

    fn add_single(&mut self, node: NodeId) {
        let Operation { operator, operands, mask } = operation(self.nodes, node);
        let operands = operands.map(|operand| self.whole_word(operand));
        let to = self.place(&[node], WORD);
        let single = Single { operator, mask, operands: operands.map(|slot| slot.at) };
        self.push(Step::Singles(to.at, vec![single]), to, operands);
    }

    fn whole_word(&mut self, node: NodeId) -> Slot {
        let slot = self.widened.get(&node).copied().unwrap_or(self.slot_of[node]);
        if slot.size == WORD {
            return slot;
        }
        let word = self.reserve(1, WORD);
        self.copy_word(word, slot);
        self.widened.insert(node, word);
        word
    }

    fn copy_word(&mut self, to: Slot, from: Slot) {
        let mask = mask(8 * usize::from(from.size));
        let single = Single { operator: Operator::Copy, mask, operands: [from.at; 3] };
        self.push(Step::Singles(to.at, vec![single]), to, [from]);
    }

    /// The first slot and the stride of a row that holds these nodes in lanes of `size` bytes.
    fn operand(&mut self, mut column: Vec<NodeId>, size: u8) -> (Slot, u32) {
        let mut stride = VECTOR;
        if column.iter().all(|&node| node == column[0]) {
            column = vec![column[0]; VECTOR as usize / usize::from(size)];
            stride = 0;
        } else if let Some(row) = self.row_of(&column) {
            return (self.resized(row, column.len(), size), stride);
        }
        let key = (column, size);
        let row = self.lined_up.get(&key).copied().unwrap_or_else(|| {
            let (column, row) = (&key.0, self.fill(&key.0, size));
            if column.iter().any(|&node| !matches!(self.nodes[node].kind, Kind::Constant(_))) {
                self.shuffle(row, column);
            }
            row
        });
        self.lined_up.insert(key, row);
        (row, stride)
    }

    /// The first slot of the nodes, if they already lie side by side.
    fn row_of(&self, column: &[NodeId]) -> Option<Slot> {
        let first @ Slot { size, .. } = self.slot_of[column[0]];
        let mut lanes = column.iter().map(|&node| self.slot_of[node]).zip((first.at..).step_by(size.into()));
        lanes.all(|(slot, at)| (slot.at, slot.region) == (at, first.region)).then_some(first)
    }

    /// A row with the same values in lanes of another size, which is halved or doubled a step at a time.
    fn resized(&mut self, mut row: Slot, lanes: usize, size: u8) -> Slot {
        while row.size != size {
            let next_size = if row.size > size { row.size / 2 } else { row.size * 2 };
            let key = (row.at, lanes, next_size);
            row = self.resized.get(&key).copied().unwrap_or_else(|| {
                let to = self.reserve(lanes, next_size);
                if next_size < row.size {
                    self.push_batch(Task::Narrow, u64::MAX, to, lanes, halves(row));
                } else {
                    let pairs = Slot { size: row.size, ..to };
                    self.push_batch(Task::Widen, u64::MAX, pairs, 2 * lanes, [(row, VECTOR / 2); 3]);
                }
                to
            });
            self.resized.insert(key, row);
        }
        row
    }

    fn shuffle(&mut self, row: Slot, column: &[NodeId]) {
        let mut few = column.to_vec();
        few.sort_unstable();
        few.dedup();
        let mut slots: Vec<_> = column.iter().map(|&node| self.slot_of[node]).collect();
        // Gather a few values into a short row first. The long shuffle then reruns only if one of those changes.
        if column.len() > VECTOR as usize && column.len() >= BROADCAST_LANES * few.len() {
            // A shuffle writes whole vectors, for which a lone word has no room.
            let short = self.reserve(few.len().max(2), row.size);
            self.shuffle(short, &few);
            for (slot, node) in slots.iter_mut().zip(column) {
                let lane = few.partition_point(|other| other < node) as u32;
                *slot = Slot { at: short.at + lane * u32::from(row.size), ..short };
            }
        }
        let bytes_of = |(&node, slot): (&NodeId, &Slot)| {
            let span = self.nodes[node].span;
            let at = slot.at;
            (0..u32::from(row.size)).map(move |byte| (span >> (8 * byte) != 0).then_some(at + byte))
        };
        let sources: Vec<_> = column.iter().zip(&slots).flat_map(bytes_of).collect();
        self.push(Step::Shuffle(Shuffle::new(row.at, &sources).into()), row, slots);
    }

    /// Moves their next values into the registers of one site.
    fn add_edge(&mut self, site: &[(NodeId, NodeId)]) {
        if site.len() < FEWEST_LANES {
            return site.iter().for_each(|&(to, from)| self.copy_word(self.slot_of[to], self.slot_of[from]));
        }
        let row = self.slot_of[site[0].0];
        let next: Vec<_> = site.iter().map(|&(_, next)| next).collect();
        let Some(from) = self.row_of(&next) else { return self.shuffle(row, &next) };
        let from = (self.resized(from, site.len(), row.size), VECTOR);
        self.push_batch(Task::Compute(Operator::Copy), u64::MAX, row, site.len(), [from; 3]);
    }
}

/// The operands of a task that makes one vector of every two in a row.
fn halves(row: Slot) -> [(Slot, u32); 3] {
    [0, VECTOR, 0].map(|skip| (Slot { at: row.at + skip, ..row }, 2 * VECTOR))
}

fn operation(nodes: &[Node], node: NodeId) -> Operation {
    let Kind::Computed(operation) = nodes[node].kind else { unreachable!("only operations are scheduled") };
    operation
}

/// The bytes of the narrowest lane that holds all these bits.
fn size_for(span: u64) -> u8 {
    (span.max(1).ilog2() / 8 + 1).next_power_of_two() as u8
}
