//! A problem as terms and rows over its own variables, with no helper units, penalties or rounded weights.

use lehr_model::energy::Bit;
use lehr_model::rows::MAX_ROW_SIZE;
use lehr_problems::encodings::{Constrained, Edge, Formula, Problem, Values};

/// A sum within this share of its row's size from a bound is too near to judge, and the problem itself is asked.
const NEAR_BOUND: f64 = 1e-7;

/// What a term makes of its variables, before its weight.
#[derive(Clone, Copy)]
enum Shape {
    /// The product of their values, where a negated one counts as 1 minus its value.
    Product,
    /// 1 if an even number of these literals hold.
    Even,
    /// 1 if two variables have the same value.
    Same,
    /// The distance from the value of one variable to that of another.
    Distance,
}

pub struct Term {
    shape: Shape,
    weight: f64,
    /// The `unit` of each is the number of a variable.
    factors: Vec<Bit>,
}

impl Term {
    fn new(shape: Shape, weight: f64, factors: impl IntoIterator<Item = impl Into<Bit>>) -> Self {
        Self { shape, weight, factors: factors.into_iter().map(Into::into).collect() }
    }

    /// Each once, in order.
    pub fn variables(&self) -> Vec<usize> {
        let mut variables: Vec<_> = self.factors.iter().map(|factor| factor.unit as usize).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// That of a product of one factor.
    fn slope(&self) -> Option<f64> {
        let [only] = self.factors[..] else { return None };
        Some(if only.negated { -self.weight } else { self.weight })
    }

    /// The lowest and the highest value of a product, or bounds beyond those.
    pub fn reach(&self, domains: &[Values]) -> [f64; 2] {
        self.factors.iter().fold([self.weight; 2], |[low, high], factor| {
            let [from, to] = domains[factor.unit as usize].ends().map(|end| literal(*factor, end));
            let corners = [low * from, low * to, high * from, high * to];
            [corners.into_iter().fold(f64::MAX, f64::min), corners.into_iter().fold(f64::MIN, f64::max)]
        })
    }
}

#[inline]
fn literal(factor: Bit, value: i32) -> f64 {
    if factor.negated { 1.0 - f64::from(value) } else { f64::from(value) }
}

/// A sum of products that has to lie between two bounds.
pub struct Row<'a> {
    /// Their weights are multiples of one power of two, so that every sum of them is exact and none drifts.
    pub terms: Vec<Term>,
    bounds: [f64; 2],
    /// A sum nearer than this to a bound is judged by `original`. It is 0 for a row of whole numbers.
    margin: f64,
    /// The model that has this row, and its number there.
    original: Option<(&'a Constrained, usize)>,
    /// Those of its variables that are free, each once and in order.
    pub variables: Vec<usize>,
    /// The mean size of its weights.
    pub scale: f64,
}

impl<'a> Row<'a> {
    /// At least one of these literals holds.
    fn clause(literals: impl IntoIterator<Item = Bit>) -> Self {
        let terms = literals.into_iter().map(|bit| Term::new(Shape::Product, 1.0, [bit])).collect();
        let bounds = [1.0, f64::INFINITY];
        Self { terms, bounds, margin: 0.0, original: None, variables: Vec::new(), scale: 1.0 }
    }

    fn of(model: &'a Constrained, number: usize, domains: &[Values]) -> Self {
        let constraint = &model.model.constraints[number];
        let term =
            |(weight, factors): (f64, &[Bit])| Term::new(Shape::Product, weight, factors.iter().copied());
        let mut terms: Vec<_> = constraint.sum.terms().filter(|term| term.0 != 0.0).map(term).collect();
        let largest =
            |term: &Term| term.reach(domains).into_iter().fold(0.0, |most, end| end.abs().max(most));
        let size: f64 = terms.iter().map(largest).sum();
        let bounds = constraint.bounds.into_iter().filter(|bound| bound.is_finite());
        let mut numbers = terms.iter().map(|term| term.weight).chain(bounds.clone());
        let mut margin = 0.0;
        if size >= MAX_ROW_SIZE || numbers.any(|number| number.fract() != 0.0) {
            margin = NEAR_BOUND * (size + bounds.map(f64::abs).sum::<f64>());
            let quantum = libm::scalbn(1.0, libm::frexp(size).1 - 52);
            for term in &mut terms {
                margin += quantum * largest(term) / term.weight.abs();
                term.weight = (term.weight / quantum).round() * quantum;
            }
        }
        let scale = terms.iter().map(|term| term.weight.abs()).sum::<f64>() / terms.len().max(1) as f64;
        let original = Some((model, number)).filter(|_| margin > 0.0);
        Self { terms, bounds: constraint.bounds, margin, original, variables: Vec::new(), scale }
    }

    /// Whether some sum from `low` to `high` may satisfy it.
    #[inline]
    pub fn may_hold(&self, low: f64, high: f64) -> bool {
        high >= self.bounds[0] - self.margin && low <= self.bounds[1] + self.margin
    }

    /// Whether it holds at these values, whose sum is given.
    #[inline]
    pub fn holds(&self, sum: f64, values: &[i32]) -> bool {
        let is_clear = self.bounds[0] + self.margin <= sum && sum <= self.bounds[1] - self.margin;
        is_clear
            || (self.may_hold(sum, sum)
                && self.original.is_some_and(|(model, number)| model.holds(number, values)))
    }

    /// What a sum has to gain to reach the nearer bound.
    #[inline]
    pub fn shortfall(&self, sum: f64) -> f64 {
        sum.max(self.bounds[0]).min(self.bounds[1]) - sum
    }
}

/// Where a variable stands in a row.
pub struct Entry {
    pub row: usize,
    /// The places of its terms among those of the row.
    terms: Vec<usize>,
    /// What the row's sum gains as the variable rises by 1, unless that depends on any value.
    slope: Option<f64>,
}

/// An energy and the rows that every assignment has to satisfy.
pub struct Factors<'a> {
    pub problem: &'a Problem,
    /// A clamped variable has a range of one value.
    pub domains: Vec<Values>,
    /// The variables that have more than one value.
    pub free: Vec<usize>,
    /// Whether no two variables may have the same value.
    pub is_permutation: bool,
    pub rows: Vec<Row<'a>>,
    /// The entries that each variable has in rows, in the order of the rows.
    pub entries: Vec<Vec<Entry>>,
    /// The terms add up to the objective, or its negative if that is maximised, but for a constant.
    terms: Vec<Term>,
    /// For each variable, the places of its terms.
    terms_of: Vec<Vec<usize>>,
}

impl<'a> Factors<'a> {
    /// Each of `fixed` is a variable with the value that it keeps.
    pub fn new(problem: &'a Problem, fixed: impl IntoIterator<Item = (usize, i32)>) -> Self {
        let count = problem.variables();
        let mut factors = Self {
            problem,
            domains: (0..count).map(|variable| problem.values_of(variable)).collect(),
            free: Vec::new(),
            is_permutation: matches!(problem, Problem::Tour(_) | Problem::Assignment(_)),
            rows: Vec::new(),
            entries: (0..count).map(|_| Vec::new()).collect(),
            terms: Vec::new(),
            terms_of: vec![Vec::new(); count],
        };
        factors.translate();
        fixed
            .into_iter()
            .for_each(|(variable, value)| factors.domains[variable] = Values::Range(value, value));
        factors.index();
        factors
    }

    fn add(&mut self, shape: Shape, weight: f64, factors: impl IntoIterator<Item = impl Into<Bit>>) {
        if weight != 0.0 {
            self.terms.push(Term::new(shape, self.problem.sense().sign() * weight, factors));
        }
    }

    fn translate(&mut self) {
        let count = self.domains.len() as u32;
        match self.problem {
            Problem::MaxCut(graph) => {
                graph
                    .edges
                    .iter()
                    .for_each(|edge| self.add(Shape::Same, -edge.weight, [edge.ends.0, edge.ends.1]));
            }
            Problem::Quadratic(model) => {
                for &Edge { ends: (i, j), weight } in &model.terms {
                    self.add(Shape::Product, weight, [i].into_iter().chain((i != j).then_some(j)));
                }
            }
            Problem::Polynomial(model) => {
                for (factors, weight) in model.monomials() {
                    self.add(Shape::Product, *weight, factors.iter().copied());
                }
            }
            Problem::Colouring(graph) => {
                graph.edges().iter().for_each(|&(i, j)| self.add(Shape::Same, 1.0, [i, j]));
            }
            Problem::Formula(formula) => self.translate_formula(formula),
            Problem::IndependentSet(set) => {
                let all = Vec::from_iter(0..count);
                all.iter().for_each(|&vertex| self.add(Shape::Product, 1.0, [vertex]));
                self.rows
                    .extend(set.conflicts(&all).map(|(i, j)| Row::clause([!Bit::from(i), !Bit::from(j)])));
            }
            Problem::Tour(_) => {
                (0..count)
                    .for_each(|position| self.add(Shape::Distance, 1.0, [position, (position + 1) % count]));
            }
            Problem::Assignment(assignment) => {
                for (cell, &flow) in (0..).zip(&assignment.matrices().flows) {
                    self.add(Shape::Distance, flow, [cell / count, cell % count]);
                }
            }
            Problem::Constrained(constrained) => {
                for (weight, factors) in constrained.model.objective.terms() {
                    self.add(Shape::Product, weight, factors.iter().copied());
                }
                let numbers = 0..constrained.model.constraints.len();
                self.rows = numbers.map(|number| Row::of(constrained, number, &self.domains)).collect();
            }
        }
    }

    fn translate_formula(&mut self, formula: &Formula) {
        let bit = |&literal: &i32| Bit { unit: literal.unsigned_abs() - 1, negated: literal < 0 };
        for (clause, weight) in formula.weighted_clauses() {
            if weight.is_infinite() {
                self.rows.push(Row::clause(clause.iter().map(bit)));
            } else {
                self.add(Shape::Product, weight, clause.iter().map(|literal| !bit(literal)));
            }
        }
        formula.parities().for_each(|parity| self.add(Shape::Even, 1.0, parity.iter().map(bit)));
    }

    /// Lists the free variables, and where each variable stands.
    fn index(&mut self) {
        let is_free = |variable: usize| matches!(self.domains[variable].ends(), [low, high] if low < high);
        self.free = (0..self.domains.len()).filter(|&variable| is_free(variable)).collect();
        for (place, term) in self.terms.iter().enumerate() {
            term.variables().into_iter().for_each(|variable| self.terms_of[variable].push(place));
        }
        for (number, row) in self.rows.iter_mut().enumerate() {
            for (place, term) in row.terms.iter().enumerate() {
                for variable in term.variables().into_iter().filter(|&variable| is_free(variable)) {
                    match self.entries[variable].last_mut().filter(|entry| entry.row == number) {
                        Some(entry) => {
                            entry.terms.push(place);
                            entry.slope = entry.slope.zip(term.slope()).map(|(sum, more)| sum + more);
                        }
                        None => {
                            self.entries[variable].push(Entry {
                                row: number,
                                terms: vec![place],
                                slope: term.slope(),
                            });
                            row.variables.push(variable);
                        }
                    }
                }
            }
            row.variables.sort_unstable();
        }
    }

    /// The value of a term, where `value` gives that of each variable.
    #[inline]
    pub fn evaluate(&self, term: &Term, value: impl Fn(usize) -> i32) -> f64 {
        let of = |place: usize| value(term.factors[place].unit as usize);
        let literals = term.factors.iter().map(|&factor| literal(factor, value(factor.unit as usize)));
        term.weight
            * match term.shape {
                Shape::Product => literals.product(),
                Shape::Even => f64::from(literals.filter(|&holds| holds == 1.0).count() % 2 == 0),
                Shape::Same => f64::from(of(0) == of(1)),
                Shape::Distance => self.distance(of(0) as usize, of(1) as usize),
            }
    }

    /// The distance between two cities or sites.
    fn distance(&self, from: usize, to: usize) -> f64 {
        match self.problem {
            Problem::Tour(tour) => tour.distances().between(from, to),
            Problem::Assignment(assignment) => assignment.matrices().distance(from, to),
            _ => unreachable!("only tours and assignments have terms of distance"),
        }
    }

    #[inline]
    fn change(&self, term: &Term, values: &[i32], variable: usize, to: i32) -> f64 {
        self.evaluate(term, |other| if other == variable { to } else { values[other] })
            - self.evaluate(term, |other| values[other])
    }

    pub fn energy(&self, values: &[i32]) -> f64 {
        self.terms.iter().map(|term| self.evaluate(term, |variable| values[variable])).sum()
    }

    /// What the energy gains if one variable takes another value.
    pub fn energy_change(&self, values: &[i32], variable: usize, to: i32) -> f64 {
        self.terms_of[variable].iter().map(|&term| self.change(&self.terms[term], values, variable, to)).sum()
    }

    /// What the sum of an entry's row gains if its variable takes another value.
    #[inline]
    pub fn sum_change(&self, entry: &Entry, values: &[i32], variable: usize, to: i32) -> f64 {
        if let Some(slope) = entry.slope {
            return slope * (f64::from(to) - f64::from(values[variable]));
        }
        let terms = &self.rows[entry.row].terms;
        entry.terms.iter().map(|&term| self.change(&terms[term], values, variable, to)).sum()
    }

    /// About the steps that it takes to score one assignment.
    pub fn size(&self) -> usize {
        let terms = self.terms.iter().chain(self.rows.iter().flat_map(|row| &row.terms));
        self.domains.len() + terms.map(|term| term.factors.len()).sum::<usize>()
    }
}

/// The distance from one value of a domain to the next.
pub fn stride(domain: Values) -> i64 {
    if domain == Values::Spin { 2 } else { 1 }
}

/// The number of strides from the lowest value of a domain to its highest.
pub fn span(domain: Values) -> i64 {
    let [lowest, highest] = domain.ends().map(i64::from);
    (highest - lowest) / stride(domain)
}

/// The value that is so many strides above the lowest.
pub fn nth_value(domain: Values, strides: i64) -> i32 {
    (i64::from(domain.lowest()) + strides * stride(domain)) as i32
}
