//! Each gap as a sum of single bits, worked out once for all runs.
//!
//! A link adds `2 |weight|` to a gap if its neighbour pulls the unit on, above the least that the gap can be.
//! Half the gap is therefore a constant plus, in the column of each bit of each weight, a neighbour's level or
//! its inverse.

use crate::simd::PAIR;
use crate::software::context::Context;
use std::collections::BTreeMap;

/// The widths in which sums are made, sign included.
pub const NARROW: u8 = 4;
pub const MEDIUM: u8 = 6;
pub const WIDE: u8 = 8;
pub const WIDEST: u8 = 12;
/// A slot takes up to 2 kB, and every thread has its own.
const MOST_SLOTS: usize = 1 << 17;

#[derive(Debug)]
pub struct Probe {
    pub unit: u32,
    pub slot: u32,
    /// The first of the planes that hold what the sum starts from.
    pub constant: u32,
    pub bits: u8,
    pub columns: u8,
    /// The bit that halving drops from the gap, which no neighbour can change.
    pub odd: bool,
}

#[derive(Debug)]
pub struct Sums {
    /// In the order of a sweep.
    pub probes: Vec<Probe>,
    /// For each column of each probe, from the highest down: the number of its terms, and the plane of each.
    terms: Vec<u32>,
    /// The planes that follow those of the units. The first two are zero and one.
    pub constants: Vec<bool>,
}

impl Sums {
    /// None unless units have two states, and gaps are small.
    pub fn new(context: &Context) -> Option<Self> {
        let plan = context.plan;
        let network = &context.plan.network;
        let suits = plan.top_level() == 1
            && plan.slots() <= MOST_SLOTS
            && bits_for_half(context.largest_gap).is_some();
        suits.then_some(())?;
        let mut sums = Self { probes: Vec::new(), terms: Vec::new(), constants: vec![false, true] };
        let mut known = BTreeMap::new();
        for colour in &plan.colours {
            // Any order within a colour gives the same bits. This one makes branches and memory predictable.
            let mut units: Vec<_> = colour.iter().map(|&unit| unit as usize).collect();
            units.sort_by_cached_key(|&unit| (network.swing(unit), plan.slot_of[unit]));
            units.into_iter().for_each(|unit| sums.add(context, unit, &mut known));
        }
        Some(sums)
    }

    pub fn terms(&self) -> &[u32] {
        &self.terms
    }

    /// `known` has the first plane of each constant so far.
    fn add(&mut self, context: &Context, unit: usize, known: &mut BTreeMap<i64, u32>) {
        let network = &context.plan.network;
        let units = context.plan.units() as u32;
        let field = network.field(unit);
        let swing = network.swing(unit);
        let least = (field - swing) >> 1;
        let zero = 2 * units;
        let one = 2 * units + 1;
        let heaviest = network.links(unit).map(|(_, weight)| weight.unsigned_abs()).max();
        let highest = heaviest.unwrap_or(0).max(1).ilog2();
        for column in (0..=highest).rev() {
            let links = network.links(unit).filter(|(_, weight)| weight.unsigned_abs() >> column & 1 == 1);
            let mut terms: Vec<_> =
                links.map(|(other, weight)| other as u32 + if weight < 0 { units } else { 0 }).collect();
            terms.extend((column < highest && least >> column & 1 == 1).then_some(one));
            terms.resize(terms.len().next_multiple_of(PAIR), zero);
            self.terms.push(terms.len() as u32);
            self.terms.extend(terms);
        }
        let constant = *known.entry(least >> highest).or_insert_with_key(|&value| {
            let first = zero + self.constants.len() as u32;
            self.constants.extend((0..WIDEST).map(|bit| value >> bit & 1 == 1));
            first
        });
        self.probes.push(Probe {
            unit: unit as u32,
            slot: context.plan.slot_of[unit],
            constant,
            bits: bits_for_half((swing + field.abs()) as u64).expect("no gap exceeds the largest"),
            columns: highest as u8 + 1,
            odd: (field - swing) & 1 == 1,
        });
    }
}

/// The narrowest width that holds half of any gap of up to this magnitude, and its negation.
fn bits_for_half(magnitude: u64) -> Option<u8> {
    [NARROW, MEDIUM, WIDE, WIDEST].into_iter().find(|bits| magnitude.div_ceil(2) < 1 << (bits - 1))
}
