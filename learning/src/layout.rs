//! The size of a net, the values that it may take, and the order in which a sweep visits them.

use crate::net::Net;
use lehr_model::bits_for;
use serde::{Deserialize, Serialize};

pub const MOST_INPUTS: usize = 4096;
pub const MOST_HIDDEN: usize = 256;
pub const MOST_CLASSES: usize = 256;
pub const LARGEST_WEIGHT: i32 = 127;
pub const LARGEST_THRESHOLD: i32 = 4095;

/// The whole numbers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub low: i32,
    pub high: i32,
}

impl Span {
    pub const TERNARY: Self = Self::around_zero(1);

    pub const fn around_zero(reach: i32) -> Self {
        Self { low: -reach, high: reach }
    }

    pub fn count(self) -> u32 {
        self.high.abs_diff(self.low) + 1
    }

    /// The largest magnitude of a value in the span.
    pub fn reach(self) -> u32 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }

    fn check(self, things: &str, largest: i32) -> Result<(), String> {
        let Self { low, high } = self;
        if low > high {
            Err(format!("{things} go from low to high, and {low} is above {high}"))
        } else if self.reach() > largest.unsigned_abs() {
            Err(format!("{things} lie within -{largest}:{largest}, not {low}:{high}"))
        } else {
            Ok(())
        }
    }
}

/// What a value is to its hidden unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    InputWeight,
    Threshold,
    OutputWeight,
    /// The last value of all, which belongs to no hidden unit.
    OutputThreshold,
}

impl Role {
    pub fn is_weight(self) -> bool {
        matches!(self, Self::InputWeight | Self::OutputWeight)
    }
}

/// The values of a net with one output unit lie in the order of a sweep. Each hidden unit has a row: its input
/// weights, its threshold and its output weight. The output threshold comes last, in a row of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub inputs: usize,
    pub hidden: usize,
    pub weights: Span,
    pub thresholds: Span,
}

impl Layout {
    pub fn check(&self) -> Result<(), String> {
        for (count, things, least, most) in
            [(self.inputs, "inputs", 1, MOST_INPUTS), (self.hidden, "hidden units", 0, MOST_HIDDEN)]
        {
            if !(least..=most).contains(&count) {
                return Err(format!("a net has {least} to {most} {things}, not {count}"));
            }
        }
        self.weights.check("weights", LARGEST_WEIGHT)?;
        self.thresholds.check("thresholds", LARGEST_THRESHOLD)
    }

    /// What the last layer sums: the hidden units, or the inputs if there are none.
    pub fn summed(&self) -> usize {
        if self.hidden == 0 { self.inputs } else { self.hidden }
    }

    /// The values in the row of a hidden unit.
    pub fn row(&self) -> usize {
        self.inputs + 2
    }

    /// All weights and thresholds, and so the presentations of a sweep.
    pub fn values(&self) -> usize {
        self.hidden * self.row() + 1
    }

    /// The values in the row of `unit`, which may be one past the hidden units.
    pub fn places(&self, unit: usize) -> usize {
        if unit < self.hidden { self.row() } else { 1 }
    }

    pub fn role(&self, unit: usize, place: usize) -> Role {
        match place.checked_sub(self.inputs) {
            _ if unit == self.hidden => Role::OutputThreshold,
            None => Role::InputWeight,
            Some(0) => Role::Threshold,
            Some(_) => Role::OutputWeight,
        }
    }

    pub fn span(&self, role: Role) -> Span {
        if role.is_weight() { self.weights } else { self.thresholds }
    }

    /// The signed width of a unit's weighted sum minus its threshold.
    pub fn sum_bits(&self, inputs: usize) -> usize {
        1 + bits_for(inputs as u64 * u64::from(self.weights.reach()) + u64::from(self.thresholds.reach()))
    }

    pub fn net(&self, values: &[i32]) -> Net {
        let rows = values.chunks_exact(self.row());
        Net {
            hidden_weights: rows.clone().map(|row| row[..self.inputs].to_vec()).collect(),
            hidden_thresholds: rows.clone().map(|row| row[self.inputs]).collect(),
            output_weights: rows.map(|row| row[self.inputs + 1]).collect(),
            output_threshold: values[self.values() - 1],
            class_weights: Vec::new(),
            class_thresholds: Vec::new(),
        }
    }
}
