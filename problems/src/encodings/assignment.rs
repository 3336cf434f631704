//! The quadratic assignment problem, whose pairwise form has a unit for each facility at each site.

use super::formulation::GIVEN_PENALTY;
use super::limits::check_size;
use super::one_hot::{is_permutation, only, pairs};
use super::penalties::Penalties;
use super::{Formulation, Score, Values};
use lehr_model::energy::{Bit, Energy};
use lehr_model::permutation::{Assignment as Matrices, Permutation};
use lehr_model::rows::Rows;
use std::sync::Arc;

/// Give each facility `i` a site `p[i]` of its own, so that the sum of `flows[i][j] * distances[p[i]][p[j]]`
/// is least.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    matrices: Arc<Matrices>,
    penalty: Option<f64>,
}

impl Assignment {
    /// With a `penalty`, the problem has only the pairwise form.
    pub fn new(
        size: usize,
        flows: Vec<f64>,
        distances: Vec<f64>,
        penalty: Option<f64>,
    ) -> Result<Self, String> {
        let largest = |matrix: &[f64]| matrix.iter().fold(0.0, |largest, entry| entry.abs().max(largest));
        if largest(&flows) * largest(&distances) > crate::MAX_COEFFICIENT {
            return Err("a product of two entries is beyond the limit of 1e150".into());
        }
        Ok(Self { matrices: Matrices { size, flows, distances }.into(), penalty })
    }

    pub fn matrices(&self) -> &Matrices {
        &self.matrices
    }

    fn permutation(&self) -> Permutation {
        Permutation::Assignment(self.matrices.clone())
    }

    /// The weight of the constraints in the pairwise form. A facility that stays out pays it twice, which is more
    /// than it can save.
    pub fn penalty(&self) -> f64 {
        let size = self.matrices.size;
        let farthest =
            self.matrices.distances.iter().fold(0.0, |farthest, distance| distance.abs().max(farthest));
        let traffic = |i: usize| {
            (0..size)
                .map(|j| self.matrices.flows[i * size + j].abs() + self.matrices.flows[j * size + i].abs())
                .sum()
        };
        let dearest = farthest * (0..size).map(traffic).fold(0.0, f64::max);
        self.penalty.unwrap_or(if dearest > 0.0 { 0.5625 * dearest } else { 1.0 })
    }

    /// The pairs with an entry either way, each with both entries.
    fn used_pairs(&self, matrix: &[f64]) -> Vec<(usize, usize, [f64; 2])> {
        let entries =
            |(i, j)| (i, j, [matrix[i * self.matrices.size + j], matrix[j * self.matrices.size + i]]);
        pairs(0..self.matrices.size).map(entries).filter(|pair| pair.2 != [0.0; 2]).collect()
    }

    fn objective(&self) -> Energy {
        let size = self.matrices.size;
        let mut energy = Energy::new(self.matrices.size * self.matrices.size);
        let unit = |facility: usize, site: usize| Bit::from((facility * size + site) as u32);
        for (i, a) in (0..size * size).map(|cell| (cell / size, cell % size)) {
            energy.add_bit(
                unit(i, a),
                self.matrices.flows[i * size + i] * self.matrices.distances[a * size + a],
            );
        }
        let sites = self.used_pairs(&self.matrices.distances);
        for (i, j, [out, back]) in self.used_pairs(&self.matrices.flows) {
            for &(a, b, [there, home]) in &sites {
                energy.add_bit_pair(unit(i, a), unit(j, b), out * there + back * home);
                energy.add_bit_pair(unit(i, b), unit(j, a), out * home + back * there);
            }
        }
        energy
    }
}

impl Formulation for Assignment {
    fn variables(&self) -> usize {
        self.matrices.size
    }

    fn values(&self) -> Values {
        Values::OneOf(self.matrices.size)
    }

    fn energy(&self) -> Energy {
        let mut energy = self.objective();
        Penalties::new(&Rows::permutation(self.matrices.size), self.matrices.size * self.matrices.size)
            .add_to(&mut energy, self.penalty());
        energy
    }

    fn native_energy(&self) -> Option<Energy> {
        self.penalty.is_none().then(|| Energy::of_permutation(self.permutation()))
    }

    fn bar_to_native(&self) -> Option<&'static str> {
        self.penalty.and(Some(GIVEN_PENALTY))
    }

    fn check_pairwise(&self) -> Result<(), String> {
        let Matrices { size, flows, distances } = self.matrices();
        check_size(
            size * size,
            2 * self.used_pairs(flows).len() * self.used_pairs(distances).len() + size.pow(3),
        )
    }

    fn score(&self, sites: &[i32]) -> Score {
        match is_permutation(sites) {
            true => Score::of(self.permutation().cost(|facility| sites[facility] as usize)),
            false => Score::NONE,
        }
    }

    /// The site of each facility, or -1 where it has none or more than one.
    fn decode(&self, units: &[bool]) -> Vec<i32> {
        units
            .chunks(self.matrices.size)
            .map(|row| only(row.iter().copied()).map_or(-1, |site| site as i32))
            .collect()
    }

    fn encode(&self, sites: &[i32]) -> Vec<bool> {
        sites.iter().flat_map(|&own| (0..self.matrices.size as i32).map(move |site| site == own)).collect()
    }
}
