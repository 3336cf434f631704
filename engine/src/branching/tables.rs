//! What the runs of a job share: its program, without the variables that the rows force, and with cuts.

use super::cuts::strengthen;
use super::program::{Indexed, Part, Program};
use super::propagator::Propagator;
use lehr_model::plan::Plan;
use std::sync::Arc;

pub struct Tables {
    pub(super) open: Arc<Indexed>,
    /// The number that each open variable had at first. Those from the number of units on stand for links.
    variables: Vec<usize>,
    /// The levels that the rows force, and 0 for open units.
    forced: Vec<u32>,
    /// These hold even where the rows forbid it.
    clamps: Vec<(usize, u32)>,
}

impl Tables {
    pub fn new(plan: &Plan, clamps: &[(usize, u32)]) -> Self {
        let whole = Program::of(plan, clamps);
        let state = Propagator::new(&whole);
        let fixed = |variable| state.value(variable).filter(|_| !state.is_refuted);
        let Part { mut program, variables } = whole.part(fixed);
        strengthen(&mut program);
        let forced = (0..plan.units()).map(|unit| u32::from(fixed(unit) == Some(true))).collect();
        Self { open: Indexed::new(program).into(), variables, forced, clamps: clamps.into() }
    }

    /// The values that levels give the open variables.
    pub(super) fn values(&self, levels: &[u32]) -> Vec<bool> {
        let mut values: Vec<_> = self.variables.iter().map(|&unit| levels.get(unit) > Some(&0)).collect();
        // The variable of a link is the last of its rows, and only it can mend them.
        for row in &self.open.program.rows {
            if let Some(&(last, _)) =
                row.terms.last().filter(|last| self.variables[last.0 as usize] >= levels.len())
            {
                values[last as usize] |= row.shortfall(&values) != 0;
            }
        }
        values
    }

    /// The levels that values of the open variables stand for.
    pub(super) fn levels(&self, values: &[bool]) -> Vec<u32> {
        let mut levels = self.forced.clone();
        let open = self.variables.iter().zip(values).map(|(&unit, &on)| (unit, on.into()));
        for (unit, level) in open.filter(|it| it.0 < self.forced.len()).chain(self.clamps.iter().copied()) {
            levels[unit] = level;
        }
        levels
    }
}
