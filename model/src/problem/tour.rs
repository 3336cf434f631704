//! Hopfield and Tank's net for the travelling salesman.

use super::{Encoding, Score, Values, only, pairs};
use crate::energy::Energy;
use crate::plan::Plan;
use crate::schedule::TempRange;

/// Every two units are linked, so the terms grow as the fourth power of the cities.
pub const MAX_CITIES: usize = 100;

/// Visit every city once and come back, by the shortest way.
///
/// Unit `city * cities + position` is on if the city is visited at that position.
#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    /// From the city of a row to that of a column.
    distances: Vec<Vec<f64>>,
    coordinates: Option<Vec<[f64; 2]>>,
    penalty: f64,
}

impl Tour {
    pub fn new(distances: Vec<Vec<f64>>, coordinates: Option<Vec<[f64; 2]>>, penalty: Option<f64>) -> Self {
        let longest = distances.iter().flatten().fold(0.0, |longest: f64, &next| longest.max(next));
        Self { distances, coordinates, penalty: penalty.unwrap_or(longest) }
    }

    /// Cities in the plane, with distances that are not rounded.
    pub fn euclidean(cities: Vec<[f64; 2]>, penalty: Option<f64>) -> Self {
        let from = |[x, y]: [f64; 2]| cities.iter().map(|to| libm::hypot(to[0] - x, to[1] - y)).collect();
        Self::new(cities.iter().copied().map(from).collect(), Some(cities), penalty)
    }

    pub fn distances(&self) -> &[Vec<f64>] {
        &self.distances
    }

    pub fn coordinates(&self) -> Option<&[[f64; 2]]> {
        self.coordinates.as_deref()
    }

    pub fn penalty(&self) -> f64 {
        self.penalty
    }
}

impl Encoding for Tour {
    fn variables(&self) -> usize {
        self.distances.len()
    }

    /// A city is pinned to a position.
    fn values(&self) -> Values {
        Values::OneOf(self.variables())
    }

    fn energy(&self) -> Energy {
        let cities = self.variables();
        let crowding = 0.4 * self.penalty;
        let mut energy = Energy::new(cities * cities);
        for unit in 0..(cities * cities) as u32 {
            energy.add_bit(unit.into(), -crowding * (cities as f64 + 4.5));
        }
        for (one, other) in pairs(0..cities * cities) {
            let ((x, i), (y, j)) = ((one / cities, one % cities), (other / cities, other % cities));
            let leg = |from: usize, to: usize, taken| if taken { self.distances[from][to] } else { 0.0 };
            let cost = if x == y || i == j {
                self.penalty
            } else {
                leg(x, y, (i + 1) % cities == j) + leg(y, x, (j + 1) % cities == i)
            };
            energy.add_bit_pair((one as u32).into(), (other as u32).into(), crowding + cost);
        }
        energy
    }

    fn temperatures(&self, _: &Plan) -> TempRange {
        TempRange { hot: 0.4 * self.penalty, cold: 0.04 * self.penalty }
    }

    fn score(&self, order: &[i32]) -> Score {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..order.len() as i32) {
            return Score { objective: None, valid: false };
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
