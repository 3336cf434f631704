//! The driver of a spatial core, whose plan is built in.

use super::{CoreDriver, Window};
use crate::error::DriverError;
use crate::host::{Busy, Host};
use lehr_engine::Result;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, Packing, Register};

/// No spatial core takes longer to seed.
pub(super) const SEEDING_CYCLES: u64 = 256;

pub struct SpatialDriver<'a> {
    pub plan: &'a Plan,
    pub replicas: u32,
    pub sweep_cycles: u64,
}

impl<'a> SpatialDriver<'a> {
    /// `word` gives what the core's registers read as.
    pub(super) fn open(
        plan: &'a Plan,
        word: impl Fn(Register) -> u32,
    ) -> std::result::Result<Self, DriverError> {
        match (word(map::PLAN), plan.fingerprint()) {
            (found, expected) if found != expected => Err(DriverError::OtherPlan { found, expected }),
            _ => Ok(Self {
                plan,
                replicas: word(map::REPLICAS).max(1),
                sweep_cycles: word(map::SWEEP_CYCLES).into(),
            }),
        }
    }
}

impl CoreDriver for SpatialDriver<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    fn identity(&self) -> (Register, u32) {
        (map::PLAN, self.plan.fingerprint())
    }

    fn replicas(&self) -> u32 {
        self.replicas
    }

    fn sweep_cycles(&self) -> u64 {
        self.sweep_cycles
    }

    fn seeding(&self) -> Busy {
        Busy::between(SEEDING_CYCLES * 3 / 4, SEEDING_CYCLES)
    }

    fn clamp(&self, host: &mut dyn Host, recipe: &Recipe) -> Result<()> {
        let clamped: Vec<_> = recipe.clamped(self.plan.units()).into_iter().map(u32::from).collect();
        host.put(map::CLAMP, &Packing::CLAMPS.pack(&clamped))
    }

    fn window(&self, replica: u32) -> Window {
        let select = (self.replicas > 1).then_some((map::REPLICA, replica));
        Window { select, register: map::STATE, words: Packing::states(self.plan).words(self.plan.units()) }
    }

    fn pack(&self, levels: &[u32]) -> Vec<u32> {
        Packing::states(self.plan).pack(levels)
    }

    fn unpack(&self, words: &[u32], _: u32) -> Vec<u32> {
        Packing::states(self.plan).unpack(words, self.plan.units())
    }
}
