//! A plan as a linear program over variables of 0 and 1, and the part of one that is left once some are fixed.

use lehr_model::energy::Bit;
use lehr_model::plan::Plan;
use lehr_model::rows::{Integer, Product, Row};

/// About what a broken row costs in an elastic program, before any of it is mended.
const BROKEN_ROW: u64 = 256;

/// Minimise the costs of the variables that are 1, subject to the rows.
#[derive(Debug)]
pub struct Program {
    pub costs: Vec<i64>,
    pub rows: Vec<Row>,
}

/// The variables of a program that are still open, as a program of their own.
pub struct Part {
    pub program: Program,
    /// The number that each of its variables has in the whole.
    pub variables: Vec<usize>,
}

/// A program, with what it takes to cut parts out of it.
pub struct Indexed {
    pub program: Program,
    /// The rows that each variable is in.
    pub rows_of: Vec<Vec<u32>>,
    /// [`Program::size`].
    pub size: u64,
}

impl Indexed {
    pub fn new(program: Program) -> Self {
        let mut rows_of = vec![Vec::new(); program.variables()];
        for (number, row) in (0..).zip(&program.rows) {
            row.terms.iter().for_each(|term| rows_of[term.0 as usize].push(number));
        }
        Self { size: program.size() as u64, program, rows_of }
    }
}

impl Program {
    /// The first variables are the plan's units. Each link adds one more, which is the product of two of them.
    pub fn of(plan: &Plan, clamps: &[(usize, u32)]) -> Self {
        let network = &plan.network;
        let weights_of = |unit| network.links(unit).map(|link| i64::from(link.1)).sum::<i64>();
        let mut costs: Vec<_> =
            (0..plan.units()).map(|unit| weights_of(unit) - network.field(unit)).collect();
        let mut rows = plan.rows.rows.clone();
        rows.extend(plan.rows.products.iter().flat_map(Product::rows));
        for unit in 0..plan.units() {
            for (other, weight) in network.links(unit).filter(|link| link.0 > unit) {
                let cost = -2 * i64::from(weight);
                let factors = costly_pair([unit, other], cost, &mut costs).into();
                rows.extend(Product { unit: costs.len() as u32, factors }.rows());
                costs.push(cost.abs());
            }
        }
        let held =
            |&(unit, level): &(usize, u32)| Row::clause([Bit { unit: unit as u32, negated: level == 0 }]);
        rows.extend(clamps.iter().map(held));
        let factor = costs.iter().fold(0, |factor, &cost| num_integer::gcd(factor, cost)).max(1);
        costs.iter_mut().for_each(|cost| *cost /= factor);
        // A row that nothing satisfies is broken in every answer, and must not end the search for the best of them.
        rows.retain(Row::can_hold);
        Self { costs, rows }
    }

    pub fn variables(&self) -> usize {
        self.costs.len()
    }

    /// The variables and the entries of all rows.
    pub fn size(&self) -> usize {
        self.variables() + self.rows.iter().map(|row| row.terms.len()).sum::<usize>()
    }

    pub fn cost(&self, values: &[bool]) -> i64 {
        self.costs.iter().zip(values).map(|(cost, &on)| cost * i64::from(on)).sum()
    }

    /// The same rows, where each that `values` break has the digits of one more integer, which makes up for that when
    /// they are all 1. Only those cost, by their share of it.
    pub fn elastic(&self, values: &[bool]) -> Self {
        let mut costs = vec![0; self.variables()];
        let mut rows = self.rows.clone();
        for row in &mut rows {
            let shortfall = row.shortfall(values);
            let digits = Integer { first: costs.len() as u32, span: shortfall.unsigned_abs() };
            for (unit, worth) in digits.units().map(|unit| (unit, digits.place_value(unit))) {
                row.terms.push((unit, shortfall.signum() * worth as i64));
                costs.push((BROKEN_ROW * worth).div_ceil(digits.span) as i64);
            }
        }
        Self { costs, rows }
    }

    /// What is left when the variables for which `fixed` has a value keep it.
    pub fn part(&self, fixed: impl Fn(usize) -> Option<bool>) -> Part {
        let variables: Vec<_> = (0..self.variables()).filter(|&variable| fixed(variable).is_none()).collect();
        let mut places = vec![0; self.variables()];
        (0..).zip(&variables).for_each(|(place, &variable)| places[variable] = place);
        let mut rows = Vec::new();
        let mut terms = Vec::new();
        for row in &self.rows {
            let mut constant = 0;
            let [mut lowest, mut highest] = [0; 2];
            terms.clear();
            for &(variable, coefficient) in &row.terms {
                match fixed(variable as usize) {
                    Some(on) => constant += coefficient * i64::from(on),
                    None => {
                        terms.push((places[variable as usize], coefficient));
                        lowest += coefficient.min(0);
                        highest += coefficient.max(0);
                    }
                }
            }
            let bounds = [row.least - constant, row.most - constant];
            if bounds[0] > lowest || bounds[1] < highest {
                rows.push(capped(Row::reduced(terms.clone(), bounds)));
            }
        }
        let costs = variables.iter().map(|&variable| self.costs[variable]).collect();
        Part { program: Self { costs, rows }, variables }
    }
}

/// Writes `cost * x * y` as the size of the cost times two bits, and moves the difference into the linear `costs`.
/// Of the two ways to do so it takes the one that shrinks those, which gives a soft clause its own form back.
fn costly_pair([x, y]: [usize; 2], cost: i64, costs: &mut [i64]) -> [Bit; 2] {
    let negated = match cost > 0 {
        true => [costs[x] < 0 && costs[y] < 0; 2],
        false => [costs[x] < costs[y], costs[x] >= costs[y]],
    };
    costs[x] += cost * i64::from(negated[1]);
    costs[y] += cost * i64::from(negated[0]);
    [Bit { unit: x as u32, negated: negated[0] }, Bit { unit: y as u32, negated: negated[1] }]
}

/// An inequality with no coefficient larger than the most by which it can be broken. The same values keep it, but
/// fewer fractions do.
pub fn capped(mut row: Row) -> Row {
    let [lowest, highest] = row.reach();
    let shortfall = row.least - lowest;
    let excess = highest - row.most;
    if (shortfall > 0) != (excess > 0) {
        let cap = shortfall.max(excess);
        row.terms.iter_mut().for_each(|term| term.1 = term.1.clamp(-cap, cap));
        let [lowest, highest] = row.reach();
        row.least = lowest + shortfall;
        row.most = highest - excess;
    }
    row
}
