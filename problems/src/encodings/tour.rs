//! The travelling salesman: a permutation, or in pairs Hopfield and Tank's net.

use super::formulation::GIVEN_PENALTY;
use super::one_hot::{is_permutation, only, pairs};
use super::{Formulation, Score, Values, globe};
use lehr_model::distances::Distances;
use lehr_model::energy::Energy;
use lehr_model::permutation::Permutation;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::schedule::TempRange;
use std::sync::Arc;

pub const MAX_CITIES: usize = 10_000;
/// In the net every two units are linked, so its terms grow as the fourth power of the cities.
const MAX_CITIES_IN_PAIRS: usize = 100;

// The constants in this file were tuned on `examples/ten-cities.tsp`. docs/ensembles.md has results on other cities.

/// `C`, as a share of the penalty.
const CROWDING: f64 = 1.0 / 32.0;
/// What the last city of a tour gains by joining it, before its legs are paid, as a share of the penalty.
/// With less it may stay out; with more, two cities may share a position.
const JOINING: f64 = 1.22;

/// Visit every city once and come back, by the shortest way.
///
/// In the net, unit `city * cities + position` is on if the city is visited at that position. Each leg costs its
/// distance, each pair of units of one city or one position costs the penalty, and `C/2 (sum s - N)^2`
/// draws the number of units that are on towards `N`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    distances: Arc<Distances>,
    /// Where to draw the cities of a matrix, if its file says.
    drawn_at: Option<Vec<[f64; 2]>>,
    penalty: Option<f64>,
    /// The thermal noise of a unit, from 1 for a Boltzmann unit to 0 for an infinite ensemble.
    noise: f64,
}

impl Tour {
    pub fn new(distances: Distances, penalty: Option<f64>) -> Self {
        Self { distances: distances.into(), drawn_at: None, penalty, noise: 1.0 }
    }

    pub fn drawn_at(self, points: Option<Vec<[f64; 2]>>) -> Self {
        Self { drawn_at: points, ..self }
    }

    /// Where to draw the cities in the plane, if the file says where they lie.
    pub fn map(&self) -> Option<Vec<[f64; 2]>> {
        let Distances::Points(points, metric) = &*self.distances else { return self.drawn_at.clone() };
        let on_globe: Option<Vec<_>> = points.iter().map(|&point| metric.on_globe(point)).collect();
        Some(on_globe.map_or_else(|| points.clone(), |places| globe::map(&places)))
    }

    pub fn distances(&self) -> &Distances {
        &self.distances
    }

    pub fn coordinates(&self) -> Option<&[[f64; 2]]> {
        match &*self.distances {
            Distances::Points(points, _) => Some(points),
            Distances::Matrix(_) => self.drawn_at.as_deref(),
        }
    }

    /// Fits the default penalty and temperatures to the units that will anneal it.
    pub fn adapt(&mut self, unit: UnitKind) {
        self.noise = match unit {
            UnitKind::Ensemble(size) => 1.0 / f64::from(size.max(1)).sqrt(),
            _ => 0.0,
        };
    }

    /// A lower one gives shorter tours and more invalid ones. Without noise, a net that fails once fails
    /// in every run, so it takes a higher one.
    pub fn penalty(&self) -> f64 {
        let ways = pairs(0..self.variables()).flat_map(|(one, other)| [(one, other), (other, one)]);
        let longest = ways.map(|(from, to)| self.distances.between(from, to)).fold(0.0, f64::max);
        // A remote city has two long legs to pay for, and would otherwise stay out.
        let scale = longest.max(self.dearest_visit());
        let times = if self.noise > 0.0 { 1.35 } else { 1.6 };
        self.penalty.unwrap_or(if scale > 0.0 { times * scale } else { 1.0 })
    }

    /// The most that any city costs by its shortest way in and its shortest way out.
    fn dearest_visit(&self) -> f64 {
        let cities = 0..self.distances.cities();
        let visit = |city: usize| {
            let others = || cities.clone().filter(move |&other| other != city);
            let way_in = others().map(|from| self.distances.between(from, city)).reduce(f64::min)?;
            Some(way_in + others().map(|to| self.distances.between(city, to)).reduce(f64::min)?)
        };
        cities.clone().filter_map(visit).fold(0.0, f64::max)
    }
}

impl Formulation for Tour {
    fn variables(&self) -> usize {
        self.distances.cities()
    }

    /// A city is pinned to a position.
    fn values(&self) -> Values {
        Values::OneOf(self.variables())
    }

    fn energy(&self) -> Energy {
        let cities = self.variables();
        let penalty = self.penalty();
        let crowding = CROWDING * penalty;
        let mut energy = Energy::new(cities * cities);
        for unit in 0..(cities * cities) as u32 {
            energy.add_bit(unit.into(), -JOINING * penalty - crowding * (cities - 1) as f64);
        }
        for (one, other) in pairs(0..cities * cities) {
            let (x, i) = (one / cities, one % cities);
            let y = other / cities;
            let j = other % cities;
            let leg =
                |from: usize, to: usize, taken| if taken { self.distances.between(from, to) } else { 0.0 };
            let cost = if x == y || i == j {
                penalty
            } else {
                leg(x, y, (i + 1) % cities == j) + leg(y, x, (j + 1) % cities == i)
            };
            energy.add_bit_pair((one as u32).into(), (other as u32).into(), crowding + cost);
        }
        energy
    }

    fn native_energy(&self) -> Option<Energy> {
        self.penalty.is_none().then(|| Energy::of_permutation(Permutation::Tour(self.distances.clone())))
    }

    fn bar_to_native(&self) -> Option<&'static str> {
        self.penalty.and(Some(GIVEN_PENALTY))
    }

    fn check_pairwise(&self) -> Result<(), String> {
        match self.variables() {
            ..=MAX_CITIES_IN_PAIRS => Ok(()),
            cities => Err(format!("{cities} cities are more than the limit of {MAX_CITIES_IN_PAIRS}")),
        }
    }

    /// The net orders within a narrow band that the penalty sets. Noise lowers its upper end.
    fn temperatures(&self, _: &Plan) -> TempRange {
        let penalty = self.penalty();
        TempRange { hot: (0.34 - 0.13 * self.noise) * penalty, cold: 0.08 * penalty }
    }

    fn score(&self, order: &[i32]) -> Score {
        if !is_permutation(order) {
            return Score::NONE;
        }
        Score::of(Permutation::Tour(self.distances.clone()).cost(|position| order[position] as usize))
    }

    /// The city at each position, or -1 where there is none or more than one.
    fn decode(&self, units: &[bool]) -> Vec<i32> {
        let cities = self.variables();
        let city_at = |position| only(units[position..].iter().copied().step_by(cities));
        (0..cities).map(|position| city_at(position).map_or(-1, |city| city as i32)).collect()
    }

    fn encode(&self, order: &[i32]) -> Vec<bool> {
        (0..order.len() as i32).flat_map(|city| order.iter().map(move |&visited| visited == city)).collect()
    }
}
