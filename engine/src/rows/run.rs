//! One run: in each sweep every unit begins a move, which Metropolis's rule keeps or refuses whole.

use super::best::Best;
use super::multipliers::Multipliers;
use super::start::start;
use super::state::{State, Trial};
use super::steps::Step;
use super::tables::Tables;
use crate::random::Random;
use crate::walks::{Ending, Heat, Thermostat, Walk};
use lehr_model::network::Network;
use lehr_model::recipe::Recipe;
use std::ops::Range;

/// The most steps that follow a move's first.
const MENDS: usize = 5;
/// Each of them is the cheapest of up to this many.
const CANDIDATES: usize = 8;
/// The moves of a sweep may read each entry of the rows about this often.
const READS_PER_ENTRY: usize = 24;
/// A run that ends with no feasible state gets so many more sweeps, each at prices that are this much higher.
const FORCING_SWEEPS: usize = 8;
const FORCING_FACTOR: f64 = 8.0;
const MOVES_BETWEEN_PAUSES: usize = 4096;
/// The nominal time to weigh one step, to read one entry of a row, and to follow one link.
const STEP_NANOSECONDS: usize = 28;
const ENTRY_NANOSECONDS: usize = 4;
const LINK_NANOSECONDS: usize = 2;

pub struct Run<'a> {
    state: State<'a>,
    best: Best,
    random: Random,
    thermostat: Thermostat,
    multipliers: Multipliers,
    order: Vec<u32>,
    shuffled: bool,
    /// Mending stops while the state's work is past this, which bounds the cost of a sweep.
    allowance: usize,
    /// Where in `order` the sweep goes on.
    place: usize,
    forced_sweeps: usize,
    /// Whether this sweep melts the state, to leave a trap: it takes half of all first steps, whatever they cost.
    melts: bool,
    nanoseconds: usize,
}

impl<'a> Run<'a> {
    pub fn new(
        network: &'a Network,
        tables: &'a Tables,
        given: Option<&[u32]>,
        mut random: Random,
        recipe: &Recipe,
    ) -> Self {
        let mut state = State::new(network, tables, start(tables, given, &mut random));
        let order = Vec::from_iter(0..network.units() as u32);
        // Steering soon mends a poor guess, but by then a hot one would have melted a warm start.
        let guess = state.typical_gap() * if given.is_some() { 0.03 } else { 0.3 };
        let thermostat = Thermostat::new(guess, recipe.sweeps() as f64 * order.len() as f64);
        let multipliers = Multipliers::new(&mut state, recipe.sweeps());
        let best = Best::new(&state);
        let shuffled = recipe.shuffled;
        Self {
            state,
            best,
            random,
            thermostat,
            multipliers,
            order,
            shuffled,
            allowance: 0,
            place: 0,
            forced_sweeps: 0,
            melts: false,
            nanoseconds: 0,
        }
    }

    fn make_moves(&mut self, places: Range<usize>) {
        let tables = self.state.tables;
        let plain = tables.rows.is_empty() && tables.products.is_empty() && !tables.rivals_linked;
        let work_per_move = READS_PER_ENTRY * (tables.entries.len() / self.order.len() + 4);
        self.nanoseconds += (STEP_NANOSECONDS + tables.weights.nanoseconds_a_move) * places.len();
        for place in places {
            let Some(step) = self.state.first_step(self.order[place], &mut self.random) else { continue };
            if self.melts {
                if self.random.below(2) == 0 {
                    self.state.take(step);
                    self.best.commit(&mut self.state);
                }
                continue;
            }
            let limit = self.thermostat.temperature * self.random.exponential();
            if plain && self.state.plain_cost(step).is_some_and(|cost| cost as f64 > limit) {
                self.thermostat.note_uphill(false);
            } else {
                self.allowance += work_per_move;
                self.try_move(step, limit);
            }
        }
    }

    /// Takes a step, and then mends rows until the move costs no more than `limit`.
    fn try_move(&mut self, first: Step, limit: f64) {
        self.state.take(first);
        self.nanoseconds += 2 * STEP_NANOSECONDS;
        let mut mends_left = MENDS;
        let kept = loop {
            let Trial { broken, .. } = self.state.trial;
            let cost = self.state.trial.cost();
            if self.best.is_beaten_by_trial(&self.state) {
                break true;
            } else if cost <= limit {
                // If every level move were kept, a sweep would undo the last one's.
                break cost != 0.0 || self.random.below(4) > 0;
            } else if mends_left == 0 || self.state.work > self.allowance || !self.mend() {
                break false;
            }
            mends_left -= 1;
            let left = self.state.trial.broken;
            // Give up where, at the pace of this step, too many rows would stay broken.
            if left > 2 && left > (broken - left) * mends_left as i64 {
                mends_left = 0;
            }
        };
        if self.state.trial.cost() > 0.0 {
            self.thermostat.note_uphill(kept);
        }
        if kept { self.best.commit(&mut self.state) } else { self.state.undo(Trial::default()) }
    }

    /// Takes the cheapest of a few steps that lessen the violation of a row that the move broke.
    fn mend(&mut self) -> bool {
        let state = &mut self.state;
        let random = &mut self.random;
        let count = state.unmended().count();
        let Some(row) = state.unmended().nth(random.below(count)) else { return false };
        let violation = state.rows[row].violation(0.0);
        let lowering = state.rows[row].sum > state.rows[row].most;
        let wanted = if lowering { -violation } else { violation };
        let size = state.pools.of(row, lowering).len();
        self.nanoseconds += STEP_NANOSECONDS * (1 + size.min(CANDIDATES));
        let mut cheapest = None;
        let offset = random.below(size);
        for index in 0..size.min(CANDIDATES) {
            let place = if size <= CANDIDATES { (offset + index) % size } else { random.below(size) };
            let entry = &state.tables.entries[state.pools.of(row, lowering)[place] as usize];
            let Some(step) = state.mending_step(entry, wanted, random) else { continue };
            let cost = if size == 1 { 0.0 } else { state.cost_of(step) };
            if cheapest.is_none_or(|(least, _)| cost < least) {
                cheapest = Some((cost, step));
            }
        }
        cheapest.map(|(_, step)| state.take(step)).is_some()
    }
}

impl Walk for Run<'_> {
    fn thermostat(&self) -> Option<&Thermostat> {
        Some(&self.thermostat)
    }

    fn set_heat(&mut self, heat: Heat) {
        self.thermostat.set(heat);
    }

    fn go_on(&mut self, is_last_sweep: bool) -> bool {
        if self.place == 0 {
            self.state.work = 0;
            self.allowance = 0;
            // A price on room would only distract from finding a first feasible state, and from filling the last.
            self.state.price_room(self.best.broken == 0 && self.thermostat.temperature > 0.0);
            if self.shuffled {
                self.random.shuffle(&mut self.order);
            }
        }
        let end = self.order.len().min(self.place + MOVES_BETWEEN_PAUSES);
        self.make_moves(self.place..end);
        self.place = end % self.order.len();
        if self.place > 0 {
            return false;
        }
        self.nanoseconds += ENTRY_NANOSECONDS * (self.state.work + self.state.rows.len());
        self.multipliers.adapt(&mut self.state);
        self.melts = self.multipliers.is_trapped(&self.state) && self.thermostat.temperature > 0.0;
        // A short run may end before its prices are high enough.
        let is_forced = is_last_sweep && self.best.broken > 0 && self.forced_sweeps < FORCING_SWEEPS;
        if is_forced {
            self.forced_sweeps += 1;
            self.multipliers.scale(&mut self.state, FORCING_FACTOR, FORCING_FACTOR / 2.0);
        }
        !is_forced
    }

    /// Without an objective, nothing beats the first feasible state.
    fn ending(&self) -> Option<Ending> {
        (!self.state.tables.has_objective && self.best.broken == 0).then_some(Ending::Optimal)
    }

    fn levels(&self) -> Vec<u32> {
        self.best.on.iter().map(|&on| on.into()).collect()
    }

    /// The prices stay as they are.
    fn restart(&mut self, levels: &[u32]) {
        let State { network, tables, .. } = self.state;
        let mut state = State::new(network, tables, start(tables, Some(levels), &mut self.random.clone()));
        state.rows.iter_mut().zip(&self.state.rows).for_each(|(row, old)| row.multiplier = old.multiplier);
        self.best = Best::new(&state);
        self.state = state;
    }

    fn nominal_seconds(&self) -> f64 {
        (self.nanoseconds + LINK_NANOSECONDS * self.state.links_followed) as f64 * 1e-9
    }
}
