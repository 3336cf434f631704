//! The register port, and the sequencing that turns commands into seeding and sweeps.

mod commands;
mod gateway;
mod port;
mod readback;
mod replica_reader;
mod run_number;
mod schedule;
mod seeder;
mod setting;
mod sweeper;
mod thresholds;

pub use commands::Commands;
pub use gateway::{Gateway, Latencies};
pub use port::Port;
pub use readback::Readback;
pub use replica_reader::ReplicaReader;
pub use run_number::RunNumber;
pub use schedule::Schedule;
pub use seeder::Seeder;
pub use setting::Setting;
pub use sweeper::Sweeper;
pub use thresholds::Thresholds;

/// The width of a register.
pub const DATA_BITS: usize = 32;
