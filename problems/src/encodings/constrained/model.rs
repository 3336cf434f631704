//! A model with constraints, as its user wrote it.

use super::polynomial::Polynomial;
use crate::encodings::{Sense, Values};

/// `least <= sum <= most`. Either bound may be infinite.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub name: String,
    pub sum: Polynomial,
    pub bounds: [f64; 2],
}

/// A model as its user wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The values of each variable: a spin or a range.
    pub domains: Vec<Values>,
    pub sense: Sense,
    pub objective: Polynomial,
    pub constraints: Vec<Constraint>,
}

/// Why a model cannot be annealed.
#[derive(Debug)]
pub struct Refusal {
    /// The number of the constraint at fault, if one is.
    pub constraint: Option<usize>,
    pub cause: String,
}
