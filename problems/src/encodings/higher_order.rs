//! Binary and spin models of any order.

use super::terms::Terms;
use super::{Formulation, Score, Values, Vartype};
use lehr_model::energy::{Bit, Energy};
use lehr_model::term::{Term, TermKind};

/// Minimise the sum of each coefficient times the product of its variables.
#[derive(Clone, Debug, PartialEq)]
pub struct HigherOrder {
    variables: usize,
    pub vartype: Vartype,
    monomials: Vec<(Vec<u32>, f64)>,
}

impl HigherOrder {
    pub fn new(variables: usize, vartype: Vartype, monomials: Vec<(Vec<u32>, f64)>) -> Result<Self, String> {
        let polynomial = Self { variables, vartype, monomials };
        polynomial.check_size().map(|()| polynomial)
    }

    /// The variables of each, and its coefficient.
    pub fn monomials(&self) -> &[(Vec<u32>, f64)] {
        &self.monomials
    }
}

impl Terms for HigherOrder {
    fn terms(&self) -> (usize, impl Iterator<Item = Term<f64>>) {
        let term = |(factors, coefficient): &(Vec<u32>, f64)| {
            let bits = factors.iter().copied().map(Bit::from);
            match self.vartype {
                Vartype::Binary => Term { kind: TermKind::Product, bits: bits.collect(), cost: *coefficient },
                // A product of spins is 1, less 2 if an odd number of them are down.
                Vartype::Spin => Term {
                    kind: TermKind::Parity,
                    bits: bits.map(|bit| !bit).collect(),
                    cost: -2.0 * coefficient,
                },
            }
        };
        (self.variables, self.monomials.iter().map(term))
    }
}

impl Formulation for HigherOrder {
    fn variables(&self) -> usize {
        self.variables
    }

    fn values(&self) -> Values {
        if self.vartype == Vartype::Spin { Values::Spin } else { Values::Binary }
    }

    fn energy(&self) -> Energy {
        self.in_pairs()
    }

    fn native_energy(&self) -> Option<Energy> {
        self.as_they_are()
    }

    fn bar_to_native(&self) -> Option<&'static str> {
        self.bar()
    }

    fn score(&self, values: &[i32]) -> Score {
        let value = |(factors, coefficient): &(Vec<u32>, f64)| {
            coefficient * f64::from(factors.iter().map(|&factor| values[factor as usize]).product::<i32>())
        };
        Score::of(self.monomials.iter().map(value).fold(0.0, |sum, value| sum + value))
    }

    fn encode(&self, values: &[i32]) -> Vec<bool> {
        self.with_helpers(values)
    }
}
