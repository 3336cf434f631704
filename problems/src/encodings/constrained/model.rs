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

/// The values of a variable as a user gives them. Either bound may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Spin,
    Integer([f64; 2]),
    Real([f64; 2]),
}

impl Domain {
    pub const BINARY: Self = Self::Integer([0.0, 1.0]);

    pub(super) fn ends(self) -> [f64; 2] {
        match self {
            Self::Spin => [-1.0, 1.0],
            Self::Integer([least, most]) => [least.ceil(), most.floor()],
            Self::Real(bounds) => bounds,
        }
    }

    pub(super) fn is_real(self) -> bool {
        matches!(self, Self::Real(_))
    }
}

/// A model as its user wrote it has a [`Domain`] for each variable. In the one that is searched, each has [`Values`]:
/// those of a spin, or a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Model<D = Values> {
    pub domains: Vec<D>,
    pub sense: Sense,
    pub objective: Polynomial,
    pub constraints: Vec<Constraint>,
}

/// Why a model cannot be annealed.
#[derive(Debug)]
pub struct Refusal {
    pub culprit: Culprit,
    /// For a variable, this is what follows its name, until [`Constrained::new`](super::Constrained::new) adds that.
    pub cause: String,
}

/// The part of a model that is at fault, by its number.
#[derive(Clone, Copy, Debug)]
pub enum Culprit {
    Whole,
    Constraint(usize),
    Variable(usize),
}

impl Refusal {
    pub(super) fn of_variable(variable: usize, cause: impl Into<String>) -> Self {
        Self { culprit: Culprit::Variable(variable), cause: cause.into() }
    }
}
