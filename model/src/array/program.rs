//! The compiler: from a plan to the instructions of one sweep.

use super::digits::{Digit, Places, signed_digits};
use super::registers::{ENDS_AT, ENDS_PLACE, ENDS_PROBE, PROBE_CLAMPED_AT, PROBE_TOTAL_AT, SLOT_BITS};
use super::{BANKS, Capacity, CapacityError, IDLE_CYCLES, WRITE_BACK_CYCLES, banks};
use crate::plan::Plan;
use crate::recipe::Recipe;
use crate::rule::Rule;
use crate::{bits_for, generations, low_bits, score};

/// The idle instructions at the end of a program, after which the next sweep can read any unit.
const LAST_WAIT: usize = WRITE_BACK_CYCLES - 1 - IDLE_CYCLES;
/// With a narrower sum, scoring would spend most of its time on ripples.
const FEWEST_SUM_BITS: usize = 8;

/// A plan, laid out for one core.
///
/// The rows of the banks hold the planes of the scores, if there is room; then zeros for fields to read, if there
/// are any; and then the units, in probe order. If all that fits the lower half, the upper half is for kept copies.
#[derive(Clone, Debug)]
pub struct Program {
    pub capacity: Capacity,
    /// What to write to `PROGRAM`: two words an instruction.
    pub words: Vec<u32>,
    /// The place of each unit in `STATES`.
    pub addresses: Vec<usize>,
    pub score_planes: Option<ScorePlanes>,
    /// Whether the core can make generations of this plan.
    pub has_copies: bool,
    first_row: usize,
    /// Each unit in probe order, with its word of `PROBES` if it is not clamped.
    probes: Vec<(usize, u32)>,
}

/// How the core gives scores.
#[derive(Clone, Copy, Debug)]
pub struct ScorePlanes {
    /// Each has one bit of every run's count.
    pub planes: usize,
    /// What the count has beyond the score, from digits whose sign is not that of their weight.
    pub excess: u64,
}

/// What one slot of an instruction reads.
#[derive(Clone, Copy)]
struct Read {
    row: usize,
    negative: bool,
    /// The first instruction that would see the source's new state.
    ready: usize,
}

impl Program {
    pub fn new(plan: &Plan, capacity: Capacity) -> Result<Self, CapacityError> {
        let units = plan.units();
        let network = &plan.network;
        let zero_rows = usize::from((0..units).any(|unit| network.field(unit) != 0));
        let room = |first_row: usize| capacity.rows - 1 - first_row;
        within(units, BANKS * room(zero_rows), |needed, limit| CapacityError::Units { needed, limit })?;
        let gap_bits = gap_bits(plan);
        within(gap_bits, capacity.gap_bits, |needed, limit| CapacityError::GapBits { needed, limit })?;
        let too_long = |needed| {
            within(needed, capacity.instructions, |needed, limit| CapacityError::Instructions {
                needed,
                limit,
            })
        };
        too_long(fewest_instructions(plan))?;
        let places: Vec<_> = (0..units).map(|unit| Places::of(network, unit)).collect();
        let count = places.iter().map(Places::highest_count).max().unwrap_or(0);
        // A tie that is refused counts as one more.
        let highest_count = capacity.highest_count() - usize::from(reads_own_states(plan));
        within(count, highest_count, |needed, limit| CapacityError::Count { needed, limit })?;

        let first_row_with = |scores: Option<ScorePlanes>| zero_rows + scores.map_or(0, ScorePlanes::rows);
        let score_planes = Some(ScorePlanes::of(plan, &places))
            .filter(|&scores| (1..=BANKS * room(first_row_with(Some(scores)))).contains(&units));
        let first_row = first_row_with(score_planes);
        let room_with_copies = (capacity.rows / 2).saturating_sub(1 + first_row);
        let has_copies =
            capacity.has_generations() && score_planes.is_some() && units <= BANKS * room_with_copies;
        let order: Vec<_> = plan.probe_order().collect();
        let room = if has_copies { room_with_copies } else { room(first_row) };
        let mut bank_of = banks::assign(units, &lists_of_reads(plan, &order, &places), room);
        let first_bank = order.first().map_or(0, |&unit| bank_of[unit]);
        bank_of.iter_mut().for_each(|bank| *bank ^= first_bank);

        let mut addresses = vec![0; units];
        let mut next_row = [first_row; BANKS];
        let mut probes = Vec::new();
        for (turn, &unit) in order.iter().enumerate() {
            let bank = bank_of[unit];
            addresses[unit] = BANKS * next_row[bank] + bank;
            next_row[bank] += 1;
            let low_total = places[unit].total(|_| true) & low_bits(capacity.sum_bits as u32);
            let next_bank = bank_of[order[(turn + 1) % units]];
            probes.push((unit, (low_total as u32) << PROBE_TOTAL_AT | next_bank as u32));
        }
        let mut program =
            Self { capacity, words: Vec::new(), addresses, score_planes, has_copies, first_row, probes };
        program.emit(plan, &order, &places);
        too_long(program.instructions()).map(|()| program)
    }

    /// The program of a plan, for a core that is just large enough.
    pub fn snug(plan: &Plan, replicas: usize) -> Result<Self, CapacityError> {
        let largest = Capacity::largest(replicas);
        let network = &plan.network;
        let clamp = |needed: usize, range: std::ops::RangeInclusive<usize>| {
            needed.clamp(*range.start(), *range.end())
        };
        // One place can have a digit of every weight, and be left with as many from the places below.
        let count = 2 * (0..plan.units()).map(|unit| network.degree(unit) + 1).max().unwrap_or(1);
        let capacity = Capacity {
            // There is room for the planes of any score, for banks that are not equally full, and for copies.
            rows: clamp(2 * (plan.units() * 9 / 8 / BANKS + 18).next_power_of_two(), Capacity::ROWS),
            sum_bits: clamp(FEWEST_SUM_BITS.max(bits_for(count as u64) + 1), Capacity::SUM_BITS),
            gap_bits: clamp(gap_bits(plan), Capacity::GAP_BITS),
            ..largest
        };
        let mut program = Self::new(plan, capacity)?;
        program.capacity.instructions =
            clamp(program.instructions().next_power_of_two(), Capacity::INSTRUCTIONS);
        Ok(program)
    }

    pub fn instructions(&self) -> usize {
        self.words.len() / 2
    }

    pub fn sweep_cycles(&self) -> u64 {
        (self.instructions() + IDLE_CYCLES) as u64
    }

    /// About the cycles that scoring takes, if a ripple costs at least so many. None if no rows are spare for it.
    pub fn scoring_cycles(&self, refetch_cycles: usize) -> Option<u64> {
        let planes = self.score_planes?.planes;
        let mut cycles = 2 * self.instructions() + 2 * planes.max(refetch_cycles);
        let mut places = 0;
        let mut counted = 0;
        for ends in self.words.iter().step_by(2).map(|word| word >> ENDS_AT) {
            counted += 1;
            places += usize::from(ends >= ENDS_PLACE);
            if ends == ENDS_PROBE && (places > 0 || counted >= self.capacity.instructions_between_ripples()) {
                cycles += (planes - places).max(refetch_cycles);
                places = 0;
                counted = 0;
            }
        }
        Some(cycles as u64)
    }

    /// The cycles that crossing, comparing and keeping take in a generation.
    pub fn breeding_cycles(&self) -> u64 {
        let planes = self.score_planes.map_or(0, |scores| scores.planes);
        (self.addresses.len() + 2 * planes + 2 * self.state_words()) as u64
    }

    /// The words of `STATES` up to the last unit's.
    pub fn state_words(&self) -> usize {
        self.addresses.iter().max().map_or(0, |last| last + 1)
    }

    /// What to write to `PROBES`.
    pub fn probes(&self, clamped: &[bool]) -> Vec<u32> {
        self.probes.iter().map(|&(unit, word)| word | u32::from(clamped[unit]) << PROBE_CLAMPED_AT).collect()
    }

    /// What to write to [`SETTINGS`](super::registers::SETTINGS).
    pub fn settings(&self, plan: &Plan, recipe: &Recipe) -> [u32; 7] {
        let last_row = BANKS * (self.capacity.rows - 1);
        let reference = generations::reference_unit(plan, recipe).filter(|_| self.has_copies);
        [
            self.instructions() - 1,
            self.first_row,
            self.score_planes.map_or(0, |scores| scores.planes - 1),
            reads_own_states(plan).into(),
            plan.units().saturating_sub(1),
            self.state_words().saturating_sub(1),
            reference.map_or(last_row, |unit| self.capacity.copy_offset() + self.addresses[unit]),
        ]
        .map(|setting| setting as u32)
    }

    /// It covers the words themselves, since another release may choose other banks for the same plan.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    fn emit(&mut self, plan: &Plan, order: &[usize], places: &[Places]) {
        let own_state = |turn: usize| order.get(turn % order.len().max(1)).filter(|_| reads_own_states(plan));
        if let Some(&first) = own_state(0) {
            self.emit_place(Default::default(), Some(first), 0);
        }
        let mut ready = vec![0; plan.units()];
        for (turn, &unit) in order.iter().enumerate() {
            let total = places[unit].total(|_| true);
            let last_place = places[unit].0.len() - 1;
            for (place, digits) in places[unit].0.iter().enumerate() {
                let next_bit = total.unbounded_shr((place + self.capacity.sum_bits) as u32) as u32 & 1;
                let ends = if place == last_place { ENDS_PROBE } else { ENDS_PLACE | next_bit };
                let next_unit = own_state(turn + 1).copied().filter(|_| place == last_place);
                self.emit_place(self.queues(digits, &ready), next_unit, ends);
            }
            ready[unit] = self.instructions() - 1 + WRITE_BACK_CYCLES;
        }
        let length = (self.instructions() + LAST_WAIT).max(self.capacity.shortest_program());
        (self.instructions()..length).for_each(|_| self.push([None; BANKS], 0));
    }

    /// The reads of each bank, those that are ready first at the end.
    fn queues(&self, digits: &[Digit], ready: &[usize]) -> [Vec<Read>; BANKS] {
        let mut queues: [Vec<Read>; BANKS] = Default::default();
        for &Digit { source, negative } in digits {
            if let Some(source) = source.map(|source| source as usize) {
                let address = self.addresses[source];
                queues[address % BANKS].push(Read { row: address / BANKS, negative, ready: ready[source] });
            } else {
                // A field comes last, and any bank has zeros: a neighbour that is off.
                let shortest = queues.iter_mut().min_by_key(|queue| queue.len()).expect("there are banks");
                shortest.push(Read { row: self.first_row - 1, negative: !negative, ready: 0 });
            }
        }
        queues.iter_mut().for_each(|queue| queue.sort_by_key(|read| std::cmp::Reverse(read.ready)));
        queues
    }

    /// A slot stays idle until its source has been written back, so the circuit never has to stall.
    ///
    /// The last instruction also reads the state of `next_unit`, if there is one.
    fn emit_place(&mut self, mut queues: [Vec<Read>; BANKS], next_unit: Option<usize>, ends: u32) {
        let next_address = next_unit.map(|unit| self.addresses[unit]);
        loop {
            let now = self.instructions();
            let mut reads = queues.each_mut().map(|queue| queue.pop_if(|read| read.ready <= now));
            let has_its_slot = next_address.is_none_or(|address| reads[address % BANKS].is_none());
            if has_its_slot && queues.iter().all(Vec::is_empty) {
                if let Some(address) = next_address {
                    reads[address % BANKS] = Some(Read { row: address / BANKS, negative: false, ready: 0 });
                }
                return self.push(reads, ends);
            }
            self.push(reads, 0);
        }
    }

    fn push(&mut self, reads: [Option<Read>; BANKS], ends: u32) {
        let idle = Read { row: self.capacity.rows - 1, negative: false, ready: 0 };
        let slots =
            reads.map(|read| read.unwrap_or(idle)).map(|read| 2 * read.row as u32 + u32::from(read.negative));
        self.words
            .extend([ends << ENDS_AT | slots[1] << SLOT_BITS | slots[0], slots[3] << SLOT_BITS | slots[2]]);
    }
}

impl ScorePlanes {
    /// The core counts the satisfied digits of each field, and those of each link at one of its ends.
    fn of(plan: &Plan, places: &[Places]) -> Self {
        let once = |(unit, places): (u32, &Places)| places.total(|digit| digit.source < Some(unit));
        let most: u64 = (0..).zip(places).map(once).sum();
        Self { planes: bits_for(most), excess: (most - score::highest(&plan.network)) / 2 }
    }

    /// The rows that each bank needs.
    pub fn rows(self) -> usize {
        self.planes.div_ceil(BANKS)
    }
}

/// Under the Metropolis rule a unit's own state is its coin, which the instruction before its probe has to read.
fn reads_own_states(plan: &Plan) -> bool {
    plan.rule() == Rule::Metropolis
}

/// The width of a gap, with the room that the hottest temperature of a core needs to be beyond every gap.
fn gap_bits(plan: &Plan) -> usize {
    let largest = plan.largest_gap();
    bits_for(largest + (largest >> 15))
}

/// For each place of each probe, the units that its instructions read.
fn lists_of_reads(plan: &Plan, order: &[usize], places: &[Places]) -> Vec<Vec<u32>> {
    let mut lists: Vec<Vec<u32>> = Vec::new();
    for (turn, &unit) in order.iter().enumerate() {
        lists.extend(places[unit].0.iter().map(|digits| digits.iter().filter_map(|it| it.source).collect()));
        let next_unit = order[(turn + 1) % order.len()] as u32;
        let last = lists.last_mut().expect("a unit has a place");
        if reads_own_states(plan) && !last.contains(&next_unit) {
            last.push(next_unit);
        }
    }
    lists
}

/// What a program would take with perfect banks and no waiting. It needs no memory, however large the plan.
fn fewest_instructions(plan: &Plan) -> usize {
    let of_unit = |unit| {
        let values = plan.network.links(unit).map(|link| i64::from(link.1)).chain([plan.network.field(unit)]);
        let mut digits = [0usize; 64];
        let mut last_place = 0;
        for (place, _) in values.flat_map(signed_digits) {
            digits[place] += 1;
            last_place = last_place.max(place);
        }
        digits[..=last_place].iter().map(|digits| digits.div_ceil(BANKS).max(1)).sum::<usize>()
    };
    (0..plan.units()).map(of_unit).sum()
}

fn within(
    needed: usize,
    limit: usize,
    error: fn(usize, usize) -> CapacityError,
) -> Result<(), CapacityError> {
    if needed <= limit { Ok(()) } else { Err(error(needed, limit)) }
}
