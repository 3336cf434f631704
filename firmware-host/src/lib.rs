//! One driver for every hardware engine, so that co-simulation exercises what a board runs.
//!
//! This crate is internal to `lehr`, which is the stable interface.

mod bus;
mod driver;
pub mod link;
mod programmable;
pub mod trainer;

pub use bus::{Bus, BusError, Line};
pub use driver::{Driver, DriverError, RunningBatch, Spent};
