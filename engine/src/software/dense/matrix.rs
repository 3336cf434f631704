//! The weights of a dense net with its zeros, with the units in the order of a sweep.

use crate::software::boltzmann::UNITS;
use lehr_model::plan::Plan;

/// A net is dense if at least one pair in so many has a link. That also bounds the room that zeros take.
const PAIRS_A_LINK: usize = 20;

/// The units whose gaps are brought up to date together.
pub const BLOCK: usize = 4 * UNITS;

/// The weights from one unit to a block, on whole lines of the cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Line<W>(pub [W; BLOCK]);

pub trait Weight: Copy + Sync + Default + TryFrom<i32> {
    fn plus(self, other: Self) -> Self;
}

macro_rules! impl_weight {
    ($($type:ty),*) => {$(
        impl Weight for $type {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}
impl_weight!(i8, i16, i32);

impl<W: Weight> Line<W> {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for unit in 0..BLOCK {
            self.0[unit] = self.0[unit].plus(other.0[unit]);
        }
    }
}

/// For each block, a line from each unit, in the narrowest type that holds the plan. Gaps are twice as wide.
#[derive(Debug)]
pub enum Weights {
    Narrow(Vec<Line<i8>>),
    Medium(Vec<Line<i16>>),
    Wide(Vec<Line<i32>>),
}

#[derive(Debug)]
pub struct Matrix {
    pub weights: Weights,
    /// The sum of so many weights still fits their type.
    pub most_summed: usize,
    /// Where each unit is in the order of a sweep.
    pub places: Vec<u32>,
    /// For each place, the first place of the next colour.
    pub colour_ends: Vec<u32>,
    /// The gap at each place while every unit is off.
    pub gaps_all_off: Vec<i64>,
    /// The places that draw from each slot, in order.
    pub draws: Vec<Vec<u32>>,
}

pub fn is_dense(plan: &Plan) -> bool {
    2 * plan.network.link_count() * PAIRS_A_LINK >= plan.units().pow(2)
}

impl Matrix {
    pub fn new(plan: &Plan, largest_gap: u64) -> Self {
        let mut places = vec![0; plan.units()];
        let mut draws = vec![Vec::new(); plan.slots()];
        for (unit, place) in plan.probe_order().zip(0..) {
            places[unit] = place;
            draws[plan.slot_of[unit] as usize].push(place);
        }
        let mut colour_ends = Vec::new();
        for colour in &plan.colours {
            let end = colour_ends.len() + colour.len();
            colour_ends.resize(end, end as u32);
        }
        let pull = |unit| plan.network.links(unit).map(|(_, weight)| i64::from(weight)).sum::<i64>();
        let gaps_all_off = plan.probe_order().map(|unit| plan.network.field(unit) - pull(unit)).collect();
        let narrow = || lines(plan, &places).map(Weights::Narrow);
        let medium = || lines(plan, &places).map(Weights::Medium);
        let wide = || Weights::Wide(lines(plan, &places).expect("no weight is wider"));
        let weights = (largest_gap <= i16::MAX as u64).then(narrow).flatten();
        let weights = weights.or_else(|| (largest_gap <= i32::MAX as u64).then(medium)?).unwrap_or_else(wide);
        let range = match weights {
            Weights::Narrow(_) => i8::MAX as u32,
            Weights::Medium(_) => i16::MAX as u32,
            Weights::Wide(_) => i32::MAX as u32,
        };
        let most_summed = (range / plan.network.weight_magnitudes().max().unwrap_or(1)).max(1) as usize;
        Self { weights, most_summed, places, colour_ends, gaps_all_off, draws }
    }
}

/// None if a weight does not fit.
fn lines<W: Weight>(plan: &Plan, places: &[u32]) -> Option<Vec<Line<W>>> {
    let units = plan.units();
    let mut lines = vec![Line([W::default(); BLOCK]); units.div_ceil(BLOCK) * units];
    for (place, unit) in plan.probe_order().enumerate() {
        for (neighbour, weight) in plan.network.links(unit) {
            let other = places[neighbour] as usize;
            lines[other / BLOCK * units + place].0[other % BLOCK] = weight.try_into().ok()?;
        }
    }
    Some(lines)
}
