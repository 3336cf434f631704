//! Models whose thermal averages are known exactly.

use crate::models::Model;
use std::f64::consts::PI;

/// A ferromagnet of `side` by `side` spins that wraps round both ways.
pub fn torus(side: usize) -> Model {
    let onward = |spin: usize| [spin / side * side + (spin + 1) % side, (spin + side) % (side * side)];
    let pairs = (0..side * side).flat_map(|spin| onward(spin).map(|other| (spin, other, -1.0))).collect();
    Model { spins: true, linear: vec![0.0; side * side], pairs, offset: 0.0 }
}

/// The mean energy of [`torus`], from Kaufman's partition function of 1949.
pub fn kaufman(side: usize, temp: f64) -> f64 {
    let n = side as f64;
    let log_partition = |beta: f64| {
        let gamma = |k: usize| match k {
            0 => 2.0 * beta + beta.tanh().ln(),
            _ => ((2.0 * beta).cosh() / (2.0 * beta).tanh() - (PI * k as f64 / n).cos()).acosh(),
        };
        let product = |odd: usize, of: fn(f64) -> f64| {
            (0..side).map(|r| 2.0 * of(n * gamma(2 * r + odd) / 2.0)).product::<f64>()
        };
        let sum: f64 = [0, 1].map(|odd| product(odd, f64::cosh) + product(odd, f64::sinh)).iter().sum();
        sum.ln() + n * n / 2.0 * (2.0 * (2.0 * beta).sinh()).ln()
    };
    (log_partition(1.0 / temp - 1e-6) - log_partition(1.0 / temp + 1e-6)) / 2e-6
}

impl Model {
    /// The mean of a quantity over the Boltzmann distribution of the allowed states, by enumeration.
    pub fn mean(&self, temp: f64, allowed: impl Fn(&[f64]) -> bool, of: impl Fn(&[f64]) -> f64) -> f64 {
        let states = self.states(1).map(|state| state.1).filter(|values| allowed(values));
        let pairs: Vec<_> = states.map(|values| (self.value(&values), of(&values))).collect();
        let lowest = pairs.iter().map(|pair| pair.0).fold(f64::INFINITY, f64::min);
        let weighted = pairs.iter().map(|(energy, quantity)| (((lowest - energy) / temp).exp(), quantity));
        weighted.clone().map(|(weight, quantity)| weight * quantity).sum::<f64>()
            / weighted.map(|pair| pair.0).sum::<f64>()
    }

    pub fn mean_energy(&self, temp: f64) -> f64 {
        self.mean(temp, |_| true, |values| self.value(values))
    }

    /// The size of the mean of the variables as spins.
    pub fn magnetisation(values: &[f64]) -> f64 {
        values.iter().map(|&value| if value > 0.0 { 1.0 } else { -1.0 }).sum::<f64>().abs()
            / values.len() as f64
    }
}

#[test]
fn kaufmans_formula_agrees_with_enumeration() {
    for temp in [1.5, 2.269, 4.0] {
        assert!((kaufman(3, temp) - torus(3).mean_energy(temp)).abs() < 1e-6);
    }
}
