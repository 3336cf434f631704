//! The dual simplex method for `A x - s = 0`, where every variable `x` and every sum `s` has two bounds.
//!
//! With two bounds, any basis is dual feasible once each other variable stands at the bound that its reduced cost
//! favours. So the method goes on from its last basis, however the bounds have changed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A value may lie this far outside its bounds.
pub const TOLERANCE: f64 = 1e-6;
const SMALLEST_PIVOT: f64 = 1e-7;
/// An entry of the inverse that is smaller than this is taken for rounding.
const NOISE: f64 = 1e-11;
/// Rounding adds up in the inverse, so it is begun afresh after this many pivots for each row.
const PIVOTS_PER_ROW: usize = 200;

/// The nonzero entries of a row or a column, each with its place.
pub type Sparse = Vec<(usize, f64)>;

pub enum Status {
    Optimal,
    /// The objective has passed the cutoff.
    CutOff,
    /// The rows, times these multipliers, add up to one that cannot hold.
    Infeasible(Vec<f64>),
    Paused,
}

pub struct Simplex {
    /// The rows of `A`.
    pub rows: Vec<Sparse>,
    /// This and the next five have the variables first, and then the sums.
    columns: Vec<Sparse>,
    costs: Vec<f64>,
    pub bounds: Vec<[f64; 2]>,
    pub values: Vec<f64>,
    reduced_costs: Vec<f64>,
    is_basic: Vec<bool>,
    basis: Vec<usize>,
    /// The inverse of the basis, row after row, and the squared length of each of its rows.
    inverse: Vec<f64>,
    norms: Vec<f64>,
    /// What moves of other variables have added to each row, and the basic ones have yet to make up for.
    shifts: Vec<f64>,
    /// The row of the tableau whose variable leaves the basis.
    pivot_row: Vec<f64>,
    pivots: usize,
    /// Nominal nanoseconds.
    pub work: u64,
}

impl Simplex {
    /// Each row comes with the bounds of its sum. Every variable is from 0 to 1 at first.
    pub fn new(mut costs: Vec<f64>, rows: Vec<(Sparse, [f64; 2])>) -> Self {
        let mut columns = vec![Vec::new(); costs.len()];
        let mut bounds = vec![[0.0, 1.0]; costs.len()];
        for (index, (row, ends)) in rows.iter().enumerate() {
            row.iter().for_each(|&(variable, entry)| columns[variable].push((index, entry)));
            columns.push(vec![(index, -1.0)]);
            bounds.push(*ends);
        }
        costs.resize(columns.len(), 0.0);
        let mut simplex = Self {
            shifts: vec![0.0; rows.len()],
            pivot_row: vec![0.0; columns.len()],
            work: 40 * columns.iter().map(|column| 1 + column.len() as u64).sum::<u64>(),
            rows: rows.into_iter().map(|row| row.0).collect(),
            columns,
            costs,
            bounds,
            values: Vec::new(),
            reduced_costs: Vec::new(),
            is_basic: Vec::new(),
            basis: Vec::new(),
            inverse: Vec::new(),
            norms: Vec::new(),
            pivots: 0,
        };
        simplex.reset();
        simplex
    }

    fn variables(&self) -> usize {
        self.columns.len() - self.rows.len()
    }

    /// Makes the sums the basis.
    fn reset(&mut self) {
        let size = self.rows.len();
        self.basis = (self.variables()..self.columns.len()).collect();
        self.is_basic = (0..self.columns.len()).map(|column| column >= self.variables()).collect();
        self.inverse = vec![0.0; size * size];
        self.inverse.iter_mut().step_by(size + 1).for_each(|diagonal| *diagonal = -1.0);
        self.norms = vec![1.0; size];
        self.reduced_costs = self.costs.clone();
        self.values = vec![0.0; self.columns.len()];
        self.shifts.fill(0.0);
        self.pivots = 0;
        self.work += (size * size / 2) as u64;
        self.follow_bounds();
    }

    /// The multiplier of each row.
    pub fn duals(&self) -> &[f64] {
        &self.reduced_costs[self.variables()..]
    }

    pub fn objective(&self) -> f64 {
        dot(&self.costs, &self.values)
    }

    /// Pivots until one of the [`Status`]es holds. It pauses once its work has reached `limit`.
    pub fn solve(&mut self, cutoff: f64, limit: u64) -> Status {
        if self.pivots > PIVOTS_PER_ROW * self.rows.len() {
            self.reset();
        }
        self.follow_bounds();
        loop {
            self.work += 2 * self.columns.len() as u64 + 100;
            let Some((row, excess)) = self.leaving() else { return Status::Optimal };
            if self.objective() > cutoff {
                return Status::CutOff;
            } else if self.work >= limit {
                return Status::Paused;
            }
            self.fill_pivot_row(row);
            match self.entering(excess) {
                Some(column) => self.pivot(row, column, excess > 0.0),
                None => {
                    let ray = self.inverse_row(row).iter().map(|entry| entry * excess.signum());
                    return Status::Infeasible(ray.collect());
                }
            }
        }
    }

    fn inverse_row(&self, row: usize) -> &[f64] {
        &self.inverse[row * self.rows.len()..][..self.rows.len()]
    }

    /// Puts each variable outside the basis at the bound that its reduced cost favours.
    fn follow_bounds(&mut self) {
        for column in 0..self.columns.len() {
            let [least, most] = self.bounds[column];
            let value = self.values[column];
            let cost = self.reduced_costs[column];
            let wanted = if cost < 0.0 || (cost == 0.0 && value == most) { most } else { least };
            if !self.is_basic[column] && wanted != value {
                self.move_to(column, wanted);
            }
        }
        self.work += 2 * self.columns.len() as u64;
        self.settle();
    }

    fn move_to(&mut self, column: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.values[column], value);
        self.columns[column].iter().for_each(|&(row, entry)| self.shifts[row] += entry * change);
    }

    /// Lets the basic variables make up for the shifts.
    fn settle(&mut self) {
        let shifts = self.shifts.iter_mut().map(std::mem::take).enumerate();
        let shifts: Sparse = shifts.filter(|shift| shift.1 != 0.0).collect();
        if !shifts.is_empty() {
            for (row, change) in self.in_basis(&shifts).into_iter().enumerate() {
                self.values[self.basis[row]] -= change;
            }
        }
    }

    /// The inverse times a column.
    fn in_basis(&mut self, column: &[(usize, f64)]) -> Vec<f64> {
        self.work += (self.rows.len() * (2 + column.len())) as u64;
        let product = |row: &[f64]| column.iter().map(|&(place, entry)| row[place] * entry).sum();
        self.inverse.chunks_exact(self.rows.len()).map(product).collect()
    }

    /// The row whose variable is furthest outside its bounds, by the steepest edge, and how far above them that is.
    fn leaving(&self) -> Option<(usize, f64)> {
        let mut steepest = 0.0;
        let mut found = None;
        for (row, &column) in self.basis.iter().enumerate() {
            let [least, most] = self.bounds[column];
            let excess = self.values[column] - self.values[column].max(least).min(most);
            if excess.abs() > TOLERANCE && excess * excess > steepest * self.norms[row] {
                steepest = excess * excess / self.norms[row];
                found = Some((row, excess));
            }
        }
        found
    }

    fn fill_pivot_row(&mut self, row: usize) {
        let variables = self.variables();
        self.pivot_row.fill(0.0);
        for (index, entries) in self.rows.iter().enumerate() {
            let factor = self.inverse[row * self.rows.len() + index];
            if factor.abs() > NOISE {
                entries.iter().for_each(|&(column, entry)| self.pivot_row[column] += factor * entry);
                self.pivot_row[variables + index] = -factor;
                self.work += 4 + entries.len() as u64;
            }
        }
    }

    /// The ratio test. Variables that cannot make up for the `excess` by crossing their range just cross it.
    fn entering(&mut self, excess: f64) -> Option<usize> {
        let mut candidates = Vec::new();
        for (column, &entry) in self.pivot_row.iter().enumerate() {
            if entry.abs() > SMALLEST_PIVOT && !self.is_basic[column] {
                let [least, most] = self.bounds[column];
                let wanted = if entry * excess > 0.0 { most } else { least };
                if self.values[column] != wanted {
                    candidates.push(Reverse(((self.reduced_costs[column] / entry).abs().to_bits(), column)));
                }
            }
        }
        self.work += 20 * candidates.len() as u64;
        let mut candidates = BinaryHeap::from(candidates);
        let mut left = excess.abs();
        let mut crossing = Vec::new();
        let entering = loop {
            let Reverse((_, column)) = candidates.pop()?;
            let [least, most] = self.bounds[column];
            left -= self.pivot_row[column].abs() * (most - least);
            if left <= TOLERANCE {
                break column;
            }
            crossing.push((column, if self.values[column] == least { most } else { least }));
        };
        crossing.into_iter().for_each(|(column, value)| self.move_to(column, value));
        self.settle();
        Some(entering)
    }

    /// Exchanges the variable of a row for `entering`. The one that leaves stays at its upper bound if it `was_above`.
    fn pivot(&mut self, row: usize, entering: usize, was_above: bool) {
        let entries = std::mem::take(&mut self.columns[entering]);
        let column = self.in_basis(&entries);
        self.columns[entering] = entries;
        let pivot = column[row];
        let is_accurate = (pivot - self.pivot_row[entering]).abs() <= 1e-3 * pivot.abs();
        if !is_accurate {
            return self.reset();
        }
        let leaving = self.basis[row];
        let bound = self.bounds[leaving][usize::from(was_above)];
        let step = (self.values[leaving] - bound) / pivot;
        self.basis.iter().zip(&column).for_each(|(&basic, entry)| self.values[basic] -= step * entry);
        self.values[entering] += step;
        self.values[leaving] = bound;

        let dual_step = self.reduced_costs[entering] / pivot;
        self.reduced_costs
            .iter_mut()
            .zip(&self.pivot_row)
            .for_each(|(cost, entry)| *cost -= dual_step * entry);
        self.reduced_costs[entering] = 0.0;
        self.basis[row] = entering;
        self.is_basic.swap(entering, leaving);

        let scaled: Vec<_> = self.inverse_row(row).iter().map(|entry| entry / pivot).collect();
        for (index, entries) in self.inverse.chunks_exact_mut(scaled.len()).enumerate() {
            if index == row {
                entries.copy_from_slice(&scaled);
            } else if column[index].abs() > NOISE {
                entries.iter_mut().zip(&scaled).for_each(|(entry, own)| *entry -= column[index] * own);
            } else {
                continue;
            }
            self.norms[index] = dot(entries, entries);
            self.work += 10 + scaled.len() as u64 / 2;
        }
        self.pivots += 1;
    }
}

/// Eight partial sums let the compiler use vectors, and keep the order of the additions the same everywhere.
fn dot(one: &[f64], other: &[f64]) -> f64 {
    let (ones, one_rest) = one.as_chunks::<8>();
    let (others, other_rest) = other.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (one, other) in ones.iter().zip(others) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    sums.into_iter().chain(one_rest.iter().zip(other_rest).map(|(one, other)| one * other)).sum()
}
