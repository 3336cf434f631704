//! Improves a solution by solving parts of its program again, while the other variables stay as they are.

use super::literal::Literal;
use super::neighbourhoods::{Neighbourhood, Surroundings};
use super::program::{Indexed, Part};
use super::propagator::Propagator;
use super::solver::{Outcome, Solver};
use crate::random::Random;
use std::sync::Arc;

/// The nominal nanoseconds of any turn, and for each entry of the program to cut a part out of it.
const LEAST_WORK: u64 = 2000;
const CUTTING: u64 = 10;
/// One turn in so many goes to the solver that has done worse, with the relaxation or without it.
const TURNS_PER_TRIAL: usize = 8;
/// The share of variables that a neighbourhood frees at first, and the factor by which a turn changes that.
const FIRST_SHARE: f64 = 0.2;
const ADAPTATION: f64 = 1.15;

pub struct Parts {
    whole: Arc<Indexed>,
    pub solution: Vec<bool>,
    /// It works out what the variables that stay force on the others.
    cutter: Propagator,
    /// Each with the share that it frees for a solver without the relaxation, and for one with it.
    neighbourhoods: Vec<(Neighbourhood, [f64; 2])>,
    /// The nominal nanoseconds of all but the cutter.
    work: u64,
}

impl Parts {
    pub fn new(whole: Arc<Indexed>, solution: Vec<bool>, has_fractions: bool) -> Self {
        let neighbourhoods =
            Neighbourhood::all(has_fractions).into_iter().map(|it| (it, [FIRST_SHARE; 2])).collect();
        Self { cutter: Propagator::new(&whole.program), whole, solution, neighbourhoods, work: 0 }
    }

    /// Nominal nanoseconds since it was made.
    pub fn work(&self) -> u64 {
        self.work + self.cutter.work
    }

    pub fn cost(&self) -> i64 {
        self.whole.program.cost(&self.solution)
    }

    /// Whether the next turn at the whole program should use the relaxation, by how that has done on parts.
    pub fn favours_relaxation(&self, random: &mut Random) -> bool {
        let shares = |side: usize| self.neighbourhoods.iter().map(|it| it.1[side]).product();
        relaxes([shares(0), shares(1)], random)
    }

    /// Solves one neighbourhood for about `length` nanoseconds, and widens the next of its kind if that was enough.
    /// `fractions` are those of the whole program's relaxation.
    pub fn take_turn(&mut self, length: u64, fractions: &[f64], random: &mut Random) {
        let index = random.below(self.neighbourhoods.len());
        let (neighbourhood, shares) = self.neighbourhoods[index];
        let relaxed = relaxes(shares, random);
        let share = shares[usize::from(relaxed)];
        let around = Surroundings { whole: &self.whole, solution: &self.solution, fractions };
        let Part { program, variables } = self.cut(&neighbourhood.draw(&around, share, random));
        let mut values: Vec<_> = variables.iter().map(|&variable| self.solution[variable]).collect();
        let mut solver = Solver::new(&program, relaxed, Random::new(random.word(), 0));
        // An equal solution is welcome too, since it has other neighbours.
        solver.tighten(program.cost(&values) - i64::from(random.coin()), &values);
        let limit = solver.work() + length;
        let outcome = loop {
            match solver.search(limit) {
                Outcome::Found => values = solver.values(),
                outcome => break outcome,
            }
            solver.tighten(program.cost(&values) - 1, &values);
        };
        self.work += LEAST_WORK + solver.work() + CUTTING * (self.whole.size + 4 * program.size() as u64);
        let was_too_large = relaxed && solver.relaxation.is_none() && !program.rows.is_empty();
        let factor =
            if outcome == Outcome::Exhausted && !was_too_large { ADAPTATION } else { 1.0 / ADAPTATION };
        self.neighbourhoods[index].1[usize::from(relaxed)] =
            (share * factor).max(1.0 / self.solution.len() as f64).min(1.0);
        variables.into_iter().zip(values).for_each(|(variable, on)| self.solution[variable] = on);
    }

    /// The part that is left when the variables that `stay` keep their values.
    fn cut(&mut self, stay: &[bool]) -> Part {
        for variable in (0..stay.len()).filter(|&variable| stay[variable]) {
            if self.cutter.value(variable).is_none() {
                self.cutter.decide(Literal::new(variable, self.solution[variable]));
            }
        }
        // These are values of a solution, so they lead to no conflict.
        self.cutter.propagate();
        let part = self.whole.program.part(|variable| self.cutter.value(variable));
        self.cutter.backtrack(0, |_| {});
        part
    }
}

/// Whether to use the relaxation: mostly if that exhausts the larger of these shares within a turn.
fn relaxes(shares: [f64; 2], random: &mut Random) -> bool {
    (shares[1] >= shares[0]) != (random.below(TURNS_PER_TRIAL) == 0)
}
