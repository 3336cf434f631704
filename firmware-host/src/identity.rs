//! What a core says of itself.

use crate::bus::Bus;
use crate::error::DriverError;
use lehr_model::registers::{self as map, Register};

/// Every core tells its kind and its sizes in so many registers, from address 0.
const WORDS: usize = 0x2B;
/// The address of LAYOUT, which reads 0 in a core that lacks it.
const LAYOUT_ADDRESS: usize = 0x20;

/// What the first registers of a lehr core read as.
#[derive(Clone, Debug)]
pub struct Identity(Vec<u32>);

impl Identity {
    /// Reads them in one burst, and writes nothing.
    pub fn read(bus: &mut dyn Bus) -> Result<Self, DriverError> {
        let identity = Self(bus.read(map::ID.address, WORDS)?);
        match (identity.word(map::ID), identity.word(map::VERSION)) {
            (map::MAGIC, map::INTERFACE_VERSION) => Ok(identity),
            (map::MAGIC, version) => Err(DriverError::Version(version)),
            (id, _) => Err(DriverError::NotLehr(id)),
        }
    }

    pub fn word(&self, register: Register) -> u32 {
        self.0[register.address as usize]
    }

    /// Which register table the core has.
    pub fn layout(&self) -> u32 {
        self.0[LAYOUT_ADDRESS]
    }
}
