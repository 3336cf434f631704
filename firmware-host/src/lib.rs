//! One driver for every hardware engine, so that co-simulation exercises what a board runs.
//!
//! This crate is internal to `lehr`, which is the stable interface.

mod bus;
pub mod cores;
mod driver;
mod error;
mod host;
mod identity;
pub mod link;
mod script;

pub use bus::{Bus, BusError, Line, Page};
pub use driver::{Driver, RunningBatch, Spent};
pub use error::DriverError;
pub use host::Busy;
pub use identity::Identity;
pub use script::{Access, Script};
