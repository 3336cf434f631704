//! Formulas in conjunctive normal form.

use super::{Formulation, Score, check_size, pairs};
use lehr_model::energy::{Bit, Energy};

/// Leave the fewest clauses unsatisfied.
///
/// A clause of more than two literals has helper units, numbered after the variables. With those at
/// their best, it adds 1 to the energy if all its literals fail, and otherwise nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    variables: usize,
    /// As DIMACS writes them: variables from 1, negative where negated, and 0 after each clause.
    literals: Vec<i32>,
    units: usize,
}

impl Formula {
    pub fn new(variables: usize, literals: Vec<i32>) -> Result<Self, String> {
        let mut formula = Self { variables, literals, units: variables };
        let mut terms = 0;
        formula.units += formula
            .failures()
            .inspect(|failures| terms += term_count(failures.len()))
            .map(|failures| helper_count(failures.len()))
            .sum::<usize>();
        check_size(formula.units, terms).map(|()| formula)
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[i32]> {
        self.literals.split_inclusive(|&literal| literal == 0).map(|clause| &clause[..clause.len() - 1])
    }

    /// For each clause that can fail, the bits that are all 1 when it does.
    fn failures(&self) -> impl Iterator<Item = Vec<Bit>> {
        self.clauses().filter_map(|clause| {
            let mut bits: Vec<_> = clause.iter().map(|&literal| !bit(literal)).collect();
            bits.sort_unstable();
            bits.dedup();
            bits.windows(2).all(|pair| pair[0] != !pair[1]).then_some(bits)
        })
    }
}

fn bit(literal: i32) -> Bit {
    Bit { unit: literal.unsigned_abs() - 1, negated: literal < 0 }
}

fn holds(bit: Bit, values: &[i32]) -> bool {
    (values[bit.unit as usize] == 1) != bit.negated
}

fn helper_count(literals: usize) -> usize {
    match literals {
        0..=2 => 0,
        3 => 1,
        _ => literals - 1,
    }
}

fn term_count(literals: usize) -> usize {
    match literals {
        0..=2 => 1,
        3 => 6,
        _ => 3 * literals - 4,
    }
}

/// `y (1 - a - b - c) + ab + ac + bc`.
fn add_triple(energy: &mut Energy, failures: &[Bit], helper: Bit) {
    energy.add_bit(helper, 1.0);
    failures.iter().for_each(|&failure| energy.add_bit_pair(helper, failure, -1.0));
    pairs(0..3).for_each(|(one, other)| energy.add_bit_pair(failures[one], failures[other], 1.0));
}

/// A helper between each two literals says that a later one holds. The literal at which the helpers
/// turn off costs 1 if it fails, and to turn on again gains nothing. Size and weights stay small
/// however long the clause is.
fn add_chain(energy: &mut Energy, failures: &[Bit], first_helper: u32) {
    energy.add_bit(failures[0], 1.0);
    for (helper, pair) in (first_helper..).zip(failures.windows(2)) {
        energy.add_bit_pair(helper.into(), pair[0], -1.0);
        energy.add_bit_pair(helper.into(), pair[1], 1.0);
        if helper > first_helper {
            energy.add_bit_pair(!Bit::from(helper - 1), helper.into(), 1.0);
        }
    }
}

impl Formulation for Formula {
    fn variables(&self) -> usize {
        self.variables
    }

    fn energy(&self) -> Energy {
        let mut energy = Energy::new(self.units);
        let mut helper = self.variables as u32;
        for failures in self.failures() {
            match failures[..] {
                [] => {}
                [only] => energy.add_bit(only, 1.0),
                [one, other] => energy.add_bit_pair(one, other, 1.0),
                [_, _, _] => add_triple(&mut energy, &failures, helper.into()),
                _ => add_chain(&mut energy, &failures, helper),
            }
            helper += helper_count(failures.len()) as u32;
        }
        energy
    }

    fn score(&self, values: &[i32]) -> Score {
        let fails = |clause: &&[i32]| !clause.iter().any(|&literal| holds(bit(literal), values));
        Score::of_violations(self.clauses().filter(fails).count())
    }

    fn encode(&self, values: &[i32]) -> Vec<bool> {
        let mut units: Vec<_> = values.iter().map(|&value| value == 1).collect();
        for failures in self.failures() {
            let failed = failures.iter().map(|&failure| holds(failure, values));
            match failures.len() {
                0..=2 => {}
                3 => units.push(failed.filter(|&failed| failed).count() > 1),
                length => {
                    let witness = failed.take_while(|&failed| failed).count();
                    units.extend((0..length - 1).map(|helper| helper < witness));
                }
            }
        }
        units
    }
}
