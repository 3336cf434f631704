//! The driver of a programmable core, which holds its plan in RAM.

use super::spatial::SEEDING_CYCLES;
use super::{CoreDriver, Lanes, Window};
use crate::error::DriverError;
use crate::host::{Busy, Host};
use crate::identity::Identity;
use lehr_engine::Result;
use lehr_model::plan::Plan;
use lehr_model::programmable::registers::{self as map, LAYOUT_VERSION};
use lehr_model::programmable::{Capacity, Image};
use lehr_model::recipe::Recipe;
use lehr_model::registers::{Packing, Register};

/// The sizes that a core reports.
pub fn capacity(identity: &Identity) -> std::result::Result<Capacity, DriverError> {
    Capacity::read(|register| identity.word(register)).ok_or(DriverError::Capacity)
}

pub struct ProgrammableDriver<'a> {
    image: Image<'a>,
    latency: u32,
    /// What ROWS holds, which changes with the clamps.
    rows: Vec<u32>,
}

impl<'a> ProgrammableDriver<'a> {
    /// The driver of a core whose LATENCY register reads `latency`.
    pub fn new(image: Image<'a>, latency: u32) -> Self {
        Self { image, latency, rows: Vec::new() }
    }

    pub fn open(plan: &'a Plan, identity: &Identity) -> std::result::Result<Self, DriverError> {
        let image = Image::new(plan, capacity(identity)?)
            .map_err(|error| DriverError::TooLarge(error.to_string()))?;
        Ok(Self::new(image, identity.word(map::LATENCY)))
    }
}

impl CoreDriver for ProgrammableDriver<'_> {
    fn plan(&self) -> &Plan {
        self.image.plan
    }

    fn identity(&self) -> Vec<(Register, u32)> {
        let mut capacity = self.image.capacity;
        let sizes = capacity.by_register().map(|(register, size)| (register, *size as u32));
        [(map::LAYOUT, LAYOUT_VERSION)].into_iter().chain(sizes).collect()
    }

    fn replicas(&self) -> u32 {
        self.image.replicas()
    }

    fn trim_to(&mut self, replicas: u32) {
        self.image.trim_to(replicas as usize);
    }

    fn sweep_cycles(&self) -> u64 {
        self.image.sweep_cycles(self.latency)
    }

    fn seeding(&self) -> Busy {
        let cycles = self.image.seeding_cycles();
        Busy::between(cycles, cycles.max(SEEDING_CYCLES))
    }

    fn load(&mut self, host: &mut dyn Host) -> Result<()> {
        host.remark("Load the problem.");
        // So a load that is cut short is never taken for a whole one.
        host.put(map::PLAN, &[0])?;
        host.put(map::LINKS, &self.image.links())?;
        host.put(map::BIASES, &self.image.biases())?;
        host.put(map::PLAN, &[self.plan().fingerprint()])
    }

    fn prepare(&mut self, host: &mut dyn Host, recipe: &Recipe) -> Result<()> {
        let rows = self.image.rows(recipe);
        if rows != self.rows {
            host.put(map::ROWS, &rows)?;
            self.rows = rows;
        }
        host.put_each(&map::SETTINGS, &self.image.settings())
    }

    fn window(&self, replica: u32) -> Window {
        let select = Some((map::BANK, self.image.place(replica).0));
        Window { select, register: map::LEVELS, words: self.plan().units() }
    }

    fn pack(&self, levels: &[u32]) -> Vec<u32> {
        self.image.pack(levels)
    }

    fn lanes(&self) -> Option<Lanes> {
        let mut word_of_unit = vec![0; self.plan().units()];
        self.plan().probe_order().enumerate().for_each(|(row, unit)| word_of_unit[unit] = row);
        let first_bit = |replica| self.image.place(replica).1 * Packing::states(self.plan()).value_bits;
        Some(Lanes { word_of_unit, bit_of_replica: (0..self.replicas()).map(first_bit).collect() })
    }

    fn unpack(&self, words: &[u32], replica: u32) -> Vec<u32> {
        self.image.unpack(words, self.image.place(replica).1)
    }
}
