//! The driver of a spatial core, which has its plan built in, or only the plan's graph.

use super::{CoreDriver, Window};
use crate::bus::Bus;
use crate::error::DriverError;
use crate::host::{Busy, Host};
use crate::identity::Identity;
use lehr_engine::Result;
use lehr_model::loadable::{Capacity, Graph, registers as loadable};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, Packing, Register};

/// No spatial core takes longer to seed.
const SEEDING_CYCLES: u64 = 256;

pub struct SpatialDriver<'a> {
    pub plan: &'a Plan,
    pub replicas: u32,
    pub sweep_cycles: u64,
    /// The capacity of a loadable core, which must take the plan.
    pub capacity: Option<Capacity>,
}

/// None for a spatial core that has its weights built in.
pub fn loadable_capacity(identity: &Identity) -> std::result::Result<Option<Capacity>, DriverError> {
    let read = || Capacity::read(|register| identity.word(register)).ok_or(DriverError::Capacity);
    (identity.layout() == loadable::LAYOUT_VERSION).then(read).transpose()
}

/// Reads the graph that is built into a loadable core.
pub fn read_graph(bus: &mut dyn Bus, capacity: Capacity) -> std::result::Result<Graph, DriverError> {
    let words = bus.read(loadable::GRAPH.address, capacity.graph_length)?;
    Graph::from_words(capacity.units, &words).ok_or(DriverError::Capacity)
}

impl<'a> SpatialDriver<'a> {
    pub fn open(plan: &'a Plan, identity: &Identity) -> std::result::Result<Self, DriverError> {
        let capacity = loadable_capacity(identity)?;
        if let Some(capacity) = capacity {
            capacity.check(plan).map_err(|error| DriverError::TooLarge(error.to_string()))?;
        }
        let replicas = identity.word(map::REPLICAS).max(1);
        Ok(Self { plan, replicas, sweep_cycles: identity.word(map::SWEEP_CYCLES).into(), capacity })
    }
}

impl CoreDriver for SpatialDriver<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    fn identity(&self) -> Vec<(Register, u32)> {
        let built_in = match self.capacity {
            Some(capacity) => capacity.registers(self.plan),
            None => vec![(map::PLAN, self.plan.fingerprint().into())],
        };
        let sizes = [(map::REPLICAS, self.replicas.into()), (map::SWEEP_CYCLES, self.sweep_cycles)];
        built_in.into_iter().chain(sizes).map(|(register, word)| (register, word as u32)).collect()
    }

    fn check_built_in(&self, identity: &Identity) -> std::result::Result<(), DriverError> {
        let found = identity.word(map::PLAN);
        if self.capacity.is_some() || found == self.fingerprint() {
            return Ok(());
        }
        Err(DriverError::OtherPlan { found, expected: self.fingerprint() })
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

    fn load(&mut self, host: &mut dyn Host) -> Result<()> {
        let Some(capacity) = self.capacity else { return Ok(()) };
        host.remark("Load the weights and fields.");
        // So a load that is cut short is never taken for a whole one.
        host.put(loadable::PLAN, &[0])?;
        host.put(loadable::WEIGHTS, &capacity.scan_chains(self.plan).words())?;
        host.put(loadable::PLAN, &[self.plan.fingerprint()])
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
