//! Problems in their users' own terms, and how each is encoded into units and decoded back.

mod assignment;
mod colouring;
mod constrained;
mod formula;
mod formulation;
mod globe;
mod higher_order;
mod independent_set;
mod limits;
mod maxcut;
mod names;
mod one_hot;
mod pairwise;
mod penalties;
mod quadratic;
mod score;
mod terms;
mod tour;

pub use assignment::Assignment;
pub use colouring::Colouring;
pub use constrained::{Constrained, Constraint, Culprit, Domain, Model, Polynomial, Refusal, decimal_sum};
pub use formula::Formula;
pub use formulation::{Formulation, Values};
pub use higher_order::HigherOrder;
pub use independent_set::IndependentSet;
pub use limits::{MAX_TERMS, MAX_VARIABLES};
pub use maxcut::MaxCut;
pub use names::{Label, Names};
pub use quadratic::{Quadratic, Vartype};
pub use score::{Score, Sense};
pub use tour::{MAX_CITIES, Tour};

pub use lehr_model::energy::Edge;

use std::ops::Deref;

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    MaxCut(MaxCut),
    Quadratic(Quadratic),
    Colouring(Colouring),
    Formula(Formula),
    Polynomial(HigherOrder),
    Tour(Tour),
    Constrained(Constrained),
    Assignment(Assignment),
    IndependentSet(IndependentSet),
}

impl Deref for Problem {
    type Target = dyn Formulation;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::MaxCut(problem) => problem,
            Self::Quadratic(problem) => problem,
            Self::Colouring(problem) => problem,
            Self::Formula(problem) => problem,
            Self::Polynomial(problem) => problem,
            Self::Tour(problem) => problem,
            Self::Constrained(problem) => problem,
            Self::Assignment(problem) => problem,
            Self::IndependentSet(problem) => problem,
        }
    }
}
