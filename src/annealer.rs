//! A problem with its plan.

use crate::error::{OrBlame, Result};
use crate::problem::Problem;
use lehr_model::plan::{Plan, PlanOptions};
use std::sync::Arc;

/// A machine for one problem: integer weights, an order of probes and random streams.
#[derive(Clone, Debug)]
pub struct Annealer {
    pub(crate) problem: Problem,
    pub(crate) plan: Arc<Plan>,
}

impl Annealer {
    /// Quantises and colours the problem.
    pub fn new(problem: Problem, options: PlanOptions) -> Result<Self> {
        let plan = Plan::new(problem.0.energy(), options).or_blame()?;
        Ok(Self { problem, plan: plan.into() })
    }

    /// The couplings that were rounded to zero, which more weight bits may keep.
    pub fn lost_couplings(&self) -> usize {
        self.plan.quantisation.lost_couplings
    }

    pub(crate) fn objective(&self, levels: &[u32]) -> f64 {
        self.problem.0.objective(&self.plan.round(levels))
    }
}
