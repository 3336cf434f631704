//! Lists every valid assignment of a small problem, from which samples are then drawn independently.

use super::factors::{Factors, Term, nth_value, span};
use super::walker::weight;
use lehr_engine::Random;

/// A list is given up past so many values in all, so many steps of the search, or so many steps of scoring.
const MOST_VALUES: usize = 1 << 22;
const MOST_STEPS: usize = 1 << 24;
const MOST_SCORING: usize = 1 << 27;

pub struct Listing {
    variables: usize,
    /// The values of the variables, one assignment after another.
    values: Vec<i32>,
    objectives: Vec<f64>,
    /// 1 if the objective is minimised, and -1 if it is maximised.
    sign: f64,
}

/// The Boltzmann distribution of a listing at one temperature.
pub struct Distribution<'a> {
    listing: &'a Listing,
    /// The total weight of each assignment and those before it.
    cumulative: Vec<f64>,
    /// The exact variance of the objective.
    pub variance: f64,
}

impl Listing {
    /// Lists the valid assignments. None if they are too many, or too hard to find.
    pub fn of(factors: &Factors) -> Option<Self> {
        let variables = factors.domains.len();
        let most = (MOST_VALUES / variables.max(1)).min(MOST_SCORING / factors.size().max(1));
        let sign = factors.problem.sense().sign();
        let mut listing = Self { variables, values: Vec::new(), objectives: Vec::new(), sign };
        let (count, candidates) = Search::new(factors).run(most)?;
        for values in (0..count).map(|place| &candidates[place * variables..][..variables]) {
            if let Some(objective) = factors.problem.score(values).attained() {
                listing.values.extend(values);
                listing.objectives.push(objective);
            }
        }
        Some(listing)
    }

    pub fn is_empty(&self) -> bool {
        self.objectives.is_empty()
    }

    pub fn at(&self, temp: f64) -> Distribution<'_> {
        let energies = self.objectives.iter().map(|objective| self.sign * objective);
        let lowest = energies.clone().fold(f64::INFINITY, f64::min);
        let excesses = energies.map(|energy| energy - lowest);
        let weights: Vec<_> = excesses.clone().map(|excess| weight(1.0 / temp, excess)).collect();
        let mut total = 0.0;
        let running_total = |weight: &f64| {
            total += weight;
            total
        };
        let cumulative = weights.iter().map(running_total).collect();
        let mean_of = |quantity: &dyn Fn(f64) -> f64| {
            excesses.clone().zip(&weights).map(|(excess, weight)| quantity(excess) * weight).sum::<f64>()
                / total
        };
        let mean = mean_of(&|excess| excess);
        Distribution {
            listing: self,
            cumulative,
            variance: mean_of(&|excess| (excess - mean) * (excess - mean)),
        }
    }
}

impl Distribution<'_> {
    /// An assignment with its objective.
    pub fn draw(&self, random: &mut Random) -> (&[i32], f64) {
        let Listing { variables, values, objectives, .. } = self.listing;
        let last = objectives.len() - 1;
        let ticket = random.uniform() * self.cumulative[last];
        let place = self.cumulative[..last].partition_point(|&total| total <= ticket);
        (&values[place * variables..][..*variables], objectives[place])
    }
}

/// A term of a row, with the bounds that stand for it until its last free variable has a value.
struct OpenTerm<'a> {
    row: usize,
    term: &'a Term,
    reach: [f64; 2],
}

/// A depth-first search that gives the free variables their values in turn, and turns back where a row cannot hold.
struct Search<'a> {
    factors: &'a Factors<'a>,
    values: Vec<i32>,
    /// The lowest and the highest sum that each row can still have.
    reaches: Vec<[f64; 2]>,
    /// For each variable, the terms in which it is the last that is free.
    closing: Vec<Vec<OpenTerm<'a>>>,
    /// In a permutation, how many variables have each value so far.
    uses: Vec<i32>,
}

impl<'a> Search<'a> {
    fn new(factors: &'a Factors<'a>) -> Self {
        let values: Vec<_> = factors.domains.iter().map(|domain| domain.lowest()).collect();
        let is_free = |variable: &usize| span(factors.domains[*variable]) > 0;
        let mut closing: Vec<_> = values.iter().map(|_| Vec::new()).collect();
        let mut reaches = vec![[0.0; 2]; factors.rows.len()];
        for (row, sums) in reaches.iter_mut().enumerate() {
            for term in &factors.rows[row].terms {
                let reach = term.reach(&factors.domains);
                *sums = [sums[0] + reach[0], sums[1] + reach[1]];
                if let Some(last) = term.variables().into_iter().rfind(is_free) {
                    closing[last].push(OpenTerm { row, term, reach });
                }
            }
        }
        let mut uses = vec![0; values.len()];
        for variable in (0..values.len()).filter(|variable| factors.is_permutation && !is_free(variable)) {
            uses[values[variable] as usize] += 1;
        }
        Self { factors, values, reaches, closing, uses }
    }

    /// Counts the value of a variable in, or with a `sign` of -1 out again.
    fn count(&mut self, variable: usize, sign: i32) {
        for OpenTerm { row, term, reach } in &self.closing[variable] {
            let value = self.factors.evaluate(term, |other| self.values[other]);
            for (sum, bound) in self.reaches[*row].iter_mut().zip(reach) {
                *sum += f64::from(sign) * (value - bound);
            }
        }
        if self.factors.is_permutation {
            self.uses[self.values[variable] as usize] += sign;
        }
    }

    /// Whether the values up to that of a variable may lead to a valid assignment.
    fn is_open(&self, variable: usize) -> bool {
        let may_hold =
            |row: usize| self.factors.rows[row].may_hold(self.reaches[row][0], self.reaches[row][1]);
        let repeats = self.factors.is_permutation && self.uses[self.values[variable] as usize] > 1;
        !repeats && self.closing[variable].iter().all(|term| may_hold(term.row))
    }

    /// The number of assignments that may be valid, and their values. None if they are more than `most`.
    fn run(mut self, most: usize) -> Option<(usize, Vec<i32>)> {
        let Factors { free, domains, .. } = self.factors;
        let mut found = (0, Vec::new());
        // For each free variable down to the deepest, how many of its values have been tried.
        let mut tried = vec![0];
        let mut steps = 0;
        while let Some(&strides) = tried.last() {
            let depth = tried.len() - 1;
            match free.get(depth) {
                None => {
                    found.0 += 1;
                    found.1.extend(&self.values);
                    tried.pop();
                }
                Some(&variable) => {
                    steps += 1 + self.closing[variable].len();
                    if strides > 0 {
                        self.count(variable, -1);
                    }
                    if strides > span(domains[variable]) {
                        tried.pop();
                        continue;
                    }
                    tried[depth] += 1;
                    self.values[variable] = nth_value(domains[variable], strides);
                    self.count(variable, 1);
                    tried.extend(self.is_open(variable).then_some(0));
                }
            }
            if found.0 > most || steps > MOST_STEPS {
                return None;
            }
        }
        Some(found)
    }
}
