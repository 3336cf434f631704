//! The weight between any two units, which a move of several flips has to look up.

use lehr_model::network::Network;

/// A matrix is kept if it has no more cells than this many for each link, or is small anyway.
const CELLS_PER_LINK: usize = 32;
const SMALL_MATRIX: usize = 1 << 18;

#[derive(Debug)]
pub struct Weights {
    /// Empty for a sparse net.
    matrix: Vec<i32>,
    /// The nominal time that a move spends on looking weights up.
    pub nanoseconds_a_move: usize,
}

impl Weights {
    pub fn new(network: &Network) -> Self {
        let units = network.units();
        let links = network.link_count();
        let mut matrix = Vec::new();
        if links > 0 && units.saturating_mul(units) <= SMALL_MATRIX.max(CELLS_PER_LINK * links) {
            matrix.resize(units * units, 0);
            for (unit, row) in matrix.chunks_mut(units).enumerate() {
                network.links(unit).for_each(|(other, weight)| row[other] = weight);
            }
        }
        // Without a matrix, each is a binary search, which in a long row of links misses the cache.
        let halvings = if matrix.is_empty() { (1 + 2 * links / units).ilog2() as usize } else { 0 };
        Self { matrix, nanoseconds_a_move: 10 * halvings * halvings }
    }

    #[inline]
    pub fn between(&self, network: &Network, unit: u32, other: u32) -> i64 {
        match self.matrix.get(unit as usize * network.units() + other as usize) {
            Some(&weight) => weight.into(),
            None => network.weight(unit as usize, other).into(),
        }
    }

    /// Brings the gaps of a unit's neighbours up to date with its new state.
    #[inline]
    pub fn spread(&self, network: &Network, unit: usize, on: bool, gaps: &mut [i64]) {
        let units = network.units();
        // A whole row of the matrix goes through vector registers, which outruns following many links.
        if !self.matrix.is_empty() && 3 * network.degree(unit) > units {
            let pairs = gaps.iter_mut().zip(&self.matrix[unit * units..][..units]);
            if on {
                pairs.for_each(|(gap, &weight)| *gap += 2 * i64::from(weight));
            } else {
                pairs.for_each(|(gap, &weight)| *gap -= 2 * i64::from(weight));
            }
        } else {
            let change = if on { 2 } else { -2 };
            network.links(unit).for_each(|(other, weight)| gaps[other] += change * i64::from(weight));
        }
    }
}
