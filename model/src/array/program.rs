//! The compiler: from a plan to the instructions of one sweep.

use super::digits::{Digit, Places, signed_digits};
use super::registers::{ENDS_AT, ENDS_PLACE, ENDS_PROBE, PROBE_CLAMPED_AT, PROBE_TOTAL_AT, SLOT_BITS};
use super::{BANKS, Capacity, CapacityError, IDLE_CYCLES, WRITE_BACK_CYCLES, banks};
use crate::plan::Plan;
use crate::{bits_for, low_bits, score};

/// A plan, laid out for one core.
///
/// The rows of the banks hold the planes of the scores, if there is room; then zeros for fields to read, if there
/// are any; and then the units, in probe order.
#[derive(Clone, Debug)]
pub struct Program {
    pub capacity: Capacity,
    /// What to write to `PROGRAM`: two words an instruction.
    pub words: Vec<u32>,
    /// The place of each unit in `STATES`.
    pub addresses: Vec<usize>,
    pub score_planes: Option<ScorePlanes>,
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
        let gap_bits = bits_for(plan.largest_gap());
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
        within(count, capacity.highest_count(), |needed, limit| CapacityError::Count { needed, limit })?;

        let first_row_with = |scores: Option<ScorePlanes>| zero_rows + scores.map_or(0, ScorePlanes::rows);
        let score_planes = Some(ScorePlanes::of(plan, &places))
            .filter(|&scores| (1..=BANKS * room(first_row_with(Some(scores)))).contains(&units));
        let first_row = first_row_with(score_planes);
        let sources = |digits: &Vec<Digit>| digits.iter().filter_map(|digit| digit.source).collect();
        let lists: Vec<_> = places.iter().flat_map(|places| &places.0).map(sources).collect();
        let bank_of = banks::assign(units, &lists, room(first_row));

        let mut addresses = vec![0; units];
        let mut next_row = [first_row; BANKS];
        let mut probes = Vec::new();
        for unit in plan.probe_order() {
            let bank = bank_of[unit];
            let total = places[unit].total(|_| true);
            addresses[unit] = BANKS * next_row[bank] + bank;
            next_row[bank] += 1;
            let low_total = total & low_bits(capacity.sum_bits as u32);
            probes.push((unit, (low_total as u32) << PROBE_TOTAL_AT | bank as u32));
        }
        let mut program = Self { capacity, words: Vec::new(), addresses, score_planes, first_row, probes };
        program.emit(plan, &places);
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
            // There is room for the planes of any score, and for banks that are not equally full.
            rows: clamp((plan.units() * 9 / 8 / BANKS + 18).next_power_of_two(), Capacity::ROWS),
            sum_bits: clamp(bits_for(count as u64) + 1, Capacity::SUM_BITS),
            gap_bits: clamp(bits_for(plan.largest_gap()), Capacity::GAP_BITS),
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

    /// The places at whose ends scoring has to wait.
    pub fn places(&self) -> usize {
        self.words.iter().step_by(2).filter(|&word| word >> ENDS_AT != 0).count()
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
    pub fn settings(&self) -> [u32; 3] {
        let last_plane = self.score_planes.map_or(0, |scores| scores.planes - 1);
        [self.instructions() - 1, self.first_row, last_plane].map(|setting| setting as u32)
    }

    /// It covers the words themselves, since another release may choose other banks for the same plan.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    fn emit(&mut self, plan: &Plan, places: &[Places]) {
        // Any unit may have been the last of the sweep before.
        let mut ready = vec![WRITE_BACK_CYCLES - 1 - IDLE_CYCLES; plan.units()];
        for unit in plan.probe_order() {
            let total = places[unit].total(|_| true);
            let last_place = places[unit].0.len() - 1;
            for (place, digits) in places[unit].0.iter().enumerate() {
                let next_bit = total.unbounded_shr((place + self.capacity.sum_bits) as u32) as u32 & 1;
                let ends = if place == last_place { ENDS_PROBE } else { ENDS_PLACE | next_bit };
                self.emit_place(self.queues(digits, &ready), ends);
            }
            ready[unit] = self.instructions() - 1 + WRITE_BACK_CYCLES;
        }
        let body = std::mem::take(&mut self.words);
        (body.len() / 2..self.capacity.shortest_program()).for_each(|_| self.push([None; BANKS], 0));
        self.words.extend(body);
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
    fn emit_place(&mut self, mut queues: [Vec<Read>; BANKS], ends: u32) {
        loop {
            let now = self.instructions();
            let reads = queues.each_mut().map(|queue| queue.pop_if(|read| read.ready <= now));
            if queues.iter().all(Vec::is_empty) {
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
