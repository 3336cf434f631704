//! How good an assignment is, and which of two is better.

use serde::Serialize;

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
    /// The value of the objective. None for a tour or an assignment that is not a permutation.
    pub objective: Option<f64>,
    /// Whether every constraint holds.
    pub valid: bool,
    /// How many constraints it breaks, other than those that the objective itself counts.
    pub broken: usize,
}

impl Score {
    pub(super) const NONE: Self = Self { objective: None, valid: false, broken: 0 };

    /// The objective, unless it was had by breaking a constraint. Only this can reach a target.
    pub fn attained(self) -> Option<f64> {
        self.objective.filter(|_| self.broken == 0)
    }

    pub(super) fn subject_to(objective: f64, broken: usize) -> Self {
        Self { objective: Some(objective), valid: broken == 0, broken }
    }

    pub(super) fn of(objective: f64) -> Self {
        Self::subject_to(objective, 0)
    }

    pub(super) fn of_violations(count: usize) -> Self {
        Self { objective: Some(count as f64), valid: count == 0, broken: 0 }
    }
}
