//! Takes each real variable that an equality pins out of the model, and puts the rest of that equality in its place.

use super::decimal::{sum, tidied};
use super::model::{Culprit, Domain, Model, Refusal};
use super::polynomial::Polynomial;
use crate::encodings::MAX_TERMS;
use lehr_model::energy::Bit;
use std::collections::BTreeMap;

/// The coefficient of each product, whose factors are in order.
type Sum = BTreeMap<Vec<Bit>, f64>;

/// A real variable that equals `sum / divisor`. The sum may hold real variables that were pinned later.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub variable: usize,
    pub sum: Polynomial,
    pub divisor: f64,
}

struct Substitution<'a> {
    domains: &'a [Domain],
    /// The sums that hold a real variable, by the number of their constraint. The objective comes after those.
    sums: BTreeMap<usize, Sum>,
    /// For each real variable, the sums and the products that it has stood in.
    uses: Vec<Vec<(usize, Vec<Bit>)>>,
    /// The terms that have been made.
    terms: usize,
}

/// The equality of each pinned variable is left to say that it keeps its bounds.
pub fn substitute(model: &mut Model<Domain>) -> Result<Vec<Pin>, Refusal> {
    let Model { domains, objective, constraints, .. } = model;
    let mut state =
        Substitution { domains, sums: BTreeMap::new(), uses: vec![Vec::new(); domains.len()], terms: 0 };
    let mut equalities = Vec::new();
    for (number, sum) in constraints.iter().map(|it| &it.sum).chain([&*objective]).enumerate() {
        let reals = sum.terms().flat_map(|term| term.1).filter(|factor| state.is_real(factor)).count();
        if reals > 0 {
            sum.terms()
                .try_for_each(|(coefficient, factors)| state.add(number, coefficient, factors.into()))?;
            let is_equality = constraints.get(number).is_some_and(|it| it.bounds[0] == it.bounds[1]);
            equalities.extend(
                (is_equality && constraints[number].bounds[0].is_finite()).then_some((reals, number)),
            );
        }
    }
    let mut pins = Vec::new();
    for (variable, domain) in domains.iter().enumerate() {
        if let &Domain::Real([least, most]) = domain
            && least == most
        {
            pins.push(state.replace(variable, Sum::from([(Vec::new(), least)]), 1.0)?);
        }
    }
    equalities.sort_unstable();
    for (_, number) in equalities {
        let Some(variable) = state.pivot(number) else { continue };
        let row = state.sums.entry(number).or_default();
        let divisor = row.remove(&[Bit::from(variable as u32)][..]).unwrap_or(1.0);
        let total = constraints[number].bounds[0];
        let mut rest: Sum =
            row.iter().map(|(factors, coefficient)| (factors.clone(), -coefficient)).collect();
        let constant = rest.entry(Vec::new()).or_default();
        *constant = sum(*constant, total);
        let [one, other] = domains[variable].ends().map(|end| sum(total, -tidied(divisor * end)));
        constraints[number].bounds = [one.min(other), one.max(other)];
        pins.push(state.replace(variable, rest, divisor)?);
    }
    for (number, sum) in state.sums {
        *constraints.get_mut(number).map_or(&mut *objective, |it| &mut it.sum) = polynomial(&sum);
    }
    Ok(pins)
}

fn polynomial(sum: &Sum) -> Polynomial {
    let mut polynomial = Polynomial::default();
    for (factors, &coefficient) in sum.iter().filter(|term| *term.1 != 0.0) {
        polynomial.add(coefficient, factors.iter().copied());
    }
    polynomial
}

impl Substitution<'_> {
    fn is_real(&self, factor: &Bit) -> bool {
        self.domains[factor.unit as usize].is_real()
    }

    fn add(&mut self, number: usize, coefficient: f64, mut factors: Vec<Bit>) -> Result<(), Refusal> {
        self.terms += 1 + factors.len();
        if self.terms > MAX_TERMS {
            let cause =
                format!("without its real variables, the model has more terms than the limit of {MAX_TERMS}");
            return Err(Refusal { culprit: Culprit::Whole, cause });
        }
        factors.sort_unstable();
        for factor in factors.iter().filter(|factor| self.domains[factor.unit as usize].is_real()) {
            self.uses[factor.unit as usize].push((number, factors.clone()));
        }
        let total = self.sums.entry(number).or_default().entry(factors).or_default();
        *total = sum(*total, coefficient);
        Ok(())
    }

    /// The real variable of an equality that is in none of its products, and in the fewest other terms of the model.
    fn pivot(&self, number: usize) -> Option<usize> {
        let mut is_alone = BTreeMap::new();
        for (factors, _) in self.sums[&number].iter().filter(|term| *term.1 != 0.0) {
            for factor in factors.iter().filter(|factor| self.is_real(factor)) {
                *is_alone.entry(factor.unit as usize).or_insert(true) &= factors.len() == 1;
            }
        }
        is_alone
            .into_iter()
            .filter(|it| it.1)
            .map(|it| it.0)
            .min_by_key(|&variable| self.uses[variable].len())
    }

    /// Puts `sum / divisor` wherever the variable stands.
    fn replace(&mut self, variable: usize, mut sum: Sum, divisor: f64) -> Result<Pin, Refusal> {
        sum.retain(|_, coefficient| *coefficient != 0.0);
        while let Some((number, mut factors)) = self.uses[variable].pop() {
            let removed = self.sums.entry(number).or_default().remove(&factors);
            let Some(coefficient) = removed.filter(|&coefficient| coefficient != 0.0) else { continue };
            factors.remove(factors.partition_point(|factor| (factor.unit as usize) < variable));
            for (others, weight) in &sum {
                self.add(number, tidied(coefficient * weight / divisor), [&factors[..], others].concat())?;
            }
        }
        Ok(Pin { variable, sum: polynomial(&sum), divisor })
    }
}
