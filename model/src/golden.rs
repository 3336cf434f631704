//! The golden model: the definition of a run, one probe at a time.
//!
//! It is written from the arithmetic and shares nothing with the circuits, so their agreement means something.

use crate::lfsr::Lfsr;
use crate::plan::{Plan, UnitKind};
use crate::recipe::Recipe;
use crate::sigmoid::{Beta, Sigmoid};

/// One run in progress.
#[derive(Clone, Debug)]
pub struct Golden<'a> {
    plan: &'a Plan,
    sigmoid: Sigmoid,
    sources: Vec<Lfsr>,
    levels: Vec<u32>,
    clamped: Vec<bool>,
}

impl<'a> Golden<'a> {
    /// A run as it stands before the first sweep of its schedule.
    pub fn start(plan: &'a Plan, recipe: &Recipe, run: u32) -> Self {
        let mut golden = Self {
            plan,
            sigmoid: plan.sigmoid(),
            sources: (0..plan.slots()).map(|slot| Lfsr::seeded(plan.taps, recipe.seed, run, slot)).collect(),
            levels: recipe.initial_levels(plan.units()),
            clamped: recipe.clamped(plan.units()),
        };
        if let Some(scramble) = recipe.scramble() {
            golden.sweep(scramble.beta);
        }
        golden
    }

    /// The levels at the end of a whole run.
    pub fn finish(plan: &'a Plan, recipe: &Recipe, run: u32) -> Vec<u32> {
        let mut golden = Self::start(plan, recipe, run);
        recipe.betas().for_each(|beta| golden.sweep(beta));
        golden.levels
    }

    pub fn levels(&self) -> &[u32] {
        &self.levels
    }

    pub fn sweep(&mut self, beta: Beta) {
        for unit in self.plan.probe_order() {
            self.probe(unit, beta);
        }
    }

    /// Gives one unit its new level.
    pub fn probe(&mut self, unit: usize, beta: Beta) {
        let top = self.plan.top_level();
        let gap = self.gap(unit);
        let threshold = self.sigmoid.threshold(gap.unsigned_abs(), beta);
        let half = 1 << (self.plan.options.prob_bits - 1);
        let source = &mut self.sources[self.plan.slot_of[unit] as usize];
        // How much of the unit goes against the sign of its gap.
        let against = match self.plan.options.unit {
            // Its only use for chance is the random start.
            UnitKind::Hopfield => u32::from(source.draw() < half && beta == Beta::ZERO),
            UnitKind::Ensemble(size) => (0..size).map(|_| u32::from(source.draw() < threshold)).sum(),
            // Without a dither in the last bit, a hot start would hold every unit at one half for ever.
            UnitKind::HopfieldTank => threshold ^ u32::from(source.draw() < half),
        };
        if !self.clamped[unit] {
            self.levels[unit] = if gap >= 0 { top - against } else { against };
        }
    }

    /// How much lower the energy is with the unit on than off.
    fn gap(&self, unit: usize) -> i64 {
        let top = i64::from(self.plan.top_level());
        let pull =
            |(other, weight): (usize, i16)| i64::from(weight) * (2 * i64::from(self.levels[other]) - top);
        top * self.plan.network.field(unit) + self.plan.network.links(unit).map(pull).sum::<i64>()
    }
}
