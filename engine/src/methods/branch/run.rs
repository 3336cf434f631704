//! One run: turns at the whole program alternate with turns at parts of it, around the best solution so far.

use super::cuts::strengthen;
use super::literal::Literal;
use super::neighbourhoods::{Neighbourhood, Surroundings};
use super::program::{Part, Program};
use super::propagator::Propagator;
use super::solver::{Outcome, Solver};
use crate::random::Random;
use crate::walks::{Ending, Walk};

/// The first turns take this many nominal nanoseconds, and this many more for each entry of the program.
const LEAST_TURN: u64 = 200_000;
const TURN_PER_ENTRY: u64 = 30;
/// Turns grow by their first length with every so many that find nothing better, up to this many times that length.
const TURNS_TO_GROW: u64 = 150;
const MOST_GROWTH: u64 = 16;
/// The nominal nanoseconds for each entry of the program, to cut a part out of it.
const CUTTING: u64 = 10;
/// Once there is a solution, the whole program gets one nanosecond in so many.
const WORK_PER_WHOLE: u64 = 4;
/// One turn in so many goes to the solver that has done worse, with the relaxation or without it.
const TURNS_PER_TRIAL: usize = 8;
/// The share of variables that a neighbourhood frees at first, and the factor by which a turn changes that.
const FIRST_SHARE: f64 = 0.2;
const ADAPTATION: f64 = 1.15;

/// A program without its forced variables, with what all runs on it share.
pub struct Tables {
    units: usize,
    /// The values that the rows force, and false for the variables of `open`.
    forced: Vec<bool>,
    open: Part,
    rows_of: Vec<Vec<u32>>,
    size: u64,
}

impl Tables {
    pub fn new(program: &Program, units: usize) -> Self {
        let state = Propagator::new(program);
        let fixed = |variable| state.value(variable).filter(|_| !state.is_refuted);
        let mut open = program.part(fixed);
        strengthen(&mut open.program);
        let mut rows_of = vec![Vec::new(); open.variables.len()];
        for (number, row) in (0..).zip(&open.program.rows) {
            row.terms.iter().for_each(|term| rows_of[term.0 as usize].push(number));
        }
        let forced = (0..program.variables()).map(|variable| fixed(variable) == Some(true)).collect();
        Self { units, forced, size: open.program.size() as u64, open, rows_of }
    }
}

pub struct Run<'a> {
    tables: &'a Tables,
    /// The solvers of the whole program: one without the relaxation, and perhaps one with it.
    wholes: Vec<Solver>,
    /// It works out what the variables that stay force on the others.
    cutter: Propagator,
    /// Each with the share that it frees for a solver without the relaxation, and for one with it.
    neighbourhoods: Vec<(Neighbourhood, [f64; 2])>,
    best: Option<(i64, Vec<bool>)>,
    is_exhausted: bool,
    idle_turns: u64,
    random: Random,
    /// Nominal nanoseconds: of a sweep, of the sweeps that have ended, and of the turns at parts.
    sweep_work: u64,
    swept: u64,
    part_work: u64,
    /// The work before the first solution.
    first_work: u64,
}

impl<'a> Run<'a> {
    pub fn new(tables: &'a Tables, given: Option<&[u32]>, mut random: Random, sweep_work: u64) -> Self {
        let Part { program, variables } = &tables.open;
        let guide = given.map(|levels| variables.iter().map(|&unit| levels.get(unit) > Some(&0)).collect());
        let mut solver =
            |relaxed| Solver::new(program, guide.clone(), relaxed, Random::new(random.word(), 0));
        let mut wholes = vec![solver(false)];
        wholes.extend(Some(solver(true)).filter(|solver| solver.relaxation.is_some()));
        let neighbourhoods =
            Neighbourhood::all(wholes.len() > 1).into_iter().map(|it| (it, [FIRST_SHARE; 2]));
        Self {
            tables,
            cutter: Propagator::new(program),
            neighbourhoods: neighbourhoods.collect(),
            wholes,
            best: None,
            is_exhausted: false,
            idle_turns: 0,
            random,
            sweep_work,
            swept: 0,
            part_work: 0,
            first_work: 0,
        }
    }

    fn work(&self) -> u64 {
        self.wholes.iter().map(Solver::work).sum::<u64>() + self.cutter.work + self.part_work
    }

    fn take_turn(&mut self) {
        let growth = (1 + self.idle_turns / TURNS_TO_GROW).min(MOST_GROWTH);
        let length = (LEAST_TURN + TURN_PER_ENTRY * self.tables.size) * growth;
        self.idle_turns += 1;
        if self.best.is_none() {
            let behind = (0..self.wholes.len()).min_by_key(|&index| self.wholes[index].work());
            self.solve_whole(if self.idle_turns == 1 { 0 } else { behind.unwrap_or(0) }, length);
            self.first_work = self.work();
        } else if (self.work() - self.first_work) * (WORK_PER_WHOLE - 1) < self.part_work * WORK_PER_WHOLE {
            let shares = |side: usize| self.neighbourhoods.iter().map(|it| it.1[side]).product();
            let side = self.choose([shares(0), shares(1)]);
            self.solve_whole(side.min(self.wholes.len() - 1), length);
        } else {
            self.solve_part(length);
        }
    }

    /// 1 for the relaxation and 0 for none: mostly the side that exhausts the larger shares within a turn.
    fn choose(&mut self, shares: [f64; 2]) -> usize {
        usize::from((shares[1] >= shares[0]) != (self.random.below(TURNS_PER_TRIAL) == 0))
    }

    fn solve_whole(&mut self, index: usize, length: u64) {
        let solver = &mut self.wholes[index];
        match solver.search(solver.work() + length) {
            Outcome::Found => self.accept(self.wholes[index].values()),
            Outcome::Exhausted => self.is_exhausted = true,
            Outcome::Paused => {}
        }
    }

    /// Solves a neighbourhood of the best solution, and widens the next one if that was easy.
    fn solve_part(&mut self, length: u64) {
        let index = self.random.below(self.neighbourhoods.len());
        let (neighbourhood, shares) = self.neighbourhoods[index];
        let side = self.choose(shares);
        let Some(mut solution) = self.best.as_ref().map(|best| best.1.clone()) else { return };
        let Part { program, variables } = self.cut(neighbourhood, shares[side], &solution);
        let mut values: Vec<_> = variables.iter().map(|&variable| solution[variable]).collect();
        let mut solver = Solver::new(&program, None, side == 1, Random::new(self.random.word(), 0));
        // An equal solution is welcome too, since it has other neighbours.
        solver.tighten(program.cost(&values) - i64::from(self.random.coin()), &values);
        let limit = solver.work() + length;
        let outcome = loop {
            match solver.search(limit) {
                Outcome::Found => values = solver.values(),
                outcome => break outcome,
            }
            solver.tighten(program.cost(&values) - 1, &values);
        };
        self.part_work += solver.work() + CUTTING * (self.tables.size + 4 * program.size() as u64);
        let was_easy = outcome == Outcome::Exhausted
            && (side == 0 || solver.relaxation.is_some() || program.rows.is_empty());
        let share = shares[side] * if was_easy { ADAPTATION } else { 1.0 / ADAPTATION };
        self.neighbourhoods[index].1[side] = share.clamp(1.0 / solution.len() as f64, 1.0);
        variables.into_iter().zip(values).for_each(|(variable, on)| solution[variable] = on);
        self.accept(solution);
    }

    fn cut(&mut self, neighbourhood: Neighbourhood, share: f64, solution: &[bool]) -> Part {
        let program = &self.tables.open.program;
        let fractions =
            self.wholes.iter().find_map(|it| it.relaxation.as_ref()).map_or(&[][..], |it| it.fractions());
        let around = Surroundings { program, rows_of: &self.tables.rows_of, solution, fractions };
        for (variable, stays) in neighbourhood.draw(&around, share, &mut self.random).into_iter().enumerate()
        {
            if stays && self.cutter.value(variable).is_none() {
                self.cutter.decide(Literal::new(variable, solution[variable]));
            }
        }
        // These are values of a solution, so they lead to no conflict.
        self.cutter.propagate();
        let part = program.part(|variable| self.cutter.value(variable));
        self.cutter.backtrack(0, |_| {});
        part
    }

    /// Takes a solution that is no worse than the best.
    fn accept(&mut self, solution: Vec<bool>) {
        let cost = self.tables.open.program.cost(&solution);
        if self.best.as_ref().is_none_or(|best| cost < best.0) {
            self.wholes.iter_mut().for_each(|solver| solver.tighten(cost - 1, &solution));
            self.idle_turns = 0;
        }
        self.best = Some((cost, solution));
    }
}

impl Walk for Run<'_> {
    fn go_on(&mut self, _: bool) -> bool {
        let end = self.swept + self.sweep_work;
        if self.work() < end || self.idle_turns == 0 && self.best.is_none() {
            self.take_turn();
        }
        let has_ended = self.is_exhausted || self.work() >= end;
        self.swept = if has_ended { end } else { self.swept };
        has_ended
    }

    fn ending(&self) -> Option<Ending> {
        self.is_exhausted.then_some(if self.best.is_some() { Ending::Optimal } else { Ending::Infeasible })
    }

    fn levels(&self) -> Vec<u32> {
        let values = self.best.as_ref().map_or_else(|| self.wholes[0].values(), |best| best.1.clone());
        let mut all = self.tables.forced.clone();
        self.tables.open.variables.iter().zip(values).for_each(|(&variable, on)| all[variable] = on);
        all[..self.tables.units].iter().map(|&on| on.into()).collect()
    }

    fn restart(&mut self, levels: &[u32]) {
        *self = Self::new(self.tables, Some(levels), self.random.clone(), self.sweep_work);
    }

    fn nominal_seconds(&self) -> f64 {
        self.work() as f64 * 1e-9
    }
}
