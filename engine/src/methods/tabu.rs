//! Tabu search: always make the best flip, even uphill, and forbid undoing it for a while.
//!
//! It crosses the penalty barriers that freeze an anneal. A sweep is as many flips as there are units, and the
//! levels of a run are the best that it saw. Temperatures mean nothing to it.

use super::costs::Costs;
use super::definition::{Definition, Request, Strategy};
use crate::software::Instructions;
use crate::{Replicas, Result};
use fearless_simd::dispatch;
use lehr_model::lfsr::Lfsr;
use lehr_model::plan::{Encoding, Noise, Plan};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::Step;
use lehr_model::shared::TAPS;
use std::ops::Range;

/// Added to the cost of a flip that is forbidden. No gap comes near it.
const FORBIDDEN: i64 = 1 << 60;
/// After so many sweeps with no new best since the last restart, the search restarts near its best state.
const PATIENCE_SWEEPS: u64 = 8;
/// The longest tenure that a restart draws, beside a share of the units.
const LONGEST_TENURE: usize = 32;
/// Progress is reported after about this many costs have been scanned.
const SCANS_PER_REPORT: usize = 1 << 22;
/// A flip looks at every unit, so on larger problems annealing is far ahead, and a search leaves this method out.
const MOST_SEARCHED_UNITS: usize = 4096;

pub(super) const DEFINITION: Definition = Definition {
    name: "tabu",
    help: "Make tabu searches in place of anneals, in which a sweep is one flip for each unit",
    has_temperature: false,
    in_hardware: false,
    rounds: None,
    lacks,
    replicas: |software, _| Box::new(TabuSearch::new(software.plan(), software.instructions())),
    strategies,
};

fn lacks(plan: &Plan) -> Option<&'static str> {
    let is_plain = plan.top_level() == 1 && plan.encoding() == Encoding::Pairwise;
    (!is_plain).then_some("two-state units and, for clauses or rows, ‹encoding=pairwise›")
}

fn strategies(plan: &Plan, request: Request) -> Vec<Strategy> {
    let is_open =
        plan.units() <= MOST_SEARCHED_UNITS && request.rule.is_none() && request.noise != Some(Noise::Shared);
    let units = plan.units() as f64;
    let nanoseconds = units * (60.0 + 0.6 * units) + 2.0 * plan.network.link_count() as f64;
    let strategy = Strategy { setup_seconds: 0.0, ..Costs::of(plan).strategy(1, nanoseconds) }.minor();
    Vec::from_iter(((request.is_named || is_open) && lacks(plan).is_none()).then_some(strategy))
}

struct TabuSearch<'a> {
    plan: &'a Plan,
    instructions: Instructions,
    random: Lfsr,
    sweeps_left: u64,
    /// The units that are not clamped.
    free: Vec<usize>,
    /// 0 for a unit that is on and -1 for one that is off, so that XOR turns a gap into the cost of a flip.
    signs: Vec<i64>,
    gaps: Vec<i64>,
    /// [`FORBIDDEN`] or 0 for each unit.
    bans: Vec<i64>,
    /// The units that are tabu, each with the flip at which that ends.
    tabu: Vec<(usize, u64)>,
    tenure: usize,
    flips: u64,
    /// The energy above that of the first state, in steps of a gap.
    energy: i64,
    /// The lowest energy so far, and the signs that had it.
    best: (i64, Vec<i64>),
    /// The lowest energy since the last restart, and the flip that reached it.
    recent_best: (i64, u64),
}

impl<'a> TabuSearch<'a> {
    /// For a plan of two-state units and pairs alone.
    fn new(plan: &'a Plan, instructions: Instructions) -> Self {
        Self {
            plan,
            instructions,
            random: Lfsr::seeded(TAPS, 0, 0, 0),
            sweeps_left: 0,
            free: Vec::new(),
            signs: Vec::new(),
            gaps: Vec::new(),
            bans: Vec::new(),
            tabu: Vec::new(),
            tenure: 0,
            flips: 0,
            energy: 0,
            best: (0, Vec::new()),
            recent_best: (0, 0),
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        let word = u64::from(self.random.draw()) << 16 | u64::from(self.random.draw());
        ((word * limit as u64) >> 32) as usize
    }

    #[inline(always)]
    fn cost(&self, unit: usize) -> i64 {
        (self.gaps[unit] ^ self.signs[unit]) - self.signs[unit]
    }

    #[inline(always)]
    fn flip(&mut self, unit: usize) {
        self.energy += self.cost(unit);
        self.signs[unit] = !self.signs[unit];
        let change = 2 * (self.signs[unit] | 1);
        for (neighbour, weight) in self.plan.network.links(unit) {
            self.gaps[neighbour] += change * i64::from(weight);
        }
    }

    /// Goes back to the best state, flips some units at random, and draws another tenure.
    fn restart(&mut self) {
        self.tabu.drain(..).for_each(|(unit, _)| self.bans[unit] = 0);
        for unit in 0..self.signs.len() {
            if self.signs[unit] != self.best.1[unit] {
                self.flip(unit);
            }
        }
        // Both are drawn on a logarithmic scale, since the right size depends on the problem.
        let free = self.free.len();
        for _ in 0..self.any_size(free / 2) {
            let place = self.below(free);
            self.flip(self.free[place]);
        }
        self.tenure = 1 + self.any_size((free / 4).min(LONGEST_TENURE + free / 16));
        self.recent_best = (self.energy, self.flips);
    }

    /// From 0 to `most`, with each octave as likely as the next.
    fn any_size(&mut self, most: usize) -> usize {
        let top = most >> self.below(most.max(1).ilog2() as usize + 1);
        top - self.below(top / 2 + 1)
    }

    /// The cheapest flip that is allowed, or a tabu one that beats the best state. Chance breaks ties.
    #[inline(always)]
    fn choose(&mut self) -> Option<usize> {
        let first = self.below(self.signs.len());
        let costs = self
            .gaps
            .iter()
            .zip(&self.signs)
            .zip(&self.bans)
            .map(|((gap, sign), ban)| (gap ^ sign) - sign + ban);
        let least = costs.clone().fold(i64::MAX, i64::min);
        let aspiring = self.tabu.iter().map(|&(unit, _)| (self.cost(unit), unit)).min();
        if let Some((_, unit)) =
            aspiring.filter(|&(cost, _)| cost < least && self.energy + cost < self.best.0)
        {
            return Some(unit);
        }
        let mut units = (first..self.signs.len()).chain(0..first);
        units.find(|&unit| self.cost(unit) + self.bans[unit] == least).filter(|&unit| self.bans[unit] == 0)
    }

    #[inline(always)]
    fn step(&mut self) {
        self.flips += 1;
        if let Some(unit) = self.choose() {
            self.flip(unit);
            if std::mem::replace(&mut self.bans[unit], FORBIDDEN) == 0 {
                let tenure = self.tenure + self.below(self.tenure);
                self.tabu.push((unit, self.flips + tenure as u64));
            }
        }
        self.tabu.retain(|&(unit, until)| {
            self.bans[unit] = if until > self.flips { FORBIDDEN } else { 0 };
            until > self.flips
        });
        if self.energy < self.best.0 {
            self.best.0 = self.energy;
            self.best.1.copy_from_slice(&self.signs);
        }
        if self.energy < self.recent_best.0 {
            self.recent_best = (self.energy, self.flips);
        } else if !self.free.is_empty()
            && self.flips - self.recent_best.1 > PATIENCE_SWEEPS * self.free.len() as u64
        {
            self.restart();
        }
    }
}

impl Replicas for TabuSearch<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    fn batch_size(&self, _: &Recipe, _: u32) -> u32 {
        1
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let units = self.plan.units();
        let clamped = recipe.clamped(units);
        let mut levels = recipe.initial_levels(units, runs.start);
        self.random = Lfsr::seeded(TAPS, recipe.seed, runs.start, 0);
        self.sweeps_left = recipe.sweeps();
        self.free = (0..units).filter(|&unit| !clamped[unit]).collect();
        if recipe.starts.is_empty() {
            self.free.iter().for_each(|&unit| levels[unit] = self.random.draw() & 1);
        }
        self.bans = clamped.iter().map(|&clamped| i64::from(clamped) * FORBIDDEN).collect();
        self.tabu = Vec::new();
        self.flips = 0;
        self.tenure = 1 + (self.free.len() / 4).min(LONGEST_TENURE) / 4;
        self.set_levels(0, &levels)
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.sweeps_left = steps.iter().map(|step| u64::from(step.sweeps)).sum();
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        let flips_a_sweep = self.free.len().max(1) as u64;
        let made_before = self.flips / flips_a_sweep;
        let end = (made_before + sweeps.min(self.sweeps_left)) * flips_a_sweep;
        let pause = self.flips + (SCANS_PER_REPORT / self.plan.units()).max(1) as u64;
        dispatch!(self.instructions.level(), _ => {
            while self.flips < end.min(pause) {
                self.step();
            }
        });
        let made = self.flips / flips_a_sweep - made_before;
        self.sweeps_left -= made;
        Ok(made)
    }

    fn levels(&mut self, _: u32) -> Result<Vec<u32>> {
        Ok(self.best.1.iter().map(|&sign| (sign + 1) as u32).collect())
    }

    fn set_levels(&mut self, _: u32, levels: &[u32]) -> Result<()> {
        let network = &self.plan.network;
        self.signs = levels.iter().map(|&level| i64::from(level) - 1).collect();
        let pull = |(other, weight): (usize, _)| i64::from(weight) * (self.signs[other] | 1);
        self.gaps = (0..levels.len())
            .map(|unit| network.field(unit) + network.links(unit).map(pull).sum::<i64>())
            .collect();
        self.energy = 0;
        self.best = (0, self.signs.clone());
        self.recent_best = (0, self.flips);
        Ok(())
    }

    fn stride(&self) -> u64 {
        (SCANS_PER_REPORT / self.plan.units().pow(2)).max(1) as u64
    }
}
