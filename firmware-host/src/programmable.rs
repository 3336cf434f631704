//! The driver's part for a programmable core: loading a plan, and the levels of its replicas.

use crate::bus::{Bus, BusError};
use crate::driver::DriverError;
use lehr_model::plan::Plan;
use lehr_model::programmable::registers::{self as map, LAYOUT_VERSION};
use lehr_model::programmable::{Capacity, Image};
use lehr_model::recipe::Recipe;
use lehr_model::registers::Register;
use std::collections::hash_map::{Entry, HashMap};

/// A plan in a programmable core.
pub(crate) struct Loaded<'a> {
    pub image: Image<'a>,
    latency: u32,
    /// What ROWS holds, which changes with the clamps.
    rows: Vec<u32>,
    /// The words of each bank that has been read since the core last worked.
    levels: HashMap<u32, Vec<u32>>,
}

impl<'a> Loaded<'a> {
    /// Loads the plan if the core is programmable, and writes nothing unless it fits.
    ///
    /// `word` gives the registers up to LATENCY.
    pub fn open(
        bus: &mut dyn Bus,
        plan: &'a Plan,
        word: impl Fn(Register) -> u32,
    ) -> Result<Option<Self>, DriverError> {
        match word(map::LAYOUT) {
            0 => return Ok(None),
            LAYOUT_VERSION => {}
            other => return Err(DriverError::Layout(other)),
        }
        let image = Image::new(plan, Capacity::read(&word).ok_or(DriverError::Capacity)?)?;
        let fingerprint = plan.fingerprint();
        if word(map::PLAN) != fingerprint || fingerprint == 0 {
            // So a load that is cut short is never taken for a whole one.
            bus.write(map::PLAN.address, &[0])?;
            bus.write(map::LINKS.address, &image.links())?;
            bus.write(map::BIASES.address, &image.biases())?;
            bus.write(map::PLAN.address, &[fingerprint])?;
        }
        Ok(Some(Self { image, latency: word(map::LATENCY), rows: Vec::new(), levels: HashMap::new() }))
    }

    pub fn sweep_cycles(&self) -> u64 {
        self.image.sweep_cycles(self.latency)
    }

    /// Comes before the seed command.
    pub fn prepare(&mut self, bus: &mut dyn Bus, recipe: &Recipe) -> Result<(), BusError> {
        self.forget_levels();
        let rows = self.image.rows(recipe);
        if rows != self.rows {
            bus.write(map::ROWS.address, &rows)?;
            self.rows = rows;
        }
        bus.write(map::TOP_LEVEL.address, &self.image.settings())
    }

    /// Comes after it.
    pub fn set_levels(&self, bus: &mut dyn Bus, recipe: &Recipe) -> Result<(), BusError> {
        self.image.start(recipe).map_or(Ok(()), |words| bus.write(map::LEVELS.address, &words))
    }

    pub fn forget_levels(&mut self) {
        self.levels.clear();
    }

    /// One reading of a bank serves all its replicas.
    pub fn levels(&mut self, bus: &mut dyn Bus, replica: u32) -> Result<Vec<u32>, BusError> {
        let (bank, turn) = self.image.place(replica);
        let words = match self.levels.entry(bank) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                bus.write(map::BANK.address, &[bank])?;
                unknown.insert(bus.read(map::LEVELS.address, self.rows.len())?)
            }
        };
        Ok(self.image.unpack(words, turn))
    }
}
