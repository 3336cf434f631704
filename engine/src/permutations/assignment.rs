//! What swaps cost in a quadratic assignment, from a table that is no larger than its matrices.

use super::swaps::{Costs, SWAP_NANOSECONDS};
use lehr_model::permutation::Assignment;

/// About this share of the swaps of an anneal is kept.
const KEPT_SHARE: f64 = 0.04;

pub fn sweep_nanoseconds(size: usize) -> f64 {
    (size * size) as f64 * (SWAP_NANOSECONDS as f64 + KEPT_SHARE * swap_nanoseconds(size) as f64)
}

fn swap_nanoseconds(size: usize) -> usize {
    size * (size + 16) / 2
}

pub struct Placement<'a> {
    problem: &'a Assignment,
    /// For each facility and each site, the cost of its flows from there to all facilities where they stand, and back.
    /// Its flow to itself counts as one to its present site.
    table: Vec<f64>,
}

impl<'a> Placement<'a> {
    pub fn new(problem: &'a Assignment) -> Self {
        Self { problem, table: vec![0.0; problem.size.pow(2)] }
    }

    /// Adds to the table the product of a flow for each facility and a distance for each site, out and back.
    fn add(&mut self, flows: impl Fn(usize) -> [f64; 2], distances: impl Fn(usize) -> [f64; 2]) {
        let size = self.problem.size;
        let (there, home): (Vec<_>, Vec<_>) = (0..size).map(|site| distances(site).into()).unzip();
        for (facility, row) in self.table.chunks_exact_mut(size).enumerate() {
            let [out, back] = flows(facility);
            if out != 0.0 || back != 0.0 {
                let both = there.iter().zip(&home);
                row.iter_mut()
                    .zip(both)
                    .for_each(|(cost, (there, home)): (_, (&f64, &f64))| *cost += out * there + back * home);
            }
        }
    }
}

impl Costs for Placement<'_> {
    fn begin(&mut self, sites: &[u32]) -> usize {
        let problem = self.problem;
        self.table.fill(0.0);
        for (other, &own) in sites.iter().enumerate() {
            self.add(
                |facility| [problem.flow(facility, other), problem.flow(other, facility)],
                |site| [problem.distance(site, own as usize), problem.distance(own as usize, site)],
            );
        }
        sites.len() * swap_nanoseconds(sites.len())
    }

    #[inline]
    fn change(&self, sites: &[u32], [i, j]: [usize; 2]) -> f64 {
        let problem = self.problem;
        let [a, b] = [sites[i] as usize, sites[j] as usize];
        let cost = |facility: usize, site: usize| self.table[facility * problem.size + site];
        // The table takes each of the two to move while the other stays. This product makes up for that.
        let flows = problem.flow(i, i) + problem.flow(j, j) - problem.flow(i, j) - problem.flow(j, i);
        let distances =
            problem.distance(a, a) + problem.distance(b, b) - problem.distance(a, b) - problem.distance(b, a);
        cost(i, b) - cost(i, a) + cost(j, a) - cost(j, b) + flows * distances
    }

    fn note_swap(&mut self, sites: &[u32], [i, j]: [usize; 2]) -> usize {
        let problem = self.problem;
        let [a, b] = [sites[i] as usize, sites[j] as usize];
        self.add(
            |k| [problem.flow(k, i) - problem.flow(k, j), problem.flow(i, k) - problem.flow(j, k)],
            |c| {
                [
                    problem.distance(c, b) - problem.distance(c, a),
                    problem.distance(b, c) - problem.distance(a, c),
                ]
            },
        );
        swap_nanoseconds(sites.len())
    }
}
