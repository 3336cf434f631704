//! Chooses the bank of each unit.
//!
//! A cycle reads one state from each bank, so a list of reads takes as many cycles as its fullest bank has.
//! A short anneal spreads every list evenly. It decides the speed of a run, and none of its bits.

use super::BANKS;

/// The anneal looks at about so many reads, which takes some hundredths of a second.
const EFFORT: usize = 8_000_000;
/// Small problems settle long before they have spent that.
const MOST_SWEEPS_A_UNIT: usize = 4;
/// The cost of one more cycle.
const CYCLE: u64 = 1 << 10;
/// The cost of each other read of the list in the same bank, which leads across the plateaus of the cycles.
const CROWDING: u64 = CYCLE * 40 / 100;
/// The first and the last temperature, for a unit that is read once.
const HOT: u64 = CYCLE * 65 / 100;
const COLD: u64 = CYCLE * 27 / 100;
/// While they cool, banks may hold so many units too many. Otherwise none could move in a full core.
const SLACK: usize = 8;

struct Anneal {
    /// The lists in which each unit is read.
    lists_of: Vec<Vec<u32>>,
    /// The reads that each list has in each bank.
    loads: Vec<[u16; BANKS]>,
    bank_of: Vec<usize>,
    sizes: [usize; BANKS],
}

/// The bank of each unit, with up to `room` units in a bank. No list reads a unit twice.
pub(super) fn assign(units: usize, lists: &[Vec<u32>], room: usize) -> Vec<usize> {
    let mut anneal = Anneal::new(units, lists);
    let reads: usize = lists.iter().map(Vec::len).sum();
    let fewest_cycles = lists.iter().map(|list| list.len().div_ceil(BANKS)).sum();
    let sweeps = (EFFORT / (reads + 4 * units + 1)).min(MOST_SWEEPS_A_UNIT * units) as u64;
    let mut draws = 0;
    for sweep in 0..sweeps {
        if sweep.is_multiple_of(16) && anneal.cycles() == fewest_cycles {
            break;
        }
        let temperature = (HOT * (sweeps - sweep) + COLD * sweep) / sweeps;
        for unit in 0..units {
            draws += 1;
            let spread = (anneal.lists_of[unit].len() as u64 * 256).isqrt().isqrt();
            anneal.probe(unit, room + SLACK, noise(draws).map(|size| size * temperature * spread / 1024));
        }
    }
    while let Some(unit) = anneal.cheapest_to_evict(room) {
        anneal.probe(unit, room, [0; BANKS]);
    }
    (0..units).for_each(|unit| anneal.probe(unit, room, [0; BANKS]));
    anneal.bank_of
}

/// Four nearly exponential numbers with a mean near 256. They are integers, so all machines agree on a program.
fn noise(draw: u64) -> [u64; BANKS] {
    let stir = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let bits = stir(stir(stir(draw)));
    std::array::from_fn(|bank| {
        let word = (bits >> (16 * bank)) as u16;
        (u64::from(word.leading_zeros()) << 8 | u64::from(word as u8)) * 2 / 3
    })
}

impl Anneal {
    fn new(units: usize, lists: &[Vec<u32>]) -> Self {
        let mut lists_of = vec![Vec::new(); units];
        for (list, reads) in (0..).zip(lists) {
            reads.iter().for_each(|&unit| lists_of[unit as usize].push(list));
        }
        let loads = vec![[0; BANKS]; lists.len()];
        let mut anneal = Self { lists_of, loads, bank_of: vec![0; units], sizes: [0; BANKS] };
        (0..units).for_each(|unit| anneal.place(unit, unit % BANKS, 1));
        anneal
    }

    fn cycles(&self) -> usize {
        self.loads.iter().map(|load| usize::from(load.iter().copied().fold(0, u16::max))).sum()
    }

    /// Puts a unit into a bank, or with a change of -1 takes it out.
    fn place(&mut self, unit: usize, bank: usize, change: i16) {
        self.bank_of[unit] = bank;
        self.sizes[bank] = self.sizes[bank].wrapping_add_signed(change.into());
        for &list in &self.lists_of[unit] {
            let load = &mut self.loads[list as usize][bank];
            *load = load.wrapping_add_signed(change);
        }
    }

    /// What a unit would cost in each bank.
    fn costs(&self, unit: usize) -> [u64; BANKS] {
        let own: [u16; BANKS] = std::array::from_fn(|bank| (bank == self.bank_of[unit]).into());
        let mut cycles = [0u32; BANKS];
        let mut crowding = [0u32; BANKS];
        for &list in &self.lists_of[unit] {
            let load = self.loads[list as usize];
            let others: [u16; BANKS] = std::array::from_fn(|bank| load[bank] - own[bank]);
            let fullest = others.into_iter().fold(0, u16::max);
            for bank in 0..BANKS {
                cycles[bank] += u32::from(others[bank] == fullest);
                crowding[bank] += u32::from(others[bank]);
            }
        }
        std::array::from_fn(|bank| CYCLE * u64::from(cycles[bank]) + CROWDING * u64::from(crowding[bank]))
    }

    /// Moves a unit to the bank with room whose cost, less its noise, is lowest.
    fn probe(&mut self, unit: usize, room: usize, noise: [u64; BANKS]) {
        let costs = self.costs(unit);
        let from = self.bank_of[unit];
        let open = (0..BANKS).filter(|&bank| self.sizes[bank] - usize::from(bank == from) < room);
        let to = open.min_by_key(|&bank| costs[bank] as i64 - noise[bank] as i64).unwrap_or(from);
        if to != from {
            self.place(unit, from, -1);
            self.place(unit, to, 1);
        }
    }

    /// Of the units in banks that are too full, the one that loses least by leaving.
    fn cheapest_to_evict(&self, room: usize) -> Option<usize> {
        let crowded = (0..self.bank_of.len()).filter(|&unit| self.sizes[self.bank_of[unit]] > room);
        crowded.min_by_key(|&unit| {
            let costs = self.costs(unit);
            let elsewhere = (0..BANKS).filter(|&bank| self.sizes[bank] < room).map(|bank| costs[bank]).min();
            elsewhere.expect("the units fit the banks") as i64 - costs[self.bank_of[unit]] as i64
        })
    }
}
