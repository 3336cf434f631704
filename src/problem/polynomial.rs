//! Binary and spin models of any order.

use super::{Problem, Vartype};
use crate::error::{Error, Result};
use lehr_problems::MAX_COEFFICIENT;
use lehr_problems::encodings::{self as model, HigherOrder, MAX_TERMS, MAX_VARIABLES, Names};
use lehr_problems::formats::Document;

impl Problem {
    /// Minimise the sum of each coefficient times the product of its variables. Repeated products add up, and
    /// one of no variables is a constant.
    ///
    /// ```
    /// use lehr::{Annealer, PlanOptions, Problem, RunOptions, Vartype};
    ///
    /// let terms = [(vec![0, 1, 2], -3.0), (vec![0], 1.0), (vec![], 0.5)];
    /// let annealer = Annealer::new(Problem::polynomial(Vartype::Binary, 3, terms)?, PlanOptions::default())?;
    /// let mut options = RunOptions::default();
    /// options.runs = 32;
    /// assert_eq!(annealer.solve(&options, &())?.objective, Some(-1.5));
    /// # Ok::<(), lehr::Error>(())
    /// ```
    pub fn polynomial(
        vartype: Vartype,
        variables: usize,
        terms: impl IntoIterator<Item = (impl AsRef<[usize]>, f64)>,
    ) -> Result<Self> {
        if variables > MAX_VARIABLES {
            return Err(Error::input(format!(
                "{variables} variables are more than the limit of {MAX_VARIABLES}"
            )));
        }
        let mut monomials = Vec::new();
        for (factors, coefficient) in terms {
            if let Some(bad) = factors.as_ref().iter().find(|&&factor| factor >= variables) {
                return Err(Error::input(format!("{bad} is not one of the {variables} variables")));
            }
            if coefficient.is_nan() || coefficient.abs() > MAX_COEFFICIENT {
                return Err(Error::input(format!(
                    "a coefficient is finite and within {MAX_COEFFICIENT:e}, not {coefficient:e}"
                )));
            }
            if monomials.len() == MAX_TERMS {
                return Err(Error::input(format!("the terms are more than the limit of {MAX_TERMS}")));
            }
            monomials.push((factors.as_ref().iter().map(|&factor| factor as u32).collect(), coefficient));
        }
        let polynomial = HigherOrder::new(variables, vartype, monomials).map_err(Error::input)?;
        Ok(Self(Document::new(model::Problem::Polynomial(polynomial), Names::From(0))))
    }
}
