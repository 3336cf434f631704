//! The register port, and the sequencing that turns commands into seeding and sweeps.

mod commands;
mod port;
mod readback;
mod schedule;
mod seeder;
mod setting;
mod sweeper;
mod thresholds;

pub use commands::Commands;
pub use port::Port;
pub use readback::Readback;
pub use schedule::Schedule;
pub use seeder::Seeder;
pub use setting::Setting;
pub use sweeper::Sweeper;
pub use thresholds::Thresholds;

/// The width of a register.
pub const DATA_BITS: usize = 32;
