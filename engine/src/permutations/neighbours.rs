//! The nearest cities of each city, and the nearest in each direction, to which alone a descent tries new legs.

use lehr_model::distances::Distances;
use std::sync::Arc;

const NEAREST: usize = 8;
/// The nearest city in each direction is looked for among up to this many.
const MOST_SURVEYED: usize = 2000;
/// Up to this many cities, the distances are worked out once and kept.
const MOST_TABULATED: usize = 1000;

#[derive(Debug)]
pub struct Neighbours {
    distances: Arc<Distances>,
    /// Empty unless the cities are few.
    table: Vec<f64>,
    pub cities: usize,
    pub is_symmetric: bool,
    /// For each city, the nearest others with the distance to each, the nearest first.
    nearest: Vec<Vec<(usize, f64)>>,
}

impl Neighbours {
    pub fn new(distances: &Arc<Distances>) -> Self {
        let cities = distances.cities();
        let cells = if cities <= MOST_TABULATED { cities * cities } else { 0 };
        let table = (0..cells).map(|cell| distances.between(cell / cities, cell % cities)).collect();
        let mut nearest = match distances.in_space() {
            Some(points) => with_all_directions(nearest_in_space(&points), &points),
            None => (0..cities).map(|city| nearest_of_all(distances, city)).collect(),
        };
        for (city, others) in nearest.iter_mut().enumerate() {
            others.iter_mut().for_each(|other| other.1 = distances.between(city, other.0));
            others.sort_by(|one, other| one.1.total_cmp(&other.1));
        }
        Self { distances: distances.clone(), table, cities, is_symmetric: distances.is_symmetric(), nearest }
    }

    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        self.table.get(from * self.cities + to).copied().unwrap_or_else(|| self.distances.between(from, to))
    }

    #[inline]
    pub fn of(&self, city: usize) -> &[(usize, f64)] {
        &self.nearest[city]
    }

    /// The tour that always goes on to the nearest city that it has not visited.
    pub fn greedy_tour(&self, first: usize) -> Vec<u32> {
        let mut is_visited = vec![false; self.cities];
        let mut open = Vec::from_iter(0..self.cities);
        let next = |&city: &usize| {
            is_visited[city] = true;
            self.of(city).iter().map(|near| near.0).find(|&near| !is_visited[near]).or_else(|| {
                open.retain(|&other| !is_visited[other]);
                let ways = open.iter().map(|&other| (other, self.distance(city, other)));
                ways.min_by(|one, other| one.1.total_cmp(&other.1)).map(|way| way.0)
            })
        };
        std::iter::successors(Some(first), next).map(|city| city as u32).collect()
    }
}

/// Puts a city among the nearest so far, if it is nearer than the last of them.
fn offer(nearest: &mut Vec<(usize, f64)>, city: usize, distance: f64) {
    if nearest.get(NEAREST - 1).is_none_or(|last| distance < last.1) {
        nearest.truncate(NEAREST - 1);
        nearest.insert(nearest.partition_point(|near| near.1 <= distance), (city, distance));
    }
}

fn nearest_of_all(distances: &Distances, city: usize) -> Vec<(usize, f64)> {
    let mut nearest = Vec::new();
    for other in (city + 1..distances.cities()).chain(0..city) {
        offer(&mut nearest, other, distances.between(city, other));
    }
    nearest
}

/// Looks both ways along the widest axis, until that alone puts a city too far away. The distances are squared.
fn nearest_in_space(points: &[[f64; 3]]) -> Vec<Vec<(usize, f64)>> {
    let spread =
        |&axis: &usize| points.iter().map(|point| (point[axis] - points[0][axis]).abs()).sum::<f64>();
    let axis = (0..3).max_by(|one, other| spread(one).total_cmp(&spread(other))).unwrap_or(0);
    let mut sorted: Vec<_> = points.iter().copied().enumerate().collect();
    sorted.sort_by(|one, other| one.1[axis].total_cmp(&other.1[axis]));
    let mut all = vec![Vec::new(); points.len()];
    for (place, &(city, own)) in sorted.iter().enumerate() {
        let nearest: &mut Vec<(usize, f64)> = &mut all[city];
        for offset in 1..points.len() {
            let mut is_in_reach = false;
            for &(other, point) in
                [place + offset, place.wrapping_sub(offset)].iter().filter_map(|&at| sorted.get(at))
            {
                let squares = [0, 1, 2].map(|axis| (point[axis] - own[axis]) * (point[axis] - own[axis]));
                is_in_reach |= nearest.get(NEAREST - 1).is_none_or(|last| squares[axis] < last.1);
                offer(nearest, other, squares.iter().sum());
            }
            if !is_in_reach {
                break;
            }
        }
    }
    all
}

/// Adds the nearest city in each octant that has none yet. At the edge of a cluster, those lead to other clusters.
fn with_all_directions(mut all: Vec<Vec<(usize, f64)>>, points: &[[f64; 3]]) -> Vec<Vec<(usize, f64)>> {
    let stride = points.len().div_ceil(MOST_SURVEYED);
    for (city, (own, nearest)) in points.iter().zip(&mut all).enumerate() {
        let mut octants = [(city, f64::INFINITY); 8];
        let surveyed = (city % stride..points.len()).step_by(stride).filter(|&other| other != city);
        for other in nearest.iter().map(|near| near.0).chain(surveyed) {
            let [x, y, z] = [0, 1, 2].map(|axis| points[other][axis] - own[axis]);
            let octant =
                &mut octants[usize::from(x > 0.0) + 2 * usize::from(y > 0.0) + 4 * usize::from(z > 0.0)];
            if x * x + y * y + z * z < octant.1 {
                *octant = (other, x * x + y * y + z * z);
            }
        }
        for octant in octants {
            if octant.0 != city && nearest.iter().all(|near| near.0 != octant.0) {
                nearest.push(octant);
            }
        }
    }
    all
}
