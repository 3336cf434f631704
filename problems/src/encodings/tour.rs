//! Hopfield and Tank's net for the travelling salesman.

use super::one_hot::{is_permutation, only, pairs};
use super::{Formulation, Score, Values, globe};
use lehr_model::energy::Energy;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::rows::Rows;
use lehr_model::schedule::TempRange;

/// Every two units are linked, so the terms grow as the fourth power of the cities.
pub const MAX_CITIES: usize = 100;

// The constants in this file were tuned on `examples/ten-cities.tsp`. docs/ensembles.md has results on other cities.

/// `C`, as a share of the penalty.
const CROWDING: f64 = 1.0 / 32.0;
/// What the last city of a tour gains by joining it, before its legs are paid, as a share of the penalty.
/// With less it may stay out; with more, two cities may share a position.
const JOINING: f64 = 1.22;

/// Visit every city once and come back, by the shortest way.
///
/// Unit `city * cities + position` is on if the city is visited at that position. Each leg costs its
/// distance, each pair of units of one city or one position costs the penalty, and `C/2 (sum s - N)^2`
/// draws the number of units that are on towards `N`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    /// The distance from the city of a row to that of a column.
    distances: Vec<Vec<f64>>,
    coordinates: Option<Vec<[f64; 2]>>,
    /// The longitude and latitude of each city in degrees, if they lie on the globe.
    on_globe: Option<Vec<[f64; 2]>>,
    penalty: Option<f64>,
    /// The thermal noise of a unit, from 1 for a Boltzmann unit to 0 for an infinite ensemble.
    noise: f64,
}

impl Tour {
    pub fn new(distances: Vec<Vec<f64>>, coordinates: Option<Vec<[f64; 2]>>, penalty: Option<f64>) -> Self {
        Self { distances, coordinates, on_globe: None, penalty, noise: 1.0 }
    }

    /// Cities in the plane, with distances that are not rounded.
    pub fn euclidean(cities: Vec<[f64; 2]>, penalty: Option<f64>) -> Self {
        let from = |[x, y]: [f64; 2]| cities.iter().map(|to| libm::hypot(to[0] - x, to[1] - y)).collect();
        Self::new(cities.iter().copied().map(from).collect(), Some(cities), penalty)
    }

    /// Cities by longitude and latitude in degrees, with distances in km.
    pub fn geographical(cities: Vec<[f64; 2]>, penalty: Option<f64>) -> Self {
        let from = |&city: &[f64; 2]| cities.iter().map(|&to| globe::distance(city, to)).collect();
        Self::new(cities.iter().map(from).collect(), Some(cities.clone()), penalty).drawn_on_globe(cities)
    }

    /// Gives the longitude and latitude of each city in degrees, for its map.
    pub fn drawn_on_globe(self, cities: Vec<[f64; 2]>) -> Self {
        Self { on_globe: Some(cities), ..self }
    }

    /// Where to draw the cities in the plane, if the file says where they lie.
    pub fn map(&self) -> Option<Vec<[f64; 2]>> {
        self.on_globe.as_deref().map(globe::map).or_else(|| self.coordinates.clone())
    }

    pub fn distances(&self) -> &[Vec<f64>] {
        &self.distances
    }

    pub fn coordinates(&self) -> Option<&[[f64; 2]]> {
        self.coordinates.as_deref()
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
        let longest = self.distances.iter().flatten().copied().fold(0.0, f64::max);
        // A remote city has two long legs to pay for, and would otherwise stay out.
        let scale = longest.max(self.dearest_visit());
        let times = if self.noise > 0.0 { 1.35 } else { 1.6 };
        self.penalty.unwrap_or(if scale > 0.0 { times * scale } else { 1.0 })
    }

    /// The most that any city costs by its shortest way in and its shortest way out.
    fn dearest_visit(&self) -> f64 {
        let cities = 0..self.distances.len();
        let visit = |city: usize| {
            let others = || cities.clone().filter(move |&other| other != city);
            let way_in = others().map(|from| self.distances[from][city]).reduce(f64::min)?;
            Some(way_in + others().map(|to| self.distances[city][to]).reduce(f64::min)?)
        };
        cities.clone().filter_map(visit).fold(0.0, f64::max)
    }
}

impl Formulation for Tour {
    fn variables(&self) -> usize {
        self.distances.len()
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
            let leg = |from: usize, to: usize, taken| if taken { self.distances[from][to] } else { 0.0 };
            let cost = if x == y || i == j {
                penalty
            } else {
                leg(x, y, (i + 1) % cities == j) + leg(y, x, (j + 1) % cities == i)
            };
            energy.add_bit_pair((one as u32).into(), (other as u32).into(), crowding + cost);
        }
        energy
    }

    /// The legs alone, over permutations. A penalty that is given asks for the pairwise form.
    fn native_energy(&self) -> Option<Energy> {
        let cities = self.penalty.is_none().then(|| self.variables())?;
        let unit = |city: usize, position: usize| ((city * cities + position % cities) as u32).into();
        let mut energy = Energy::new(cities * cities);
        for (from, to) in pairs(0..cities).flat_map(|(one, other)| [(one, other), (other, one)]) {
            (0..cities).for_each(|at| {
                energy.add_bit_pair(unit(from, at), unit(to, at + 1), self.distances[from][to])
            });
        }
        Some(energy.subject_to(Rows::permutation(cities)))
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
        let legs = order.iter().zip(order.iter().cycle().skip(1));
        Score::of(legs.map(|(&from, &to)| self.distances[from as usize][to as usize]).sum())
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
