//! Models with constraints: an objective and rows over binary, spin and bounded integer variables.

mod conflicts;
mod lowering;
mod model;
mod polynomial;
mod scale;
mod tightening;

pub use model::{Constraint, Model};
pub use polynomial::Polynomial;

use super::formulation::GIVEN_PENALTY;
use super::penalties::Penalties;
use super::{Formulation, Names, Score, Sense, Values, independent_set};
use conflicts::Conflicts;
use lehr_model::energy::Energy;
use lehr_model::plan::Plan;
use lehr_model::schedule::TempRange;
use lowering::Lowered;
use model::Refusal;

/// A model, with its encoding in units.
#[derive(Clone, Debug, PartialEq)]
pub struct Constrained {
    pub model: Model,
    lowered: Lowered,
    penalty: Option<f64>,
}

impl Constrained {
    /// With a `penalty`, the problem has only the pairwise form.
    pub fn new(model: Model, penalty: Option<f64>) -> Result<Self, Refusal> {
        Ok(Self { lowered: Lowered::new(&model)?, model, penalty })
    }

    /// What the least violation of a row costs in the pairwise form. By default no one flip gains as much.
    pub fn penalty(&self) -> f64 {
        let factor = if self.conflicts().is_some() { independent_set::PENALTY } else { 2.0 };
        let largest_gain = || self.lowered.swings().into_iter().reduce(f64::max).filter(|&gain| gain > 0.0);
        self.penalty.unwrap_or_else(|| factor * largest_gain().unwrap_or(1.0))
    }

    fn conflicts(&self) -> Option<Conflicts> {
        self.penalty.is_none().then(|| Conflicts::of(&self.lowered))?
    }

    fn objective(&self, units: usize) -> Energy {
        let mut energy = Energy::new(units);
        for &([x, y], weight) in &self.lowered.objective {
            energy.add_bit_pair(x, y, self.model.sense.sign() * weight);
        }
        energy
    }

    fn penalties(&self) -> Penalties {
        Penalties::new(&self.lowered.rows, self.lowered.units)
    }

    /// Whether the constraint of this number holds.
    pub fn holds(&self, constraint: usize, values: &[i32]) -> bool {
        self.lowered.scales[constraint].holds(&self.model.constraints[constraint], values)
    }

    /// Whether each constraint holds.
    pub fn satisfied(&self, values: &[i32]) -> impl Iterator<Item = bool> {
        let scaled = self.model.constraints.iter().zip(&self.lowered.scales);
        scaled.map(|(constraint, scale)| scale.holds(constraint, values))
    }

    fn broken_constraints(&self, values: &[i32]) -> impl Iterator<Item = &Constraint> {
        let judged = self.model.constraints.iter().zip(self.satisfied(values));
        judged.filter_map(|(constraint, holds)| (!holds).then_some(constraint))
    }
}

impl Formulation for Constrained {
    fn variables(&self) -> usize {
        self.model.domains.len()
    }

    fn sense(&self) -> Sense {
        self.model.sense
    }

    fn values_of(&self, variable: usize) -> Values {
        self.model.domains[variable]
    }

    fn check_pairwise(&self) -> Result<(), String> {
        self.penalties().check_size(self.lowered.objective.len())
    }

    fn energy(&self) -> Energy {
        let penalties = self.penalties();
        let mut energy = self.objective(penalties.units);
        match self.conflicts() {
            Some(conflicts) => conflicts.add_to(&mut energy),
            None => penalties.add_to(&mut energy, self.penalty()),
        }
        energy
    }

    fn native_energy(&self) -> Option<Energy> {
        let Lowered { units, rows, .. } = &self.lowered;
        let suits = self.penalty.is_none() && !rows.is_empty();
        suits.then(|| self.objective(*units).subject_to(rows.clone()))
    }

    fn prefers_pairs(&self) -> bool {
        self.conflicts().is_some()
    }

    fn bar_to_native(&self) -> Option<&'static str> {
        self.penalty.filter(|_| !self.lowered.rows.is_empty()).and(Some(GIVEN_PENALTY))
    }

    fn temperatures(&self, plan: &Plan) -> TempRange {
        self.conflicts()
            .map_or_else(|| TempRange::default_for(plan), |conflicts| conflicts.temperatures(plan))
    }

    fn score(&self, values: &[i32]) -> Score {
        Score::subject_to(self.model.objective.at(values), self.broken_constraints(values).count())
    }

    fn broken(&self, values: &[i32], _: &Names) -> Vec<String> {
        self.broken_constraints(values).map(|constraint| constraint.name.clone()).collect()
    }

    fn decode(&self, units: &[bool]) -> Vec<i32> {
        self.lowered.variables.iter().map(|variable| variable.value(units)).collect()
    }

    fn encode(&self, values: &[i32]) -> Vec<bool> {
        let digits =
            self.lowered.variables.iter().zip(values).flat_map(|(variable, &value)| variable.digits(value));
        let mut units: Vec<_> = digits.map(|digit| digit.1).collect();
        for product in &self.lowered.rows.products {
            units.push(product.holds(&units));
        }
        self.penalties().with_slack(units)
    }

    fn pin(&self, variable: usize, value: i32) -> Vec<(usize, bool)> {
        self.lowered.variables[variable].digits(value).map(|(unit, on)| (unit as usize, on)).collect()
    }
}
