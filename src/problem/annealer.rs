//! A problem with its plan.

use crate::error::{OrBlame, Result};
use crate::problem::{Problem, Score};
use lehr_model::plan::{Plan, PlanOptions, UnitKind};
use lehr_model::schedule::TempRange;
use std::sync::Arc;

/// A machine for one problem: integer weights, an order of probes and random streams.
#[derive(Clone, Debug)]
pub struct Annealer {
    pub(crate) problem: Problem,
    pub(crate) plan: Arc<Plan>,
}

impl Annealer {
    /// Encodes, quantises and colours the problem.
    pub fn new(mut problem: Problem, options: PlanOptions) -> Result<Self> {
        if let lehr_problems::encodings::Problem::Tour(tour) = &mut problem.0.problem {
            tour.adapt(options.unit);
        }
        let plan = Plan::new(problem.model().energy(), options).or_blame()?;
        Ok(Self { problem, plan: plan.into() })
    }

    /// What it was made for.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The couplings that were rounded to zero, which more weight bits may keep.
    pub fn lost_couplings(&self) -> usize {
        self.plan.quantisation.lost_couplings
    }

    /// The temperatures that cooling takes unless it is told others.
    pub(crate) fn default_temp(&self) -> TempRange {
        match self.plan.options.unit {
            UnitKind::Hopfield => TempRange { hot: 0.0, cold: 0.0 },
            _ => self.problem.model().temperatures(&self.plan),
        }
    }

    /// What the levels of the units stand for, and how good that is.
    pub(crate) fn decode(&self, levels: &[u32]) -> (Vec<i32>, Score) {
        let assignment = self.problem.model().decode(&self.plan.round(levels));
        let score = self.problem.model().score(&assignment);
        (assignment, score)
    }
}
