//! From a model as it was written to one of bounded integers, and from values of those back to the real variables.
//!
//! A real variable that an equality pins leaves the model. One that follows sums is searched as a whole number of
//! steps, in a *helper* after the model's own variables, and its value in an answer is worked out afresh.

use super::bounds::{Bounds, LARGEST_VALUE};
use super::decimal::{tidied, tidy};
use super::envelope::{Envelope, envelopes, limit};
use super::model::{Constraint, Domain, Model, Refusal};
use super::polynomial::Polynomial;
use super::substitution::{Pin, substitute};
use crate::encodings::Values;
use lehr_model::energy::Bit;
use std::collections::BTreeMap;

/// A row with a real variable that follows sums may be off by this share of the sizes of its terms.
const TOLERANCE: f64 = 1e-13;
/// A helper that cannot be exact has about this many steps from 0 to its furthest value.
const STEPS: f64 = (1 << 24) as f64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reals {
    /// The domain of each variable as it was written. Empty if none is real.
    domains: Vec<Domain>,
    /// The objective as it was written.
    objective: Polynomial,
    pins: Vec<Pin>,
    /// Each with the steps of its helper in one unit.
    envelopes: Vec<(Envelope, f64)>,
    /// The constraints that hold one of those, by their numbers.
    mixed: BTreeMap<usize, Constraint>,
    /// Whether some helper's steps miss values that its variable can have.
    pub is_coarse: bool,
    /// Whether valid assignments are left out, since none of them is better than all the others.
    pub is_truncated: bool,
}

impl Reals {
    /// Also returns the model to search.
    pub fn take_from(mut model: Model<Domain>) -> Result<(Self, Model), Refusal> {
        for (variable, domain) in model.domains.iter().enumerate() {
            let [least, most] = domain.ends();
            if least.is_nan()
                || most.is_nan()
                || least > most
                || least == f64::INFINITY
                || most == f64::NEG_INFINITY
            {
                let value = if domain.is_real() { "value" } else { "whole number" };
                return Err(Refusal::of_variable(variable, format!("has no {value} between its bounds")));
            }
        }
        let mut reals = Self::default();
        let mut found = Vec::new();
        if model.domains.iter().any(|domain| domain.is_real()) {
            reals.domains = model.domains.clone();
            reals.objective = model.objective.clone();
            reals.pins = substitute(&mut model)?;
            let mut is_open: Vec<_> = model.domains.iter().map(|domain| domain.is_real()).collect();
            reals.pins.iter().for_each(|pin| is_open[pin.variable] = false);
            found =
                envelopes(&model, &Vec::from_iter((0..is_open.len()).filter(|&variable| is_open[variable])))?;
        }
        let bounds = Bounds::of(&model, &Vec::from_iter(found.iter().map(|it| it.variable)));
        reals.is_truncated = bounds.is_truncated || !found.is_empty();
        // The number of each variable in the model to search, and its steps in one unit.
        let mut places = vec![(0, 1.0); model.domains.len()];
        let mut domains = Vec::new();
        for (variable, &domain) in model.domains.iter().enumerate().filter(|it| !it.1.is_real()) {
            places[variable].0 = domains.len() as u32;
            domains.push(if domain == Domain::Spin {
                Values::Spin
            } else {
                range(variable, bounds.ends[variable])?
            });
        }
        for envelope in found {
            let variable = envelope.variable;
            let ends = if envelope.rows.is_empty() {
                [reals.at_own_bound(&envelope); 2]
            } else {
                bounds.ends[variable]
            };
            let furthest = ends[0].abs().max(ends[1].abs());
            let exact = exact_steps(&model, &envelope, &places)
                .filter(|steps| steps * furthest < LARGEST_VALUE - 1.0);
            let steps = exact.unwrap_or_else(|| libm::exp2(libm::log2(STEPS / furthest.max(1e-9)).floor()));
            reals.is_coarse |= exact.is_none();
            places[variable] = (domains.len() as u32, steps);
            // An end lies a margin outside the values, unless it is the variable's own bound.
            let whole = [(ends[0] * steps - 1e-6).ceil(), (ends[1] * steps + 1e-6).floor()];
            let outer = [(ends[0] * steps).floor(), (ends[1] * steps).ceil()];
            domains
                .push(range(variable, if exact.is_some() && whole[0] <= whole[1] { whole } else { outer })?);
            reals.envelopes.push((envelope, steps));
        }
        let Model { sense, mut objective, mut constraints, .. } = model;
        if !reals.domains.is_empty() {
            objective = renumbered(&objective, &places);
            for (number, constraint) in constraints.iter_mut().enumerate() {
                if constraint
                    .sum
                    .terms()
                    .flat_map(|term| term.1)
                    .any(|it| reals.domains[it.unit as usize].is_real())
                {
                    reals.mixed.insert(number, constraint.clone());
                }
                constraint.sum = renumbered(&constraint.sum, &places);
            }
        }
        Ok((reals, Model { domains, sense, objective, constraints }))
    }

    /// The number of helpers.
    pub fn helpers(&self) -> usize {
        self.envelopes.len()
    }

    /// The number as written of each helper's variable, and the size of its step.
    pub fn steps(&self) -> impl Iterator<Item = (usize, f64)> {
        self.envelopes.iter().map(|(envelope, steps)| (envelope.variable, 1.0 / steps))
    }

    /// The value of every variable as it was written, from those of the variables that are not real. Empty if none is.
    pub fn complete(&self, values: &[i32]) -> Vec<f64> {
        let mut values = values.iter().copied();
        let whole = |domain: &Domain| if domain.is_real() { 0.0 } else { values.next().unwrap_or(0).into() };
        let mut all: Vec<f64> = self.domains.iter().map(whole).collect();
        for (envelope, _) in &self.envelopes {
            // The variable itself is still 0, so it adds nothing to the sums.
            let bounds = envelope.rows.iter().filter_map(|&(row, coefficient)| {
                let bound = limit(&self.mixed[&row], coefficient, envelope.side)?;
                let (sum, size) = self.mixed[&row].sum.with_size_at(&all);
                Some(tidied(tidy(bound - sum, size + bound.abs()) / coefficient))
            });
            let tightest = bounds.reduce(if envelope.side == 0 { f64::max } else { f64::min });
            all[envelope.variable] =
                self.within_bounds(envelope.variable, tightest.unwrap_or(self.at_own_bound(envelope)));
        }
        for Pin { variable, sum, divisor } in self.pins.iter().rev() {
            let (sum, size) = sum.with_size_at(&all);
            all[*variable] = self.within_bounds(*variable, tidied(tidy(sum, size) / divisor));
        }
        all
    }

    /// The value of a variable that no row bounds on its side.
    fn at_own_bound(&self, envelope: &Envelope) -> f64 {
        let end = self.domains[envelope.variable].ends()[envelope.side];
        if end.is_finite() { end } else { 0.0 }
    }

    /// Where the rows ask for a value beyond a variable's bounds, it is a row that is broken.
    fn within_bounds(&self, variable: usize, value: f64) -> f64 {
        let [least, most] = self.domains[variable].ends();
        value.max(least).min(most)
    }

    /// The values of the real variables among `all`, in their order.
    pub fn among(&self, all: &[f64]) -> Vec<f64> {
        all.iter().zip(&self.domains).filter(|it| it.1.is_real()).map(|it| *it.0).collect()
    }

    /// None if no variable is real.
    pub fn objective(&self, all: &[f64]) -> Option<f64> {
        (!self.domains.is_empty()).then(|| self.objective.with_size_at(all).0)
    }

    /// Whether a constraint holds. None unless it has a helper.
    pub fn holds(&self, constraint: usize, all: &[f64]) -> Option<bool> {
        let Constraint { sum, bounds: [least, most], .. } = self.mixed.get(&constraint)?;
        let (sum, size) = sum.with_size_at(all);
        Some(sum >= least - TOLERANCE * size && sum <= most + TOLERANCE * size)
    }

    /// The value of each helper, before it is brought into its range.
    pub fn helper_values(&self, all: &[f64]) -> impl Iterator<Item = i32> {
        self.envelopes.iter().map(|(Envelope { variable, side, .. }, steps)| {
            match tidied(all[*variable] * steps) {
                value if *side == 0 => value.ceil() as i32,
                value => value.floor() as i32,
            }
        })
    }
}

fn range(variable: usize, [least, most]: [f64; 2]) -> Result<Values, Refusal> {
    if least >= i32::MIN.into() && most <= LARGEST_VALUE {
        return Ok(Values::Range(least as i32, most as i32));
    }
    let cause =
        format!("needs a lower and an upper bound, within {LARGEST_VALUE} of 0, and the rows give it none");
    Err(Refusal::of_variable(variable, cause))
}

fn renumbered(sum: &Polynomial, places: &[(u32, f64)]) -> Polynomial {
    let mut new = Polynomial::default();
    for (coefficient, factors) in sum.terms() {
        let steps: f64 = factors.iter().map(|factor| places[factor.unit as usize].1).product();
        let renumbered = factors.iter().map(|&factor| Bit { unit: places[factor.unit as usize].0, ..factor });
        new.add(if steps == 1.0 { coefficient } else { tidied(coefficient / steps) }, renumbered);
    }
    new
}

/// The fewest steps in one unit with which every value of an envelope is a whole number of them.
fn exact_steps(model: &Model<Domain>, envelope: &Envelope, places: &[(u32, f64)]) -> Option<f64> {
    let mut parts = Vec::from(model.domains[envelope.variable].ends());
    for &(row, own) in &envelope.rows {
        let constraint = &model.constraints[row];
        let steps =
            |factors: &[Bit]| factors.iter().map(|factor| places[factor.unit as usize].1).product::<f64>();
        parts.extend(constraint.sum.terms().map(|(coefficient, factors)| coefficient / steps(factors) / own));
        parts.extend(limit(constraint, own, envelope.side).map(|bound| bound / own));
    }
    let mut finite = parts.into_iter().filter(|part| part.is_finite());
    finite.try_fold(1.0, |steps, part| {
        Some(steps * denominator(part * steps)?).filter(|&it| it < LARGEST_VALUE)
    })
}

/// The least whole number that makes `value` whole but for rounding, from its continued fraction.
fn denominator(value: f64) -> Option<f64> {
    let [mut before, mut latest] = [0.0, 1.0];
    let mut rest = value.abs();
    while latest < STEPS {
        let multiple = value * latest;
        if (multiple - multiple.round()).abs() <= 8.0 * f64::EPSILON * multiple.abs() {
            return Some(latest);
        }
        rest = 1.0 / rest.fract();
        [before, latest] = [latest, rest.floor() * latest + before];
    }
    None
}
