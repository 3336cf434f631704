//! One run. Turns at the whole program alternate with turns of a repair until there is a solution, and from then on
//! with turns at parts of the best solution so far.

use super::parts::Parts;
use super::repair::Repair;
use super::solver::{Outcome, Solver};
use super::tables::Tables;
use crate::random::Random;
use crate::walks::{Ending, Walk};

/// The first turns take this many nominal nanoseconds, and this many more for each entry of the program.
const LEAST_TURN: u64 = 200_000;
const TURN_PER_ENTRY: u64 = 30;
/// Turns grow by their first length with every so many that find nothing better, up to this many times that length.
const TURNS_TO_GROW: u64 = 150;
const MOST_GROWTH: u64 = 16;
/// Once there is a solution, parts get this many times the work of the whole program.
const PARTS_PER_WHOLE: u64 = 3;

pub struct Run<'a> {
    tables: &'a Tables,
    /// The solvers of the whole program: one without the relaxation, and perhaps one with it.
    wholes: Vec<Solver>,
    repair: Repair<'a>,
    /// It has the best solution, once there is one.
    parts: Option<Parts>,
    is_exhausted: bool,
    /// The turns since the last better solution.
    idle_turns: u64,
    random: Random,
    /// Nominal nanoseconds: of a sweep, of the sweeps that have ended, and of the wholes before the first solution.
    sweep_work: u64,
    swept: u64,
    first_work: u64,
}

impl<'a> Run<'a> {
    pub fn new(tables: &'a Tables, start: Option<&[u32]>, mut random: Random, sweep_work: u64) -> Self {
        let program = &tables.open.program;
        let [mut plain, relaxed] =
            [false, true].map(|relaxed| Solver::new(program, relaxed, Random::new(random.word(), 0)));
        start.inspect(|levels| plain.follow(&tables.values(levels)));
        Self {
            tables,
            wholes: [plain].into_iter().chain(relaxed.relaxation.is_some().then_some(relaxed)).collect(),
            repair: Repair::new(program),
            parts: None,
            is_exhausted: false,
            idle_turns: 0,
            random,
            sweep_work,
            swept: 0,
            first_work: 0,
        }
    }

    fn whole_work(&self) -> u64 {
        self.wholes.iter().map(Solver::work).sum()
    }

    fn work(&self) -> u64 {
        self.whole_work() + self.repair.work() + self.parts.as_ref().map_or(0, Parts::work)
    }

    fn take_turn(&mut self) {
        let growth = (1 + self.idle_turns / TURNS_TO_GROW).min(MOST_GROWTH);
        let length = (LEAST_TURN + TURN_PER_ENTRY * self.tables.open.size) * growth;
        let due = PARTS_PER_WHOLE * (self.whole_work() - self.first_work);
        self.idle_turns += 1;
        match &mut self.parts {
            None => self.seek_first(length),
            Some(parts) if parts.work() > due => {
                let index = usize::from(parts.favours_relaxation(&mut self.random));
                self.solve_whole(index.min(self.wholes.len() - 1), length);
            }
            Some(parts) => {
                let relaxation = self.wholes.iter().find_map(|solver| solver.relaxation.as_ref());
                let before = parts.cost();
                parts.take_turn(length, relaxation.map_or(&[], |it| it.fractions()), &mut self.random);
                if parts.cost() < before {
                    let solution = parts.solution.clone();
                    self.accept(solution);
                }
            }
        }
    }

    /// Each solver of the whole program gets as much work as the repair, and offers that where it has got to.
    fn seek_first(&mut self, length: u64) {
        let behind = (0..self.wholes.len()).min_by_key(|&index| self.wholes[index].work()).unwrap_or(0);
        let behind = if self.idle_turns == 1 { 0 } else { behind };
        if self.repair.values().is_none() || self.wholes[behind].work() < self.repair.work() {
            self.solve_whole(behind, length);
            if self.parts.is_none() {
                self.repair.offer(self.wholes[behind].values());
            }
        } else if let Some(solution) = self.repair.take_turn(length, &mut self.random) {
            self.accept(solution);
        }
        self.first_work = self.whole_work();
    }

    fn solve_whole(&mut self, index: usize, length: u64) {
        let solver = &mut self.wholes[index];
        match solver.search(solver.work() + length) {
            Outcome::Found => self.accept(self.wholes[index].values()),
            Outcome::Exhausted => self.is_exhausted = true,
            Outcome::Paused => {}
        }
    }

    /// Takes a solution that is better than any so far.
    fn accept(&mut self, solution: Vec<bool>) {
        let cost = self.tables.open.program.cost(&solution);
        self.wholes.iter_mut().for_each(|solver| solver.tighten(cost - 1, &solution));
        self.idle_turns = 0;
        match &mut self.parts {
            Some(parts) => parts.solution = solution,
            None => self.parts = Some(Parts::new(self.tables.open.clone(), solution, self.wholes.len() > 1)),
        }
    }
}

impl Walk for Run<'_> {
    fn go_on(&mut self, _: bool) -> bool {
        let end = self.swept + self.sweep_work;
        let has_begun = self.idle_turns > 0 || self.parts.is_some();
        if self.work() < end || !has_begun {
            self.take_turn();
        }
        let has_ended = self.is_exhausted || self.work() >= end;
        self.swept = if has_ended { end } else { self.swept };
        has_ended
    }

    fn ending(&self) -> Option<Ending> {
        self.is_exhausted.then_some(if self.parts.is_some() { Ending::Optimal } else { Ending::Infeasible })
    }

    fn levels(&self) -> Vec<u32> {
        match self.parts.as_ref().map(|parts| &parts.solution[..]).or(self.repair.values()) {
            Some(values) => self.tables.levels(values),
            None => self.tables.levels(&self.wholes[0].values()),
        }
    }

    fn restart(&mut self, levels: &[u32]) {
        *self = Self::new(self.tables, Some(levels), self.random.clone(), self.sweep_work);
    }

    fn nominal_seconds(&self) -> f64 {
        self.work() as f64 * 1e-9
    }
}
