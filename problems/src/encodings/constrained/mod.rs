//! Models with constraints: an objective and rows over binary, spin and bounded integer variables.

mod conflicts;
mod lowering;
mod polynomial;
mod scale;
mod tightening;

pub use polynomial::Polynomial;

use super::penalties::Penalties;
use super::{Formulation, Names, Score, Sense, Values, independent_set};
use conflicts::Conflicts;
use lehr_model::energy::Energy;
use lehr_model::plan::Plan;
use lehr_model::schedule::TempRange;
use lowering::Lowered;
use scale::Scale;

/// `least <= sum <= most`. Either bound may be infinite.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub name: String,
    pub sum: Polynomial,
    pub bounds: [f64; 2],
}

impl Constraint {
    /// Only the terms that are in the sum add to its tolerance.
    fn holds(&self, scale: Scale, values: &[i32]) -> bool {
        let mut sum = 0;
        let mut tolerance = 0;
        for (coefficient, factors) in self.sum.terms() {
            let factor = |bit| i128::from(polynomial::factor(bit, values));
            let multiple = factors.iter().map(factor).fold(1, i128::saturating_mul);
            if multiple != 0 {
                sum += scale.steps(coefficient).saturating_mul(multiple);
                tolerance += scale.tolerance(coefficient).saturating_mul(multiple).abs();
            }
        }
        let [least, most] = scale.bounds(self.bounds);
        (least - tolerance..=most + tolerance).contains(&sum)
    }
}

/// A model as its user wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Spins or ranges.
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

/// A model with its units.
#[derive(Clone, Debug, PartialEq)]
pub struct Constrained {
    pub model: Model,
    lowered: Lowered,
    penalty: Option<f64>,
}

impl Constrained {
    /// With a `penalty` it has the pairwise form alone.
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
        self.model.constraints[constraint].holds(self.lowered.scales[constraint], values)
    }

    /// Whether each constraint holds.
    pub fn satisfied(&self, values: &[i32]) -> impl Iterator<Item = bool> {
        let scaled = self.model.constraints.iter().zip(&self.lowered.scales);
        scaled.map(|(constraint, &scale)| constraint.holds(scale, values))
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
        let suits = self.penalty.is_none() && !rows.is_empty() && self.conflicts().is_none();
        suits.then(|| self.objective(*units).subject_to(rows.clone()))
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
