//! Each gap as a count of planes, worked out once for all runs.
//!
//! A weight is a few signed binary digits. A digit adds twice its place value to a gap if the neighbour pulls
//! the unit on, above the least that the gap can be. Half the gap is therefore a constant plus, in the column of
//! each digit, a neighbour's level or its inverse. The constant is raised by half the range of the sum, so that
//! the top bit of the sum is set unless the gap is negative.

use crate::simd::PAIR;
use lehr_model::bits_for;
use lehr_model::plan::Plan;
use std::collections::HashMap;

/// The first two constants.
const ZERO: u32 = 0;
const ONE: u32 = 1;

/// How a sum is made, and in how many bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One column on top of a constant, in a counter that is as wide as the sum.
    Whole3,
    Whole4,
    Whole5,
    Whole6,
    Whole8,
    /// A column for each bit of the sum, lowest first, in a counter that is halved between them.
    Serial4,
    Serial8,
    Serial12,
    Serial24,
}

const WHOLE: [(u8, Shape); 5] =
    [(3, Shape::Whole3), (4, Shape::Whole4), (5, Shape::Whole5), (6, Shape::Whole6), (8, Shape::Whole8)];
const SERIAL: [(u8, Shape); 4] =
    [(4, Shape::Serial4), (8, Shape::Serial8), (12, Shape::Serial12), (24, Shape::Serial24)];

#[derive(Debug)]
pub struct Probe {
    pub unit: u32,
    /// The first of the planes that a whole sum starts from.
    pub constant: u32,
    pub shape: Shape,
    /// The width of the sum.
    pub bits: u8,
    /// The bit that halving drops from the gap, which no neighbour can change.
    pub odd: bool,
}

#[derive(Debug)]
pub struct Program {
    /// In the order of a sweep.
    pub probes: Vec<Probe>,
    /// For each column of each probe: the number of its terms, and the plane of each.
    pub terms: Vec<u32>,
    /// Where each unit is in the order of a sweep. That plane has the runs in which it is off.
    pub places: Vec<u32>,
    /// Whether a plane of the runs in which it is on follows, for each unit. A cut of positive weights needs
    /// none, which halves what the cache has to hold.
    pub has_on_planes: bool,
    /// The planes that follow those of the units. The first two are zero and one.
    pub constants: Vec<bool>,
}

impl Program {
    pub fn new(plan: &Plan) -> Self {
        let mut places = vec![0; plan.units()];
        plan.probe_order().zip(0..).for_each(|(unit, place)| places[unit] = place);
        let pulls_on = |unit| plan.network.links(unit).any(|(_, weight)| digits(weight.into()).any(|d| d.1));
        let has_on_planes = (0..plan.units()).any(pulls_on);
        let probes = Vec::new();
        let terms = Vec::new();
        let constants = vec![false, true];
        let mut program = Self { probes, terms, places, has_on_planes, constants };
        let mut columns = vec![Vec::new(); 64];
        let mut known = HashMap::new();
        plan.probe_order().for_each(|unit| program.add(plan, unit, &mut columns, &mut known));
        program
    }

    /// The planes of the units.
    pub fn unit_planes(&self) -> usize {
        self.places.len() << u8::from(self.has_on_planes)
    }

    /// `columns` is empty room to work in, and `known` has the first plane of each constant so far.
    fn add(&mut self, plan: &Plan, unit: usize, columns: &mut [Vec<u32>], known: &mut HashMap<u8, u32>) {
        let network = &plan.network;
        let units = plan.units() as u32;
        let first_constant = self.unit_planes() as u32;
        let mut least = network.field(unit);
        for (neighbour, weight) in network.links(unit) {
            for (column, positive) in digits(weight.into()) {
                columns[column].push(self.places[neighbour] + if positive { units } else { 0 });
                least -= 1 << column;
            }
        }
        // One value to spare, at which the reach is capped.
        let largest = (network.swing(unit) + network.field(unit).abs()) as u64 / 2 + 1;
        let needed = bits_for(largest) as u8 + 1;
        let one_column = columns[1..].iter().all(Vec::is_empty);
        let whole = WHOLE.into_iter().find(|&(bits, _)| one_column && needed <= bits);
        let bits = whole.map_or(needed, |(bits, _)| bits);
        let start = ((least >> 1) as u64).wrapping_add(1 << (bits - 1));
        let (shape, constant, used) = if let Some((_, shape)) = whole {
            let constant = *known.entry(start as u8).or_insert_with(|| {
                self.constants.extend((0..u8::BITS).map(|bit| start >> bit & 1 == 1));
                first_constant + self.constants.len() as u32 - u8::BITS
            });
            (shape, constant, 1)
        } else {
            let ones = columns.iter_mut().enumerate().filter(|(bit, _)| start >> bit & 1 == 1);
            ones.take_while(|(bit, _)| *bit < bits.into())
                .for_each(|(_, terms)| terms.push(first_constant + ONE));
            (serial_shape(columns), 0, bits.into())
        };
        for terms in &mut columns[..used] {
            terms.resize(terms.len().next_multiple_of(PAIR), first_constant + ZERO);
            self.terms.push(terms.len() as u32);
            self.terms.extend_from_slice(terms);
        }
        // The sum wraps round, so a digit above its width adds nothing.
        columns.iter_mut().for_each(Vec::clear);
        self.probes.push(Probe { unit: unit as u32, constant, shape, bits, odd: least & 1 == 1 });
    }
}

/// The narrowest counter that holds each column and what the lower ones carry into it.
fn serial_shape(columns: &[Vec<u32>]) -> Shape {
    let mut count = 0;
    let counts = columns.iter().map(|terms| {
        count = count / 2 + terms.len();
        count
    });
    let needed = bits_for(counts.max().unwrap_or(0) as u64);
    SERIAL.into_iter().find(|&(bits, _)| needed <= bits.into()).expect("a net has under 2^23 units").1
}

/// The non-adjacent form, which has the fewest digits: the column of each, and whether it is positive.
fn digits(weight: i64) -> impl Iterator<Item = (usize, bool)> {
    let mut rest = weight;
    std::iter::from_fn(move || {
        let column = (rest != 0).then(|| rest.trailing_zeros())?;
        let positive = rest >> column & 2 == 0;
        rest -= if positive { 1 << column } else { -1 << column };
        Some((column as usize, positive))
    })
}
