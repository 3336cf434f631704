//! The spatial core of a plan.

use super::{Blueprint, Pace};
use crate::error::{Error, Result};
use lehr_constraints::Board;
use lehr_hdl::{AnyCore, Core, Form, Shape};
use lehr_model::plan::Plan;
use lehr_model::registers::{self, Register};
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Far beyond any FPGA, and within a few gigabytes of memory.
const MOST_UNITS: usize = 100_000;
const MOST_LINKS: usize = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spatial {
    /// What the core's PLAN register reads as.
    pub fingerprint: u32,
    pub plan: Arc<Plan>,
}

impl Spatial {
    pub fn new(plan: &Arc<Plan>) -> Result<Self> {
        for (count, things, limit) in
            [(plan.units(), "units", MOST_UNITS), (plan.network.link_count(), "links", MOST_LINKS)]
        {
            if count > limit {
                return Err(Error::check(format!(
                    "a spatial core holds up to {limit} {things}, and this problem has {count}"
                )));
            }
        }
        Ok(Self { fingerprint: plan.fingerprint(), plan: plan.clone() })
    }
}

impl Blueprint for Spatial {
    fn block(&self) -> Result<AnyCore> {
        Ok(Core::new(&self.plan).into())
    }

    fn registers(&self) -> Vec<Register> {
        registers::TABLE.to_vec()
    }

    fn pace(&self) -> Pace {
        Pace {
            units: self.plan.units(),
            replicas: 1,
            cycles_per_sweep: Shape::of(&self.plan).cycles_per_sweep(),
        }
    }

    fn plan(&self) -> Option<&Plan> {
        Some(&self.plan)
    }

    fn usual_mhz(&self, _: &Board) -> f64 {
        if matches!(Shape::of(&self.plan).form, Form::Lookahead(_)) { 100.0 } else { 75.0 }
    }

    /// Counts the random sources and the states alone.
    fn might_fit(&self, board: &Board) -> Result<()> {
        let plan = &self.plan;
        let least =
            plan.slots() * plan.taps.state_bits() as usize + plan.units() * (Shape::of(plan).level_bits + 1);
        if least <= board.flip_flops as usize {
            return Ok(());
        }
        Err(Error::check(format!(
            "the design does not fit: it needs at least {least} flip-flops and the {} has {}",
            board.name, board.flip_flops
        )))
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        vec![super::temperature(&self.plan, format!("{scope}{}", Core::BETA_PATH))]
    }
}
