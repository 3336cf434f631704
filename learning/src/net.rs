//! A trained net.

use crate::patterns::Patterns;
use serde::{Deserialize, Serialize};

/// One hidden layer and one output. A unit gives +1 if its weighted sum is above its threshold, and else -1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Net {
    /// By hidden unit, then by input.
    pub hidden_weights: Vec<Vec<i32>>,
    /// One a hidden unit.
    pub hidden_thresholds: Vec<i32>,
    /// One a hidden unit.
    pub output_weights: Vec<i32>,
    /// Of the one output unit.
    pub output_threshold: i32,
}

impl Net {
    /// Whether the output is +1 for inputs of +1, -1 and 0.
    pub fn fires(&self, inputs: &[i8]) -> bool {
        let hidden = self.hidden_weights.iter().zip(&self.hidden_thresholds).map(|(weights, &threshold)| {
            let sum: i32 = weights.iter().zip(inputs).map(|(weight, &input)| weight * i32::from(input)).sum();
            if sum > threshold { 1 } else { -1 }
        });
        hidden.zip(&self.output_weights).map(|(state, weight)| state * weight).sum::<i32>()
            > self.output_threshold
    }

    /// The share of weights that are zero, from 0 to 1. Thresholds do not count.
    pub fn zero_weights(&self) -> f64 {
        let weights = self.hidden_weights.iter().flatten().chain(&self.output_weights);
        weights.clone().filter(|&&weight| weight == 0).count() as f64 / weights.count() as f64
    }
}

/// The number of patterns that a net answers rightly.
pub fn right_answers(net: &Net, patterns: &Patterns) -> usize {
    patterns.iter().filter(|&(inputs, target)| net.fires(inputs) == target).count()
}
