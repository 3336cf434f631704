//! A run whose move swaps the levels of two units.

use super::start::completed;
use crate::random::Random;
use crate::walks::{Heat, Thermostat, Walk};
use lehr_model::distances::Distances;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;

/// In a sweep, each unit tries to swap with up to this many others.
const MOST_PARTNERS: usize = 256;
/// The nominal time to weigh a swap.
pub const SWAP_NANOSECONDS: usize = 16;

/// What swaps cost.
pub trait Costs: Send {
    /// Before any other call, and whenever the levels change other than by a swap. Returns its nominal nanoseconds.
    fn begin(&mut self, _levels: &[u32]) -> usize {
        0
    }

    /// What the cost would gain if two units swapped their levels.
    fn change(&self, levels: &[u32], pair: [usize; 2]) -> f64;

    /// Just before two units swap their levels. Returns its nominal nanoseconds.
    fn note_swap(&mut self, _levels: &[u32], _pair: [usize; 2]) -> usize {
        0
    }
}

/// The legs of a tour whose levels are the city at each position.
pub struct Legs<'a>(pub &'a Distances);

impl Costs for Legs<'_> {
    fn change(&self, levels: &[u32], [one, other]: [usize; 2]) -> f64 {
        let size = levels.len();
        let swapped = |place| {
            if place == one {
                other
            } else if place == other {
                one
            } else {
                place
            }
        };
        let leg = |from: usize, to: usize| self.0.between(levels[from] as usize, levels[to] as usize);
        let before = [one, other].map(|place| (place + size - 1) % size);
        let starts = before.into_iter().filter(|&place| place != one && place != other).chain([one, other]);
        starts.map(|at| leg(swapped(at), swapped((at + 1) % size)) - leg(at, (at + 1) % size)).sum()
    }
}

pub struct Swaps<C> {
    costs: C,
    levels: Vec<u32>,
    /// The units that are not clamped.
    free: Vec<usize>,
    /// The cost above that of the first state, and the lowest so far with its levels.
    cost: f64,
    best: (f64, Vec<u32>),
    /// The cost of one step of a gap.
    step: f64,
    thermostat: Thermostat,
    random: Random,
    /// Where in `free` the sweep goes on.
    place: usize,
    nanoseconds: usize,
}

impl<C: Costs> Swaps<C> {
    pub fn new(
        mut costs: C,
        plan: &Plan,
        given: Option<&[u32]>,
        mut random: Random,
        recipe: &Recipe,
    ) -> Self {
        let size = plan.units();
        let levels = completed(given.unwrap_or(&vec![u32::MAX; size]), &recipe.clamps, &mut random);
        let clamped = recipe.clamped(size);
        let moves = recipe.sweeps() as f64 * (size * size.min(MOST_PARTNERS)) as f64;
        Self {
            nanoseconds: costs.begin(&levels),
            costs,
            free: (0..size).filter(|&unit| !clamped[unit]).collect(),
            cost: 0.0,
            best: (0.0, levels.clone()),
            levels,
            step: plan.gap_step(),
            thermostat: Thermostat::new(if given.is_some() { 0.03 } else { 0.3 }, moves),
            random,
            place: 0,
        }
    }

    fn try_swap(&mut self, pair: [usize; 2]) {
        let change = self.costs.change(&self.levels, pair);
        if self.thermostat.keeps(change / self.step, &mut self.random) {
            self.nanoseconds += self.costs.note_swap(&self.levels, pair);
            self.levels.swap(pair[0], pair[1]);
            self.cost += change;
            if self.cost < self.best.0 {
                self.best.0 = self.cost;
                self.best.1.copy_from_slice(&self.levels);
            }
        }
    }
}

impl<C: Costs> Walk for Swaps<C> {
    fn thermostat(&self) -> Option<&Thermostat> {
        Some(&self.thermostat)
    }

    fn set_heat(&mut self, heat: Heat) {
        self.thermostat.set(heat);
    }

    fn go_on(&mut self, _: bool) -> bool {
        let count = self.free.len();
        let partners = count.saturating_sub(1).min(MOST_PARTNERS);
        let end = count.min(self.place + 64);
        for place in self.place..end {
            let mut other = self.random.below(count);
            for _ in 0..=partners {
                other = if other + 1 == count { 0 } else { other + 1 };
                if other != place {
                    self.try_swap([self.free[place], self.free[other]]);
                }
            }
            self.nanoseconds += SWAP_NANOSECONDS * partners;
        }
        self.nanoseconds += 4 * SWAP_NANOSECONDS;
        self.place = if end == count { 0 } else { end };
        self.place == 0
    }

    fn levels(&self) -> Vec<u32> {
        self.best.1.clone()
    }

    fn restart(&mut self, levels: &[u32]) {
        self.levels = completed(levels, &[], &mut self.random.clone());
        self.nanoseconds += self.costs.begin(&self.levels);
        self.best = (self.cost, self.levels.clone());
    }

    fn nominal_seconds(&self) -> f64 {
        self.nanoseconds as f64 * 1e-9
    }
}
