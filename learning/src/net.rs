//! A trained net.

use serde::{Deserialize, Serialize};

/// A hidden layer, and then one output unit or one sum for each class. A net of class sums may have no hidden units,
/// and then sums its inputs. A unit gives +1 if its weighted sum is above its threshold, and else -1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Net {
    /// The weights of the hidden units, by unit and then by input.
    pub hidden_weights: Vec<Vec<i32>>,
    /// The threshold of each hidden unit.
    pub hidden_thresholds: Vec<i32>,
    /// One a hidden unit; empty in a net of class sums.
    pub output_weights: Vec<i32>,
    /// The threshold of the one output unit; 0 in a net of class sums.
    pub output_threshold: i32,
    /// The weights of the class sums, by class and then by hidden unit, or by input if there is none. Empty in a
    /// net with one output unit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub class_weights: Vec<Vec<i32>>,
    /// What is subtracted from the weighted sum of each class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub class_thresholds: Vec<i32>,
}

impl Net {
    /// Whether the output is +1, which means the second class, for inputs of +1, -1 and 0.
    pub fn fires(&self, inputs: &[i8]) -> bool {
        self.class(inputs) == 1
    }

    /// The class with the largest sum, and of equals the first. Classes count from 0.
    pub fn class(&self, inputs: &[i8]) -> usize {
        let sums = self.sums(inputs);
        (0..sums.len()).fold(0, |best, class| if sums[class] > sums[best] { class } else { best })
    }

    /// For each class, its weighted sum minus its threshold. One output unit gives 0, and then its own.
    pub fn sums(&self, inputs: &[i8]) -> Vec<i32> {
        let hidden = layer(&self.hidden_weights, &self.hidden_thresholds, inputs);
        let states: Vec<i8> = hidden.map(|sum| if sum > 0 { 1 } else { -1 }).collect();
        if !self.has_class_sums() {
            return vec![0, weighted_sum(&self.output_weights, &states) - self.output_threshold];
        }
        let summed = if states.is_empty() { inputs } else { &states };
        layer(&self.class_weights, &self.class_thresholds, summed).collect()
    }

    /// Whether it has one sum for each class, in place of one output unit.
    pub fn has_class_sums(&self) -> bool {
        !self.class_weights.is_empty()
    }

    /// The share of weights that are zero, from 0 to 1. Thresholds do not count.
    pub fn zero_weights(&self) -> f64 {
        let all = self.weights().count();
        (all - self.nonzero_weights()) as f64 / all as f64
    }

    /// The number of weights that are not zero, which decides the size of its circuit.
    pub fn nonzero_weights(&self) -> usize {
        self.weights().filter(|&&weight| weight != 0).count()
    }

    pub(crate) fn weights(&self) -> impl Iterator<Item = &i32> {
        self.hidden_weights.iter().chain(&self.class_weights).flatten().chain(&self.output_weights)
    }
}

fn layer(weights: &[Vec<i32>], thresholds: &[i32], inputs: &[i8]) -> impl Iterator<Item = i32> {
    weights.iter().zip(thresholds).map(move |(weights, threshold)| weighted_sum(weights, inputs) - threshold)
}

fn weighted_sum(weights: &[i32], inputs: &[i8]) -> i32 {
    weights.iter().zip(inputs).map(|(weight, &input)| weight * i32::from(input)).sum()
}
