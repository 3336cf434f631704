//! Conflict-driven search for ever cheaper solutions of one program.

use super::activity::Activity;
use super::learning::{Learner, Lesson};
use super::literal::Literal;
use super::program::Program;
use super::propagator::{Propagator, Reason};
use super::relaxation::{Relaxation, Verdict};
use crate::random::Random;

/// The search begins again after this many conflicts times a term of Luby's sequence 1, 1, 2, 1, 1, 2, 4...
const RESTART_CONFLICTS: u64 = 50;
/// So many learnt clauses are kept when as many again have come, and a few more each time.
const FIRST_KEPT: usize = 1000;
const MORE_KEPT: usize = 100;
/// The nominal nanoseconds to take a variable from the heap and put it back, and to learn a clause.
const CHOOSING: u64 = 70;
const LEARNING: u64 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// [`Solver::values`] are a solution within the bound.
    Found,
    /// There is none.
    Exhausted,
    Paused,
}

pub struct Solver {
    state: Propagator,
    activity: Activity,
    learner: Learner,
    pub relaxation: Option<Relaxation>,
    /// The literals at the start of the trail that the relaxation's fractions agree with. None if it has to be solved.
    agreed: Option<usize>,
    /// The knapsack of the costs, and the cost that it counts from.
    objective: u32,
    least_cost: i64,
    bound: Option<i64>,
    /// The value at which each variable costs less, if it has a cost.
    cheap: Vec<Option<bool>>,
    /// The value that each variable had last.
    phases: Vec<bool>,
    /// The solution that the search returns to whenever it begins again.
    guide: Option<Vec<bool>>,
    /// Whether decisions take the cheap value and not the phase.
    is_greedy: bool,
    conflicts_left: u64,
    /// Knuth's two counters for Luby's sequence, of which the second is the term.
    luby: (u64, u64),
    learnt: usize,
    kept: usize,
    random: Random,
}

impl Solver {
    pub fn new(program: &Program, relaxed: bool, mut random: Random) -> Self {
        let costs = &program.costs;
        let mut state = Propagator::new(program);
        let costly = costs.iter().enumerate().filter(|(_, cost)| **cost != 0);
        let items = costly.map(|(variable, &cost)| (Literal::new(variable, cost > 0), cost.abs())).collect();
        let dearest = costs.iter().map(|cost| cost.abs()).max().unwrap_or(0) as f64 + 1.0;
        let score = |cost: &i64| (cost.abs() as f64 + 0.5) / dearest * (0.5 + 0.5 * random.uniform());
        let activity = Activity::new(costs.iter().map(score).collect());
        state.work += CHOOSING * costs.len() as u64;
        Self {
            objective: state.add_knapsack(items, i64::MAX),
            state,
            activity,
            learner: Learner::new(costs.len()),
            relaxation: relaxed.then(|| Relaxation::new(program, &mut random)).flatten(),
            agreed: None,
            least_cost: costs.iter().map(|&cost| cost.min(0)).sum(),
            bound: None,
            cheap: costs.iter().map(|&cost| (cost != 0).then_some(cost < 0)).collect(),
            phases: costs.iter().map(|&cost| cost < 0).collect(),
            is_greedy: true,
            guide: None,
            conflicts_left: RESTART_CONFLICTS,
            luby: (1, 1),
            learnt: 0,
            kept: FIRST_KEPT,
            random,
        }
    }

    /// Nominal nanoseconds since it was made.
    pub fn work(&self) -> u64 {
        self.state.work
    }

    /// The value of each variable. An open one has its rounded fraction, or else the value that it had last.
    pub fn values(&self) -> Vec<bool> {
        let guess = |variable| {
            self.relaxation.as_ref().map_or(self.phases[variable], |it| it.fractions()[variable] > 0.5)
        };
        (0..self.phases.len())
            .map(|variable| self.state.value(variable).unwrap_or_else(|| guess(variable)))
            .collect()
    }

    /// From now on a solution costs no more than `bound`, and is looked for near `guide`.
    pub fn tighten(&mut self, bound: i64, guide: &[bool]) {
        self.backtrack(0);
        self.bound = Some(bound);
        self.state.shrink(self.objective, bound - self.least_cost);
        self.phases.copy_from_slice(guide);
        self.guide = Some(guide.into());
        self.is_greedy = true;
    }

    /// Begins again with these values, which need not be a solution. Where rows force others, those win.
    pub fn follow(&mut self, values: &[bool]) {
        self.backtrack(0);
        self.phases.copy_from_slice(values);
        self.is_greedy = false;
        self.decide_all(values);
    }

    /// Gives the open variables their values in turn, up to the first conflict.
    fn decide_all(&mut self, values: &[bool]) {
        for (variable, &value) in values.iter().enumerate() {
            if let Some(conflict) = self.state.propagate() {
                return self.resolve(conflict);
            } else if self.state.value(variable).is_none() {
                self.state.decide(Literal::new(variable, value));
            }
        }
    }

    /// Goes on until its work has reached `limit`.
    pub fn search(&mut self, limit: u64) -> Outcome {
        while !self.state.is_refuted {
            if let Some(conflict) = self.state.propagate() {
                self.resolve(conflict);
                continue;
            }
            if self.state.trail.len() == self.phases.len() {
                return Outcome::Found;
            } else if self.state.work >= limit {
                return Outcome::Paused;
            } else if self.conflicts_left == 0 {
                self.restart();
                continue;
            }
            match self.relax(limit) {
                Some(Verdict::Conflict(conflict)) => self.resolve(conflict),
                Some(_) => {}
                None => self.decide(),
            }
        }
        Outcome::Exhausted
    }

    /// Solves the relaxation, unless there is none or its fractions still stand.
    fn relax(&mut self, limit: u64) -> Option<Verdict> {
        let relaxation = self.relaxation.as_mut()?;
        let trail = &self.state.trail;
        let stands =
            self.agreed.is_some_and(|count| trail[count..].iter().all(|&it| relaxation.agrees_with(it)));
        self.agreed = Some(trail.len());
        let verdict = (!stands).then(|| relaxation.judge(&mut self.state, self.bound, limit));
        if matches!(verdict, Some(Verdict::Paused)) {
            self.agreed = None;
        }
        verdict
    }

    fn decide(&mut self) {
        if let Some(relaxation) = &mut self.relaxation {
            self.state.work += 2 * self.phases.len() as u64;
            if let Some(literal) = relaxation.branch(&self.state, &mut self.random) {
                return self.state.decide(literal);
            }
            // No fraction is left, so the relaxation's optimum is a solution unless a row objects to its rounding.
            return self.decide_all(&self.values());
        }
        while let Some(variable) = self.activity.pop() {
            self.state.work += CHOOSING;
            if self.state.value(variable).is_none() {
                let value = self.cheap[variable].filter(|_| self.is_greedy).unwrap_or(self.phases[variable]);
                return self.state.decide(Literal::new(variable, value));
            }
        }
    }

    /// Learns from a conflict, and jumps back to where the lesson forces a literal.
    fn resolve(&mut self, conflict: Reason) {
        let lesson = self.learner.learn(conflict, &mut self.state, &mut self.activity);
        let Some(Lesson { clause, level, glue }) = lesson else { return self.state.is_refuted = true };
        self.backtrack(level);
        let reason = if clause.len() > 1 { self.state.add_clause(&clause, glue) } else { Reason::Decision };
        self.state.assign(clause[0], reason);
        self.state.work += LEARNING + CHOOSING / 2 * clause.len() as u64;
        self.learnt += 1;
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
    }

    fn backtrack(&mut self, level: u32) {
        self.agreed = None;
        self.state.backtrack(level, |literal| {
            self.phases[literal.variable()] = literal.value();
            self.activity.insert(literal.variable());
        });
    }

    fn restart(&mut self) {
        self.backtrack(0);
        let (count, term) = self.luby;
        self.luby = if count & count.wrapping_neg() == term { (count + 1, 1) } else { (count, 2 * term) };
        self.conflicts_left = RESTART_CONFLICTS * self.luby.1;
        // Until there is a solution, costs would only distract from finding one.
        self.is_greedy = self.bound.is_some() && self.random.coin();
        if let Some(guide) = &self.guide {
            self.phases.copy_from_slice(guide);
        }
        if self.learnt > 2 * self.kept {
            self.state.keep_learnt(self.kept);
            self.learnt = self.kept;
            self.kept += MORE_KEPT;
        }
    }
}
