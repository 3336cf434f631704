//! Quadratic models that are small enough to enumerate, and other problems that the tests make.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub const TORUS: &str = include_str!("../../examples/torus.txt");

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// A part of a result as a Rust value.
pub fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

#[derive(Clone)]
pub struct Model {
    pub spins: bool,
    pub linear: Vec<f64>,
    pub pairs: Vec<(usize, usize, f64)>,
    pub offset: f64,
}

impl Model {
    pub fn random(seed: u64, variables: usize, spins: bool) -> Self {
        let mut rng = rng(seed);
        let pairs = (0..variables).flat_map(|i| (0..i).map(move |j| (i, j)));
        let pairs = pairs.map(|(i, j)| (i, j, rng.random_range(-1.0..1.0))).collect();
        let linear = (0..variables).map(|_| rng.random_range(-1.0..1.0)).collect();
        Self { spins, linear, pairs, offset: rng.random_range(-9.0..9.0) }
    }

    pub fn scaled(mut self, scale: f64) -> Self {
        let weights = self.pairs.iter_mut().map(|pair| &mut pair.2);
        weights.chain(&mut self.linear).chain([&mut self.offset]).for_each(|value| *value *= scale);
        self
    }

    pub fn bqm(&self) -> String {
        let column = |of: fn(&(usize, usize, f64)) -> Value| self.pairs.iter().map(of).collect::<Vec<_>>();
        json!({
            "variable_labels": (0..self.linear.len()).map(|variable| format!("v{variable}")).collect::<Vec<_>>(),
            "variable_type": if self.spins { "SPIN" } else { "BINARY" },
            "offset": self.offset,
            "linear_biases": self.linear,
            "quadratic_head": column(|pair| pair.0.into()),
            "quadratic_tail": column(|pair| pair.1.into()),
            "quadratic_biases": column(|pair| pair.2.into()),
        })
        .to_string()
    }

    pub fn value(&self, values: &[f64]) -> f64 {
        let pairs = self.pairs.iter().map(|&(i, j, weight)| weight * values[i] * values[j]);
        self.offset
            + pairs.chain(self.linear.iter().zip(values).map(|(weight, value)| weight * value)).sum::<f64>()
    }

    /// Every state of ensembles of `size`: how many of each are on, and the values that this means.
    pub fn states(&self, size: u32) -> impl Iterator<Item = (Vec<u32>, Vec<f64>)> {
        let variables = self.linear.len() as u32;
        (0..(size + 1).pow(variables)).map(move |number| {
            let on: Vec<_> =
                (0..variables).map(|place| number / (size + 1).pow(place) % (size + 1)).collect();
            let share = on.iter().map(|&on| f64::from(on) / f64::from(size));
            let values = share.map(|share| if self.spins { 2.0 * share - 1.0 } else { share }).collect();
            (on, values)
        })
    }

    /// The allowed assignment at which `sign` times the value is least.
    pub fn best(&self, sign: f64, allowed: impl Fn(&[f64]) -> bool) -> Vec<f64> {
        let assignments = self.states(1).map(|state| state.1).filter(|values| allowed(values));
        assignments
            .min_by(|one, other| (sign * self.value(one)).total_cmp(&(sign * self.value(other))))
            .unwrap()
    }
}

pub fn cities(seed: u64, count: usize, scale: f64) -> String {
    let mut rng = rng(seed);
    (0..count).map(|_| format!("{} {}\n", rng.random::<f64>() * scale, rng.random::<f64>() * scale)).collect()
}
