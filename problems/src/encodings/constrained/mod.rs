//! Models with constraints: an objective and rows over binary, spin and integer variables, and real
//! ones that those determine.

mod bounds;
mod conflicts;
mod decimal;
mod envelope;
mod lowering;
mod model;
mod polynomial;
mod reals;
mod scale;
mod substitution;
mod tightening;

pub use decimal::sum as decimal_sum;
pub use model::{Constraint, Culprit, Domain, Model, Refusal};
pub use polynomial::Polynomial;

use super::formulation::GIVEN_PENALTY;
use super::penalties::Penalties;
use super::{Formulation, Label, Names, Score, Sense, Values, independent_set};
use crate::text::excerpt;
use conflicts::Conflicts;
use lehr_model::energy::Energy;
use lehr_model::plan::Plan;
use lehr_model::schedule::TempRange;
use lowering::Lowered;
use reals::Reals;

/// A model, with its encoding in units.
#[derive(Clone, Debug, PartialEq)]
pub struct Constrained {
    /// The model that is searched. It has no real variables, and perhaps helpers for them after the others.
    pub model: Model,
    reals: Box<Reals>,
    /// The names of all variables as they were written, each with whether it is real. Empty if none is.
    written: Vec<(Label, bool)>,
    lowered: Lowered,
    penalty: Option<f64>,
}

impl Constrained {
    /// Also returns the names of the variables of an assignment, which are those that are not real. With a `penalty`,
    /// the problem has only the pairwise form.
    pub fn new(
        model: Model<Domain>,
        labels: Vec<Label>,
        penalty: Option<f64>,
    ) -> Result<(Self, Names), Refusal> {
        let mut written: Vec<_> =
            labels.into_iter().zip(model.domains.iter().map(|it| it.is_real())).collect();
        let (reals, model) = Reals::take_from(model).map_err(|Refusal { culprit, cause }| match culprit {
            Culprit::Variable(variable) => Refusal {
                culprit,
                cause: format!("variable `{}` {cause}", excerpt(&written[variable].0.to_string())),
            },
            _ => Refusal { culprit, cause },
        })?;
        let names: Vec<_> = written.iter().filter(|it| !it.1).map(|it| it.0.clone()).collect();
        if names.len() == written.len() {
            written = Vec::new();
        }
        Ok((
            Self { lowered: Lowered::new(&model)?, model, reals: reals.into(), written, penalty },
            Names::Labels(names),
        ))
    }

    /// The real variables, each with the value that an assignment gives it.
    pub fn reals(&self, values: &[i32]) -> Vec<(Label, f64)> {
        let names = self.written.iter().filter(|it| it.1).map(|it| it.0.clone());
        names.zip(self.reals.among(&self.reals.complete(values))).collect()
    }

    /// Whether the search rounds a real variable, so that its best state may not be the model's.
    pub fn is_coarse(&self) -> bool {
        self.reals.is_coarse
    }

    /// Whether valid assignments are left out of the search, since none of them is better than all the others.
    pub fn is_truncated(&self) -> bool {
        self.reals.is_truncated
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

    /// Whether the constraint of this number holds in the model that is searched.
    pub fn holds(&self, constraint: usize, values: &[i32]) -> bool {
        self.lowered.scales[constraint].holds(&self.model.constraints[constraint], values)
    }

    /// Whether each constraint holds.
    pub fn satisfied(&self, values: &[i32]) -> impl Iterator<Item = bool> {
        let all = self.reals.complete(values);
        let numbers = 0..self.model.constraints.len();
        numbers
            .map(move |number| self.reals.holds(number, &all).unwrap_or_else(|| self.holds(number, values)))
    }

    fn broken_constraints(&self, values: &[i32]) -> impl Iterator<Item = &Constraint> {
        let judged = self.model.constraints.iter().zip(self.satisfied(values));
        judged.filter_map(|(constraint, holds)| (!holds).then_some(constraint))
    }

    /// An assignment, and after it the value of each helper.
    fn with_helpers(&self, values: &[i32]) -> Vec<i32> {
        let all = self.reals.complete(values);
        let helpers = self.reals.helper_values(&all).zip(&self.model.domains[values.len()..]);
        values
            .iter()
            .copied()
            .chain(helpers.map(|(value, range)| value.clamp(range.ends()[0], range.ends()[1])))
            .collect()
    }

    /// The objective of an assignment in the pairwise form.
    pub(super) fn penalised(&self, values: &[i32]) -> f64 {
        let on = self.encode(values);
        let cost =
            self.conflicts().map_or_else(|| self.penalty() * self.penalties().count(&on), |it| it.cost(&on));
        self.model.objective.at(&self.with_helpers(values)) + self.model.sense.sign() * cost
    }

    /// A name for each unit of a variable or of its helper, from the names of an assignment's variables.
    pub(super) fn unit_labels(&self, names: &[Label]) -> Vec<Label> {
        let helpers = self.reals.steps().map(|(variable, step)| (&self.written[variable].0, step));
        let named = self.lowered.variables.iter().zip(names.iter().map(|name| (name, 1.0)).chain(helpers));
        named.flat_map(|(variable, (name, size))| variable.unit_labels(name, size)).collect()
    }
}

impl Formulation for Constrained {
    fn variables(&self) -> usize {
        self.model.domains.len() - self.reals.helpers()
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
        let objective = self.reals.objective(&self.reals.complete(values));
        Score::subject_to(
            objective.unwrap_or_else(|| self.model.objective.at(values)),
            self.broken_constraints(values).count(),
        )
    }

    fn broken(&self, values: &[i32], _: &Names) -> Vec<String> {
        self.broken_constraints(values).map(|constraint| constraint.name.clone()).collect()
    }

    fn decode(&self, units: &[bool]) -> Vec<i32> {
        self.lowered.variables[..self.variables()].iter().map(|variable| variable.value(units)).collect()
    }

    fn encode(&self, values: &[i32]) -> Vec<bool> {
        let digits = self
            .lowered
            .variables
            .iter()
            .zip(self.with_helpers(values))
            .flat_map(|(variable, value)| variable.digits(value));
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
