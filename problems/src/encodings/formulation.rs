//! What every kind of problem provides.

use super::names::Names;
use super::score::{Score, Sense};
use lehr_model::energy::Energy;
use lehr_model::plan::Plan;
use lehr_model::schedule::TempRange;

/// The way from variables to two-state units and back. The defaults give each variable a unit of its own.
pub trait Formulation {
    fn variables(&self) -> usize;

    /// The energy in pairs of units alone, with whatever helper units and penalties that takes.
    fn energy(&self) -> Energy;

    /// The energy with higher terms and rows as they are, if the problem has any. It is a permutation, or else its
    /// variables have the units that they have in [`Self::energy`].
    fn native_energy(&self) -> Option<Energy> {
        None
    }

    /// Whether the pairwise form is the better one, so that the native one is only for those who ask for it.
    fn prefers_pairs(&self) -> bool {
        false
    }

    /// Why there is no native energy, unless that is because the pairwise one adds nothing to the problem.
    fn bar_to_native(&self) -> Option<&'static str> {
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

/// [`Formulation::bar_to_native`] of a problem whose penalty was given.
pub(super) const GIVEN_PENALTY: &str = "a ‹penalty›";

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
