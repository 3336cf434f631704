//! From a conflict to the clause that keeps the search from meeting it again.

use super::activity::Activity;
use super::literal::Literal;
use super::propagator::{Propagator, Reason};

/// A learnt clause. Its first literal is the only one of the conflict's level, and its second is of `level`.
pub struct Lesson {
    pub clause: Vec<Literal>,
    /// The level at which the clause forces its first literal.
    pub level: u32,
    /// The number of levels among its literals.
    pub glue: u32,
}

pub struct Learner {
    /// Whether each variable is among the causes of the conflict at hand.
    seen: Vec<bool>,
    causes: Vec<Literal>,
}

impl Learner {
    pub fn new(variables: usize) -> Self {
        Self { seen: vec![false; variables], causes: Vec::new() }
    }

    /// Replaces causes by their own causes until just one of the latest level is left. None if the conflict follows
    /// from no decision.
    pub fn learn(
        &mut self,
        conflict: Reason,
        state: &mut Propagator,
        activity: &mut Activity,
    ) -> Option<Lesson> {
        state.explain(conflict, None, &mut self.causes);
        let levels = self.causes.iter().map(|cause| state.origins[cause.variable()].level);
        let latest = levels.max().filter(|&level| level > 0)?;
        let mut earlier = Vec::new();
        let mut pending = 0;
        let mut place = state.trail.len();
        let last_cause = loop {
            for &cause in &self.causes {
                let level = state.origins[cause.variable()].level;
                if level > 0 && !std::mem::replace(&mut self.seen[cause.variable()], true) {
                    activity.bump(cause.variable());
                    if level == latest { pending += 1 } else { earlier.push(cause) }
                }
            }
            place = state.trail[..place].iter().rposition(|literal| self.seen[literal.variable()])?;
            let literal = state.trail[place];
            self.seen[literal.variable()] = false;
            pending -= 1;
            if pending == 0 {
                break literal;
            }
            state.explain(state.origins[literal.variable()].reason, Some(literal), &mut self.causes);
        };
        activity.age();
        let mut clause = vec![!last_cause];
        clause.extend(earlier.iter().filter(|&&cause| !self.is_implied(cause, state)).map(|&cause| !cause));
        earlier.iter().for_each(|cause| self.seen[cause.variable()] = false);
        let level_of = |literal: &Literal| state.origins[literal.variable()].level;
        clause[1..].sort_unstable_by_key(|literal| (u32::MAX - level_of(literal), literal.index()));
        let glue = clause.chunk_by(|one, next| level_of(one) == level_of(next)).count() as u32;
        Some(Lesson { level: clause.get(1).map_or(0, level_of), glue, clause })
    }

    /// Whether a clause forces this cause from the others, so that the lesson can do without it.
    fn is_implied(&mut self, cause: Literal, state: &mut Propagator) -> bool {
        let reason @ Reason::Clause(_) = state.origins[cause.variable()].reason else { return false };
        state.explain(reason, Some(cause), &mut self.causes);
        self.causes.iter().all(|it| self.seen[it.variable()] || state.origins[it.variable()].level == 0)
    }
}
