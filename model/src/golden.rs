//! The golden model: the definition of a run, one probe at a time.
//!
//! It is written from the arithmetic and shares nothing with the circuits, so their agreement means something.

use crate::lfsr::Lfsr;
use crate::plan::{Noise, Plan, UnitKind};
use crate::recipe::Recipe;
use crate::schedule::Step;
use crate::shared::{SharedNoise, Temperature};
use crate::sigmoid::{Beta, Sigmoid};
use crate::term::Term;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// One run in progress.
#[derive(Clone, Debug)]
pub struct Golden<'a> {
    plan: &'a Plan,
    sigmoid: Sigmoid,
    sources: Vec<Lfsr>,
    /// In place of `sources`, if the plan says so.
    shared: Option<SharedNoise>,
    levels: Vec<u32>,
    /// With shared noise, whether each member of each unit is on.
    members: Vec<Vec<bool>>,
    clamped: Vec<bool>,
    order: Vec<usize>,
    shuffler: Option<ChaCha8Rng>,
}

impl<'a> Golden<'a> {
    /// A run as it stands before the first sweep of its schedule.
    pub fn start(plan: &'a Plan, recipe: &Recipe, run: u32) -> Self {
        let mut golden = Self {
            plan,
            sigmoid: plan.sigmoid(),
            sources: (0..plan.slots()).map(|slot| Lfsr::seeded(plan.taps, recipe.seed, run, slot)).collect(),
            shared: (plan.noise() == Noise::Shared).then(|| SharedNoise::seeded(recipe.seed, run)),
            levels: Vec::new(),
            members: Vec::new(),
            clamped: recipe.clamped(plan.units()),
            order: plan.probe_order().collect(),
            shuffler: None,
        };
        golden.set_levels(&recipe.initial_levels(plan.units(), run));
        if let Some(step) = recipe.random_start() {
            golden.sweep(step.beta);
        }
        if recipe.shuffled {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&recipe.seed.to_le_bytes());
            key[8..12].copy_from_slice(&run.to_le_bytes());
            golden.shuffler = Some(ChaCha8Rng::from_seed(key));
        }
        golden
    }

    /// The levels at the end of a whole run.
    pub fn finish(plan: &'a Plan, recipe: &Recipe, run: u32) -> Vec<u32> {
        let mut golden = Self::start(plan, recipe, run);
        golden.anneal(&recipe.steps);
        golden.levels
    }

    pub fn levels(&self) -> &[u32] {
        &self.levels
    }

    /// With shared noise, whether each unit has one of its members on.
    pub fn member(&self, member: usize) -> &[bool] {
        &self.members[member]
    }

    /// The members that are on are the first ones.
    pub fn set_levels(&mut self, levels: &[u32]) {
        let members = if self.shared.is_some() { self.plan.top_level() } else { 0 };
        self.members =
            (0..members).map(|member| levels.iter().map(|&level| member < level).collect()).collect();
        self.levels = levels.into();
    }

    pub fn anneal(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| (0..step.sweeps).for_each(|_| self.sweep(step.beta)));
    }

    /// Draws a coin of shared noise for every unit, and gives it to those that are chosen and not clamped.
    pub(crate) fn randomise(&mut self, is_chosen: impl Fn(usize) -> bool) {
        let noise = self.shared.as_mut().expect("the plan has shared noise");
        for &unit in &self.order {
            let coin = noise.draw_coin();
            if is_chosen(unit) && !self.clamped[unit] {
                self.levels[unit] = coin.into();
                self.members[0][unit] = coin;
            }
        }
    }

    /// Probes every unit once.
    pub fn sweep(&mut self, beta: Beta) {
        if let Some(shuffler) = &mut self.shuffler {
            // rand's own shuffle may change between its releases, and a seed's bits may not.
            for last in (1..self.order.len()).rev() {
                self.order.swap(last, (shuffler.next_u64() % (last as u64 + 1)) as usize);
            }
        }
        if self.shared.is_none() {
            return (0..self.order.len()).for_each(|place| self.probe(self.order[place], beta));
        }
        let temperature = Temperature::of(&self.sigmoid, beta);
        for member in 0..self.members.len() {
            (0..self.order.len()).for_each(|place| self.probe_member(self.order[place], member, temperature));
        }
    }

    /// Gives one member of a unit its new state, with shared noise.
    fn probe_member(&mut self, unit: usize, member: usize, temperature: Temperature) {
        let gap = self.gap(unit);
        let was_on = self.members[member][unit];
        let noise = self.shared.as_mut().expect("the plan has shared noise");
        let is_on = noise.probe(self.plan.options, was_on, gap, temperature);
        if !self.clamped[unit] {
            self.members[member][unit] = is_on;
            self.levels[unit] = self.levels[unit] + u32::from(is_on) - u32::from(was_on);
        }
    }

    /// Gives one unit its new level, with private noise.
    pub fn probe(&mut self, unit: usize, beta: Beta) {
        let level = self.private_level(unit, self.gap(unit), beta);
        if !self.clamped[unit] {
            self.levels[unit] = level;
        }
    }

    fn private_level(&mut self, unit: usize, gap: i64, beta: Beta) -> u32 {
        let of_magnitude = |magnitude| self.sigmoid.threshold(magnitude, beta);
        let threshold = self.sigmoid.against(gap, self.levels[unit] > 0, beta, of_magnitude);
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
        if gap >= 0 { self.plan.top_level() - against } else { against }
    }

    /// How much lower the energy is with the unit on than off.
    fn gap(&self, unit: usize) -> i64 {
        let top = i64::from(self.plan.top_level());
        let pull =
            |(other, weight): (usize, i32)| i64::from(weight) * (2 * i64::from(self.levels[other]) - top);
        let energy = |term: &Term, own: bool| {
            let on = |other: usize| if other == unit { own } else { self.levels[other] == 1 };
            i64::from(term.cost) * i64::from(term.is_active(on))
        };
        let network = &self.plan.network;
        let of_terms: i64 = network.terms_of(unit).map(|term| energy(term, false) - energy(term, true)).sum();
        top * network.field(unit) + network.links(unit).map(pull).sum::<i64>() + of_terms
    }
}
