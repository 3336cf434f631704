//! Problems in their users' own terms, and how each is encoded into units and decoded back.

mod assignment;
mod colouring;
mod constrained;
mod formula;
mod globe;
mod higher_order;
mod independent_set;
mod maxcut;
mod names;
mod penalties;
mod quadratic;
mod terms;
mod tour;

pub use assignment::Assignment;
pub use colouring::Colouring;
pub use constrained::{Constrained, Constraint, Model, Polynomial};
pub use formula::Formula;
pub use higher_order::HigherOrder;
pub use independent_set::IndependentSet;
pub use maxcut::MaxCut;
pub use names::{Label, Names};
pub use quadratic::{Quadratic, Vartype};
pub use tour::{MAX_CITIES, Tour};

pub use lehr_model::energy::Edge;

use lehr_model::energy::Energy;
use lehr_model::plan::Plan;
use lehr_model::schedule::TempRange;
use serde::Serialize;
use std::ops::{Deref, Range};

/// The most variables, or units, of a problem.
pub const MAX_VARIABLES: usize = 4_000_000;
/// The most terms of a problem.
pub const MAX_TERMS: usize = 50_000_000;
/// An objective this close to the target, as a share of it, differs by the rounding of its sum alone.
const TARGET_TOLERANCE: f64 = 1e-12;

/// Whether a lower or a higher objective is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    /// Lower is better.
    Min,
    /// Higher is better.
    Max,
}

impl Sense {
    /// What an objective is multiplied by to make it an energy, which is lower when better.
    pub fn sign(self) -> f64 {
        if self == Self::Min { 1.0 } else { -1.0 }
    }

    /// Whether an objective is as good as a target, but for the rounding of its sum.
    pub fn reaches(self, objective: f64, target: f64) -> bool {
        self.sign() * (objective - target) <= TARGET_TOLERANCE * target.abs()
    }

    /// Whether one objective is strictly better than another. To have none is worst.
    pub fn prefers(self, one: Option<f64>, other: Option<f64>) -> bool {
        let energy = |objective: Option<f64>| objective.map_or(f64::INFINITY, |value| value * self.sign());
        energy(one) < energy(other)
    }

    /// Whether one score is strictly better than another: it breaks fewer constraints, or else its objective wins.
    pub fn ranks_above(self, one: Score, other: Score) -> bool {
        one.broken < other.broken
            || (one.broken == other.broken && self.prefers(one.objective, other.objective))
    }
}

/// How good an assignment is, by the problem's own numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// None for a tour or an assignment that is not a permutation.
    pub objective: Option<f64>,
    /// Whether every constraint holds.
    pub valid: bool,
    /// How many constraints it breaks, other than those that the objective itself counts.
    pub broken: usize,
}

impl Score {
    const NONE: Self = Self { objective: None, valid: false, broken: 0 };

    /// The objective, unless it was had by breaking a constraint. Only this can reach a target.
    pub fn attained(self) -> Option<f64> {
        self.objective.filter(|_| self.broken == 0)
    }

    fn subject_to(objective: f64, broken: usize) -> Self {
        Self { objective: Some(objective), valid: broken == 0, broken }
    }

    fn of(objective: f64) -> Self {
        Self::subject_to(objective, 0)
    }

    fn of_violations(count: usize) -> Self {
        Self { objective: Some(count as f64), valid: count == 0, broken: 0 }
    }
}

/// The way from variables to two-state units and back. The defaults give each variable a unit of its own.
pub trait Formulation {
    fn variables(&self) -> usize;

    /// In pairs alone, with whatever helper units and penalties that takes.
    fn energy(&self) -> Energy;

    /// With terms and rows as they are, if it has any. Its units are the first of those of [`Self::energy`].
    fn native_energy(&self) -> Option<Energy> {
        None
    }

    /// Refuses an [`Self::energy`] that would be past the limits, where only the native one is known to fit.
    fn check_pairwise(&self) -> Result<(), String> {
        Ok(())
    }

    fn score(&self, assignment: &[i32]) -> Score;

    /// The names of the constraints that [`Score::broken`] counts.
    fn broken(&self, _assignment: &[i32], _names: &Names) -> Vec<String> {
        Vec::new()
    }

    fn sense(&self) -> Sense {
        Sense::Min
    }

    fn values(&self) -> Values {
        Values::Binary
    }

    fn values_of(&self, _variable: usize) -> Values {
        self.values()
    }

    /// The assignment that the units stand for.
    fn decode(&self, units: &[bool]) -> Vec<i32> {
        let off = self.values().lowest();
        units[..self.variables()].iter().map(|&on| if on { 1 } else { off }).collect()
    }

    /// The state of the units that stands for an assignment.
    fn encode(&self, assignment: &[i32]) -> Vec<bool> {
        assignment.iter().map(|&value| value == 1).collect()
    }

    /// The units that hold one variable at one of its values, each with its state.
    fn pin(&self, variable: usize, value: i32) -> Vec<(usize, bool)> {
        match self.values() {
            Values::OneOf(count) => {
                (0..count).map(|choice| (variable * count + choice, choice as i32 == value)).collect()
            }
            _ => vec![(variable, value == 1)],
        }
    }

    fn temperatures(&self, plan: &Plan) -> TempRange {
        TempRange::default_for(plan)
    }
}

/// What a variable can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    Binary,
    Spin,
    /// One of so many choices from 0, with a unit for each.
    OneOf(usize),
    /// A whole number from the first to the second.
    Range(i32, i32),
}

impl Values {
    pub fn lowest(self) -> i32 {
        self.ends()[0]
    }

    /// The lowest and the highest.
    pub fn ends(self) -> [i32; 2] {
        match self {
            Self::Binary => [0, 1],
            Self::Spin => [-1, 1],
            Self::OneOf(count) => [0, count as i32 - 1],
            Self::Range(lowest, highest) => [lowest, highest],
        }
    }

    /// Says what is expected, unless `value` is one of these.
    pub fn check(self, value: i32) -> Result<(), String> {
        let [lowest, highest] = self.ends();
        match self {
            Self::Binary if !matches!(value, 0 | 1) => Err(format!("0 or 1, not {value}")),
            Self::Spin if !matches!(value, -1 | 1) => Err(format!("-1 or 1, not {value}")),
            _ if !(lowest..=highest).contains(&value) => Err(format!("{lowest} to {highest}, not {value}")),
            _ => Ok(()),
        }
    }
}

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

/// Every pair of a range, once.
fn pairs(range: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    range.clone().flat_map(move |first| (first + 1..range.end).map(move |second| (first, second)))
}

/// Refuses a net that is past the limits before any of it is made.
fn check_size(units: usize, terms: usize) -> Result<(), String> {
    for (count, things, limit) in [(units, "units", MAX_VARIABLES), (terms, "terms", MAX_TERMS)] {
        if count > limit {
            return Err(format!("the net would have {count} {things}, more than the limit of {limit}"));
        }
    }
    Ok(())
}

/// The place of the one unit that is on, unless none or several are.
fn only(units: impl Iterator<Item = bool>) -> Option<usize> {
    let mut on = units.enumerate().filter(|&(_, on)| on);
    on.next().filter(|_| on.next().is_none()).map(|(place, _)| place)
}

fn is_permutation(values: &[i32]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(0..values.len() as i32)
}
