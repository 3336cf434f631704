//! Builds a model with constraints in memory.

use super::{Problem, Sense};
use crate::error::{Error, Result};
use lehr_problems::MAX_COEFFICIENT;
use lehr_problems::encodings::{self as model, Constrained, Constraint, Domain, Label, Polynomial};
use lehr_problems::formats::Document;
use std::ops::{Bound, RangeBounds, RangeInclusive};

/// An objective and constraints over binary, spin, integer and [real](Self::real) variables, which are numbered
/// from 0.
///
/// A term is a coefficient with the variables that it multiplies: none for a constant, one for a linear term,
/// or more.
///
/// ```
/// use lehr::{Annealer, ConstrainedModel, PlanOptions, RunOptions, Sense};
///
/// let mut model = ConstrainedModel::new(Sense::Max);
/// let tent = model.binary("tent");
/// let stove = model.binary("stove");
/// let tins = model.integer("tins", 0..=9);
/// model.add_objective([(10.0, [tent]), (1.0, [tins])]);
/// model.add_objective([(2.0, [stove, tins])]);
/// model.constrain("weight", [(6.0, [tent]), (3.0, [stove]), (1.0, [tins])], ..=12.0);
///
/// let annealer = Annealer::new(model.build()?, PlanOptions::default())?;
/// let mut options = RunOptions::default();
/// options.seed = Some(1);
/// let solution = annealer.solve(&options, &())?;
/// assert!(solution.valid);
/// assert_eq!((solution.objective, solution.assignment), (Some(27.0), vec![0, 1, 9]));
/// # Ok::<(), lehr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConstrainedModel {
    model: model::Model<Domain>,
    names: Vec<Label>,
    /// The first mistake, which [`Self::build`] reports.
    mistake: Option<String>,
}

impl ConstrainedModel {
    /// A model with no variables, and an objective of 0.
    pub fn new(sense: Sense) -> Self {
        Self {
            model: model::Model {
                domains: Vec::new(),
                sense,
                objective: Polynomial::default(),
                constraints: Vec::new(),
            },
            names: Vec::new(),
            mistake: None,
        }
    }

    /// Adds a variable of 0 or 1, and returns its number.
    pub fn binary(&mut self, name: impl Into<String>) -> usize {
        self.variable(name.into(), Domain::BINARY)
    }

    /// Adds a variable of -1 or 1, and returns its number.
    pub fn spin(&mut self, name: impl Into<String>) -> usize {
        self.variable(name.into(), Domain::Spin)
    }

    /// Adds a variable that takes the whole numbers of a range, and returns its number.
    pub fn integer(&mut self, name: impl Into<String>, range: RangeInclusive<i32>) -> usize {
        self.integer_within(name, f64::from(*range.start())..=f64::from(*range.end()))
    }

    /// Adds an integer within bounds such as `0.0..`, and returns its number. The rows have to give it any bound that
    /// it lacks.
    pub fn integer_within(&mut self, name: impl Into<String>, bounds: impl RangeBounds<f64>) -> usize {
        self.bounded(name.into(), bounds, Domain::Integer)
    }

    /// Adds a real variable, and returns its number. The rows have to determine it: an equality pins it, or it only
    /// follows sums, as a makespan does. An assignment leaves it out, and [`Problem::reals`] gives its value.
    pub fn real(&mut self, name: impl Into<String>, bounds: impl RangeBounds<f64>) -> usize {
        self.bounded(name.into(), bounds, Domain::Real)
    }

    /// Adds terms to the objective.
    pub fn add_objective(&mut self, terms: impl IntoIterator<Item = (f64, impl AsRef<[usize]>)>) {
        if let Err(cause) = add_terms(&mut self.model.objective, terms, self.names.len()) {
            self.mistake.get_or_insert(format!("the objective {cause}"));
        }
    }

    /// Keeps a sum of terms within bounds such as `..=5.0`, `1.0..` or `2.0..=2.0`.
    pub fn constrain(
        &mut self,
        name: impl Into<String>,
        terms: impl IntoIterator<Item = (f64, impl AsRef<[usize]>)>,
        bounds: impl RangeBounds<f64>,
    ) {
        let name = name.into();
        let mut sum = Polynomial::default();
        let ends = add_terms(&mut sum, terms, self.names.len()).and_then(|()| ends(bounds));
        match ends {
            Ok(bounds) => self.model.constraints.push(Constraint { name, sum, bounds }),
            Err(cause) => _ = self.mistake.get_or_insert(format!("constraint `{name}` {cause}")),
        }
    }

    /// The problem, or else the first mistake that was made in describing it.
    pub fn build(self) -> Result<Problem> {
        self.mistake.map_or(Ok(()), |mistake| Err(Error::input(mistake)))?;
        let (problem, names) =
            Constrained::new(self.model, self.names, None).map_err(|refusal| Error::input(refusal.cause))?;
        Ok(Problem(Document::new(model::Problem::Constrained(problem), names)))
    }

    fn bounded(
        &mut self,
        name: String,
        bounds: impl RangeBounds<f64>,
        kind: fn([f64; 2]) -> Domain,
    ) -> usize {
        let ends = ends(bounds)
            .inspect_err(|cause| _ = self.mistake.get_or_insert(format!("variable `{name}` {cause}")));
        self.variable(name, kind(ends.unwrap_or_default()))
    }

    fn variable(&mut self, name: String, domain: Domain) -> usize {
        self.model.domains.push(domain);
        self.names.push(name.into());
        self.names.len() - 1
    }
}

fn add_terms(
    sum: &mut Polynomial,
    terms: impl IntoIterator<Item = (f64, impl AsRef<[usize]>)>,
    variables: usize,
) -> std::result::Result<(), String> {
    for (coefficient, factors) in terms {
        if coefficient.is_nan() || coefficient.abs() > MAX_COEFFICIENT {
            return Err(format!(
                "has the coefficient {coefficient:e}, which is not within {MAX_COEFFICIENT:e}"
            ));
        }
        if let Some(unknown) = factors.as_ref().iter().find(|&&factor| factor >= variables) {
            return Err(format!("names variable {unknown}, which has not been added"));
        }
        sum.add(coefficient, factors.as_ref().iter().map(|&factor| (factor as u32).into()));
    }
    Ok(())
}

fn ends(bounds: impl RangeBounds<f64>) -> std::result::Result<[f64; 2], String> {
    Ok([end(bounds.start_bound(), f64::NEG_INFINITY)?, end(bounds.end_bound(), f64::INFINITY)?])
}

fn end(bound: Bound<&f64>, open: f64) -> std::result::Result<f64, String> {
    match bound {
        Bound::Unbounded => Ok(open),
        Bound::Included(end) if end.is_nan() => Err("has a bound that is not a number".into()),
        Bound::Included(&end) => Ok(end),
        Bound::Excluded(_) => Err("leaves out its bound; write it with `..=`".into()),
    }
}
