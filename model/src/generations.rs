//! The golden model of generations: a memetic search among runs with shared noise.
//!
//! An *island* is [`ISLAND_RUNS`] consecutive runs. After their first anneal, a generation has three steps:
//!
//! 1. **Cross.** A run's partner is the run some places on in its island. The child takes the units on which the two
//!    agree, and coins elsewhere. Where flipping every unit changes no energy, the partner is first flipped if the two
//!    differ at one well-linked unit.
//! 2. **Anneal** the children briefly, from part of the way up the range of temperatures.
//! 3. **Keep.** A child replaces its own parent if its score is at least as high.

use crate::golden::Golden;
use crate::plan::Plan;
use crate::recipe::Recipe;
use crate::schedule::{self, Step, TempRange};
use crate::score::score;
use std::cmp::Reverse;

/// Run `k` is on island `k / ISLAND_RUNS`.
pub const ISLAND_RUNS: u32 = 32;
/// How many places on the partner is, in one generation after another.
pub const DISTANCES: [u32; 4] = [1, 3, 8, 14];
/// Children are annealed from this share of the first anneal's first temperature, for this share of its sweeps.
const TEMPERATURE_SHARE: f64 = 0.38;
pub const SWEEPS_SHARE: f64 = 0.3;

/// How many places on a run's partner is in a generation, counted from 0.
pub fn distance(generation: u32) -> u32 {
    DISTANCES[generation as usize % DISTANCES.len()]
}

/// The unit at which partners are compared, if flipping every unit changes no energy: the first with most links.
pub fn reference_unit(plan: &Plan, recipe: &Recipe) -> Option<usize> {
    let network = &plan.network;
    let is_symmetric = recipe.clamps.is_empty() && (0..plan.units()).all(|unit| network.field(unit) == 0);
    (0..plan.units()).min_by_key(|&unit| Reverse(network.degree(unit))).filter(|_| is_symmetric)
}

/// The schedule of the children, after a first anneal of so many sweeps through this range.
pub fn cooling(plan: &Plan, range: TempRange, sweeps: u32) -> Vec<Step> {
    let range = TempRange { hot: (TEMPERATURE_SHARE * range.hot).max(range.cold), ..range };
    schedule::linear_cooling(plan, range, (SWEEPS_SHARE * f64::from(sweeps)).ceil() as u32)
}

/// Makes one generation, counted from 0, of the runs of an island.
pub fn breed(plan: &Plan, recipe: &Recipe, island: &mut [Golden], generation: u32) {
    let rate = |levels: &[u32]| score(&plan.network, &plan.round(levels));
    let reference = reference_unit(plan, recipe);
    let parents: Vec<_> = island.iter().map(|run| run.levels().to_vec()).collect();
    for (place, (run, parent)) in (0..).zip(island.iter_mut().zip(&parents)) {
        let partner = &parents[((place + distance(generation)) % ISLAND_RUNS) as usize];
        let flip = reference.map_or(0, |unit| parent[unit] ^ partner[unit]);
        run.randomise(|unit| parent[unit] != partner[unit] ^ flip);
        run.anneal(&recipe.round_steps);
        if rate(run.levels()) < rate(parent) {
            run.set_levels(parent);
        }
    }
}
