//! Problems, as users hold them.

mod annealer;
mod constrained;
mod convert;
mod info;
mod polynomial;

pub use annealer::Annealer;
pub use constrained::ConstrainedModel;
pub use convert::{ConvertOptions, Converted};
pub use info::Info;

use crate::error::{Error, OrError, Result};
use lehr_problems::MAX_COEFFICIENT;
use lehr_problems::encodings::{
    self as model, Edge, Formulation, MAX_TERMS, MAX_VARIABLES, Names, Quadratic,
};
use lehr_problems::formats::{self, Document};
use serde::Serialize;
use std::path::Path;

pub use lehr_problems::encodings::{Label, Score, Sense, Vartype};
pub use lehr_problems::formats::{Format, GraphProblem, ReadOptions, WeightColumn};

/// What a problem asks for, which decides what its objective and its assignment mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// The weight of a cut; the side of each vertex, 0 or 1.
    MaxCut,
    /// The value of a QUBO or an Ising model; 0 or 1, or -1 or 1, for each variable.
    Quadratic,
    /// The edges whose ends share a colour; the colour of each vertex, from 0.
    Colouring,
    /// The unsatisfied clauses, or the weight of the unsatisfied soft ones; 0 or 1 for each variable.
    Formula,
    /// The length of a tour; the cities in visiting order, from 0, with -1 where a run left no one city.
    Tour,
    /// The objective of a model with constraints; the value of each variable.
    Constrained,
    /// The cost of a quadratic assignment; the site of each facility, from 0, with -1 where a run left no one site.
    Assignment,
    /// The size of a clique; 1 for each vertex in it, and otherwise 0.
    Clique,
    /// The size of an independent set; 1 for each vertex in it, and otherwise 0.
    #[serde(rename = "independent-set")]
    IndependentSet,
    /// The value of a binary or spin model of any order; 0 or 1, or -1 or 1, for each variable.
    Polynomial,
}

impl Kind {
    /// Whether the objective is itself the amount of violation, so that 0 is the best there is.
    pub(crate) fn counts_violations(self) -> bool {
        matches!(self, Self::Colouring | Self::Formula)
    }
}

/// A problem in its user's own terms. In this interface, variables are numbered from 0.
#[derive(Clone, Debug)]
pub struct Problem(pub(crate) Document);

impl Problem {
    /// Reads a file. Without a format, one that could be of two is refused.
    pub fn read(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self> {
        let mut options = ReadOptions::default();
        options.format = format;
        Self::read_with(path, &options)
    }

    /// Reads a file that needs more to be said, such as the number of colours.
    pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        formats::read(path.as_ref(), options).map(Self).or_error()
    }

    /// Minimise `offset + sum linear[i] * v_i + sum weight * v_i * v_j`. Repeated pairs add up.
    pub fn quadratic(
        vartype: Vartype,
        linear: &[f64],
        quadratic: impl IntoIterator<Item = (usize, usize, f64)>,
        offset: f64,
    ) -> Result<Self> {
        let variables = linear.len();
        if variables > MAX_VARIABLES {
            return Err(Error::input(format!(
                "{variables} variables are more than the limit of {MAX_VARIABLES}"
            )));
        }
        let mut terms: Vec<_> = Quadratic::linear_terms(linear.iter().copied()).collect();
        for (i, j, weight) in quadratic {
            if i == j || i.max(j) >= variables {
                return Err(Error::input(format!("({i}, {j}) is not a pair of the {variables} variables")));
            }
            if terms.len() - variables == MAX_TERMS {
                return Err(Error::input(format!("the terms are more than the limit of {MAX_TERMS}")));
            }
            terms.push(Edge { ends: (i as u32, j as u32), weight });
        }
        let mut coefficients = terms.iter().map(|term| term.weight).chain([offset]);
        if let Some(bad) = coefficients.find(|value| value.is_nan() || value.abs() > MAX_COEFFICIENT) {
            return Err(Error::input(format!(
                "a coefficient is finite and within {MAX_COEFFICIENT:e}, not {bad:e}"
            )));
        }
        let model = Quadratic { offset, ..Quadratic::new(variables, vartype, terms) };
        Ok(Self(Document::new(model::Problem::Quadratic(model), Names::From(0))))
    }

    /// What it asks for.
    pub fn kind(&self) -> Kind {
        match self.model() {
            model::Problem::MaxCut(_) => Kind::MaxCut,
            model::Problem::Quadratic(_) => Kind::Quadratic,
            model::Problem::Colouring(_) => Kind::Colouring,
            model::Problem::Formula(_) => Kind::Formula,
            model::Problem::Polynomial(_) => Kind::Polynomial,
            model::Problem::Tour(_) => Kind::Tour,
            model::Problem::Constrained(_) => Kind::Constrained,
            model::Problem::Assignment(_) => Kind::Assignment,
            model::Problem::IndependentSet(set) if set.clique => Kind::Clique,
            model::Problem::IndependentSet(_) => Kind::IndependentSet,
        }
    }

    /// The layout of its file, if it came from one.
    pub fn format(&self) -> Option<Format> {
        self.0.format
    }

    /// Which way is better.
    pub fn sense(&self) -> Sense {
        self.model().sense()
    }

    /// Whether the variables of a quadratic model or a polynomial are binary or spins. None for other kinds.
    pub fn vartype(&self) -> Option<Vartype> {
        match self.model() {
            model::Problem::Quadratic(model) => Some(model.vartype),
            model::Problem::Polynomial(model) => Some(model.vartype),
            _ => None,
        }
    }

    /// The weight of the constraints in the pairwise encoding.
    pub fn penalty(&self) -> Option<f64> {
        match self.model() {
            model::Problem::Colouring(colouring) => Some(colouring.penalty()),
            model::Problem::Formula(formula) => formula.penalty(),
            model::Problem::Tour(tour) => tour.check_pairwise().is_ok().then(|| tour.penalty()),
            model::Problem::Constrained(model) => Some(model.penalty()),
            model::Problem::Assignment(assignment) => Some(assignment.penalty()),
            model::Problem::IndependentSet(set) => Some(set.penalty),
            _ => None,
        }
    }

    /// What was assumed in reading it, and the user should know.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The names of its variables, vertices or cities, in order.
    pub fn variables(&self) -> Vec<Label> {
        self.0.names.labels(self.model().variables())
    }

    /// The variable that the file numbers or names so.
    pub fn variable(&self, name: &str) -> Option<usize> {
        self.0.names.find(name, self.model().variables())
    }

    /// The edges of a graph, or the quadratic terms of a model, each with its weight.
    pub fn edges(&self) -> Vec<(usize, usize, f64)> {
        let plain = |&Edge { ends: (i, j), weight }| (i as usize, j as usize, weight);
        let unweighted = |&(i, j): &(u32, u32)| (i as usize, j as usize, 1.0);
        match self.model() {
            model::Problem::MaxCut(graph) => graph.edges.iter().map(plain).collect(),
            model::Problem::Quadratic(model) => {
                model.terms.iter().map(plain).filter(|(i, j, _)| i != j).collect()
            }
            model::Problem::Colouring(graph) => graph.edges().iter().map(unweighted).collect(),
            model::Problem::IndependentSet(graph) => graph.edges().iter().map(unweighted).collect(),
            _ => Vec::new(),
        }
    }

    /// Where the cities of a tour lie, if the file says. A table's latitude and longitude come as `[lon, lat]`.
    pub fn coordinates(&self) -> Option<&[[f64; 2]]> {
        if let model::Problem::Tour(tour) = self.model() { tour.coordinates() } else { None }
    }

    /// Reads the assignment of an earlier [`Solution`](crate::Solution) from its JSON, as a warm start.
    pub fn read_assignment(&self, path: impl AsRef<Path>) -> Result<Vec<i32>> {
        let assignment = formats::read_assignment(path.as_ref(), &self.0).or_error()?;
        self.check(&assignment).map(|()| assignment).map_err(Error::at(path.as_ref()))
    }

    /// Scores an assignment by the problem's own numbers.
    pub fn evaluate(&self, assignment: &[i32]) -> Result<Score> {
        self.check(assignment).map(|()| self.model().score(assignment))
    }

    /// The names of the constraints or hard clauses that an assignment breaks. One with no name is called after
    /// its line.
    pub fn broken(&self, assignment: &[i32]) -> Result<Vec<String>> {
        self.check(assignment).map(|()| self.model().broken(assignment, &self.0.names))
    }

    /// Whether each constraint of a constrained model holds, in their order. Empty for other kinds.
    pub fn satisfied(&self, assignment: &[i32]) -> Result<Vec<bool>> {
        self.check(assignment).map(|()| match self.model() {
            model::Problem::Constrained(model) => model.satisfied(assignment).collect(),
            _ => Vec::new(),
        })
    }

    /// The real variables of a constrained model, each with the value that an assignment of the others gives it.
    pub fn reals(&self, assignment: &[i32]) -> Result<Vec<(Label, f64)>> {
        self.check(assignment).map(|()| match self.model() {
            model::Problem::Constrained(model) => model.reals(assignment),
            _ => Vec::new(),
        })
    }

    /// Whether no assignment can beat this score, by the problem's own terms.
    pub(crate) fn is_unbeatable(&self, score: Score) -> bool {
        let is_constant = |(coefficient, factors): (f64, &[_])| coefficient == 0.0 || factors.is_empty();
        match self.model() {
            model::Problem::Constrained(it) => score.valid && it.model.objective.terms().all(is_constant),
            model::Problem::Formula(formula) => score.attained() == Some(formula.least_objective()),
            _ => self.kind().counts_violations() && score.attained() == Some(0.0),
        }
    }

    pub(crate) fn model(&self) -> &model::Problem {
        &self.0.problem
    }

    pub(crate) fn check(&self, assignment: &[i32]) -> Result<()> {
        let found = assignment.len();
        let variables = self.model().variables();
        if found != variables {
            return Err(Error::input(format!(
                "the assignment has {found} values, and the problem has {variables} variables"
            )));
        }
        let unplaced = |value| value == -1 && matches!(self.kind(), Kind::Tour | Kind::Assignment);
        let mut values = assignment.iter().copied().enumerate().filter(|&(_, value)| !unplaced(value));
        values.try_for_each(|(variable, value)| self.check_value(variable, value))
    }

    pub(crate) fn check_value(&self, variable: usize, value: i32) -> Result<()> {
        if variable >= self.model().variables() {
            return Err(Error::input(format!("the problem has no variable {variable}")));
        }
        self.model().values_of(variable).check(value).map_err(|expected| {
            Error::input(format!("the value of variable {} is {expected}", self.0.names.label(variable)))
        })
    }
}
