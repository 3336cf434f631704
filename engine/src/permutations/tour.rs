//! A run on a tour. A move shuffles three short stretches and then descends, and Metropolis's rule keeps or refuses it
//! whole.

use super::descent::Descent;
use super::neighbours::Neighbours;
use super::start::completed;
use crate::random::Random;
use crate::walks::{Heat, Thermostat, Walk};
use lehr_model::recipe::Recipe;

/// A move cuts the tour into four stretches, and with fewer cities it has little to choose from.
pub const FEWEST_CITIES: usize = 8;
const LONGEST_STRETCH: usize = 30;
/// A sweep has one move for so many cities, since each move looks at about that many.
const CITIES_PER_MOVE: usize = 32;
/// The nominal time to weigh a change of legs, to move a city in the array, and of a usual move.
const WEIGHING_NANOSECONDS: usize = 14;
const MOVING_NANOSECONDS: usize = 1;
const MOVE_NANOSECONDS: usize = 8000;

pub fn sweep_nanoseconds(cities: usize) -> f64 {
    (cities.div_ceil(CITIES_PER_MOVE) * (MOVE_NANOSECONDS + 2 * cities)) as f64
}

pub struct TourRun<'a> {
    descent: Descent<'a>,
    /// How much longer the tour is than the best so far, and that one unless it is the present one.
    excess: f64,
    best: Option<Vec<u32>>,
    /// The position and the city of the clamp, if there is one.
    clamp: Option<(usize, u32)>,
    /// The length of one step of a gap.
    step: f64,
    thermostat: Thermostat,
    random: Random,
}

impl<'a> TourRun<'a> {
    pub fn new(
        neighbours: &'a Neighbours,
        given: Option<Vec<u32>>,
        mut random: Random,
        recipe: &Recipe,
        step: f64,
    ) -> Self {
        let order = given.unwrap_or_else(|| neighbours.greedy_tour(random.below(neighbours.cities)));
        let moves = recipe.sweeps() as f64 * neighbours.cities.div_ceil(CITIES_PER_MOVE) as f64;
        Self {
            descent: descended(neighbours, order),
            excess: 0.0,
            best: None,
            clamp: recipe.clamps.first().copied(),
            step,
            thermostat: Thermostat::new(0.05, moves),
            random,
        }
    }

    /// Puts three stretches that follow each other in the opposite order, each in its own direction. No move of the
    /// descent takes that back. Returns what the length gains.
    fn kick(&mut self) -> f64 {
        let Descent { neighbours, cycle, .. } = &mut self.descent;
        let longest = LONGEST_STRETCH.min((neighbours.cities - 1) / 3);
        let mut firsts = [self.random.below(neighbours.cities); 4];
        for index in 1..4 {
            firsts[index] = cycle.ahead(firsts[index - 1], 1 + self.random.below(longest));
        }
        let before = firsts.map(|city| cycle.next(city, false));
        let leg = |from: usize, to: usize| neighbours.distance(before[from], firsts[to]);
        let change = (0..4).map(|cut| leg(cut, (cut + 2) % 4) - leg(cut, cut)).sum();
        cycle.exchange([firsts[0], firsts[1], firsts[3]]);
        cycle.exchange([firsts[1], firsts[2], firsts[0]]);
        self.descent.wake(&firsts);
        self.descent.wake(&before);
        change
    }

    fn try_move(&mut self) {
        let change = self.kick() - self.descent.descend();
        // A descent often finds the tour that the kick left, and its sum of gains then differs by rounding alone.
        let change = if change.abs() < 1e-9 * self.step { 0.0 } else { change };
        if !self.thermostat.keeps(change / self.step, &mut self.random) {
            return self.descent.cycle.undo();
        }
        self.excess = (self.excess + change).max(0.0);
        if self.excess == 0.0 {
            self.best = None;
        } else if self.best.is_none() {
            self.best = Some(self.descent.cycle.committed());
        }
        self.descent.cycle.commit();
    }
}

fn descended<'a>(neighbours: &'a Neighbours, order: Vec<u32>) -> Descent<'a> {
    let mut descent = Descent::new(neighbours, order);
    descent.descend();
    descent.cycle.commit();
    descent
}

impl Walk for TourRun<'_> {
    fn thermostat(&self) -> Option<&Thermostat> {
        Some(&self.thermostat)
    }

    fn set_heat(&mut self, heat: Heat) {
        self.thermostat.set(heat);
    }

    fn go_on(&mut self, _: bool) -> bool {
        (0..self.descent.neighbours.cities.div_ceil(CITIES_PER_MOVE)).for_each(|_| self.try_move());
        true
    }

    /// The tour begins at the first city, unless a clamp says otherwise.
    fn levels(&self) -> Vec<u32> {
        let mut order = self.best.as_ref().unwrap_or(&self.descent.cycle.order).clone();
        let (position, city) = self.clamp.unwrap_or((0, 0));
        let found = order.iter().position(|&visited| visited == city).unwrap_or(0);
        order.rotate_left(found);
        order.rotate_right(position);
        order
    }

    fn restart(&mut self, levels: &[u32]) {
        self.descent = descended(self.descent.neighbours, completed(levels, &[], &mut self.random.clone()));
        self.excess = 0.0;
        self.best = None;
    }

    fn nominal_seconds(&self) -> f64 {
        let Descent { weighed, cycle, .. } = &self.descent;
        (WEIGHING_NANOSECONDS * weighed + MOVING_NANOSECONDS * cycle.moved) as f64 * 1e-9
    }
}
