//! Formulas in conjunctive normal form, with parities, weights and hard clauses.

use super::terms::{Terms, with_rows};
use super::{Formulation, Names, Score};
use lehr_model::energy::{Bit, Energy};
use lehr_model::term::{Term, TermKind};

/// Leave the fewest clauses unsatisfied, or with weights the least weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    variables: usize,
    /// The literals as DIMACS writes them: variables from 1, negative where negated, and 0 after each clause.
    literals: Vec<i32>,
    /// Written alike. Each holds if an odd number of its literals do, and counts as one clause.
    parities: Vec<i32>,
    /// The weight of each clause, infinite for a hard one. None if each counts 1, and all must hold.
    weights: Option<Vec<f64>>,
    /// What a hard clause costs as a term, if there is one.
    penalty: Option<f64>,
    /// Whether the native energy has the hard clauses as rows, which it does unless a penalty was given.
    has_rows: bool,
    /// The line of its file on which each hard clause begins.
    hard_lines: Vec<usize>,
}

impl Formula {
    pub fn new(variables: usize, literals: Vec<i32>) -> Result<Self, String> {
        Self::with_parities(variables, literals, Vec::new())
    }

    pub fn with_parities(variables: usize, literals: Vec<i32>, parities: Vec<i32>) -> Result<Self, String> {
        let formula = Self {
            variables,
            literals,
            parities,
            weights: None,
            penalty: None,
            has_rows: false,
            hard_lines: Vec::new(),
        };
        formula.check_size().map(|()| formula)
    }

    /// Without a `penalty`, a hard clause outweighs all the soft ones, so that no optimum breaks one.
    pub fn weighted(
        variables: usize,
        literals: Vec<i32>,
        weights: Vec<f64>,
        penalty: Option<f64>,
    ) -> Result<Self, String> {
        let soft =
            weights.iter().map(|weight| weight.abs()).filter(|weight| weight.is_finite() && *weight > 0.0);
        let enough = soft.clone().sum::<f64>() + soft.reduce(f64::min).unwrap_or(1.0);
        let has_hard = weights.contains(&f64::INFINITY);
        Ok(Self {
            weights: Some(weights),
            penalty: has_hard.then(|| penalty.unwrap_or(enough)),
            has_rows: has_hard && penalty.is_none(),
            ..Self::new(variables, literals)?
        })
    }

    /// The same formula as if its penalty had been given, unless it has no rows to lose by that.
    pub fn without_rows(&self) -> Option<Self> {
        self.has_rows.then(|| Self { has_rows: false, ..self.clone() })
    }

    /// The objective if just the clauses of negative weight were unsatisfied. No assignment has a lower one.
    pub fn least_objective(&self) -> f64 {
        self.weights.iter().flatten().fold(0.0, |sum, weight| sum + weight.min(0.0))
    }

    /// Calls the hard clauses after these lines, in order.
    pub fn with_hard_lines(self, hard_lines: Vec<usize>) -> Self {
        Self { hard_lines, ..self }
    }

    pub fn penalty(&self) -> Option<f64> {
        self.penalty
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[i32]> {
        split(&self.literals)
    }

    pub fn parities(&self) -> impl Iterator<Item = &[i32]> {
        split(&self.parities)
    }

    /// A hard clause has an infinite weight.
    pub fn weighted_clauses(&self) -> impl Iterator<Item = (&[i32], f64)> {
        self.clauses().zip(self.weights.iter().flatten().copied().chain(std::iter::repeat(1.0)))
    }
}

fn split(literals: &[i32]) -> impl Iterator<Item = &[i32]> {
    literals.split_inclusive(|&literal| literal == 0).map(|clause| &clause[..clause.len() - 1])
}

fn is_true(literal: i32, values: &[i32]) -> bool {
    (values[literal.unsigned_abs() as usize - 1] == 1) == (literal > 0)
}

fn bit(literal: i32) -> Bit {
    Bit { unit: literal.unsigned_abs() - 1, negated: literal < 0 }
}

/// The term that costs so much while a clause is unsatisfied.
fn failure(clause: &[i32], cost: f64) -> Term<f64> {
    Term { kind: TermKind::Product, bits: clause.iter().map(|&literal| !bit(literal)).collect(), cost }
}

impl Terms for Formula {
    fn terms(&self) -> (usize, impl Iterator<Item = Term<f64>>) {
        let clauses = self.weighted_clauses().map(|(clause, weight)| {
            failure(clause, self.penalty.filter(|_| weight.is_infinite()).unwrap_or(weight))
        });
        let parities = split(&self.parities).map(|parity| Term {
            kind: TermKind::Parity,
            bits: parity.iter().copied().map(bit).collect(),
            cost: -1.0,
        });
        (self.variables, clauses.chain(parities))
    }
}

impl Formulation for Formula {
    fn variables(&self) -> usize {
        self.variables
    }

    fn energy(&self) -> Energy {
        self.in_pairs()
    }

    fn native_energy(&self) -> Option<Energy> {
        let failures = self.weighted_clauses().map(|(clause, weight)| failure(clause, weight));
        if self.has_rows { with_rows(self.variables, failures) } else { self.as_they_are() }
    }

    fn bar_to_native(&self) -> Option<&'static str> {
        self.bar()
    }

    fn score(&self, values: &[i32]) -> Score {
        let holds = |&literal: &i32| is_true(literal, values);
        let failed = self.weighted_clauses().filter(|(clause, _)| !clause.iter().any(holds));
        if self.weights.is_none() {
            let is_even = |parity: &&[i32]| parity.iter().filter(|literal| holds(literal)).count() % 2 == 0;
            return Score::of_violations(failed.count() + split(&self.parities).filter(is_even).count());
        }
        let (hard, soft): (Vec<_>, Vec<_>) =
            failed.map(|clause| clause.1).partition(|weight| weight.is_infinite());
        Score::subject_to(soft.iter().fold(0.0, |sum, weight| sum + weight), hard.len())
    }

    fn broken(&self, values: &[i32], _: &Names) -> Vec<String> {
        let hard = self.weighted_clauses().filter(|(_, weight)| weight.is_infinite()).zip(&self.hard_lines);
        let broken = hard.filter(|((clause, _), _)| !clause.iter().any(|&literal| is_true(literal, values)));
        broken.map(|(_, line)| format!("line {line}")).collect()
    }

    fn encode(&self, values: &[i32]) -> Vec<bool> {
        self.with_helpers(values)
    }
}
