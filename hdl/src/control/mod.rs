//! The register port, and the sequencing that turns commands into seeding and sweeps.

mod commands;
mod native_port;
mod port;
mod readback;
mod schedule;
mod seeder;
mod setting;

pub use commands::Commands;
pub(crate) use native_port::has_native_port;
pub use native_port::{AnyCore, HasNativePort, NativePort};
pub use port::Port;
pub use readback::Readback;
pub use schedule::Schedule;
pub use seeder::Seeder;
pub use setting::Setting;

/// The width of a register.
pub const DATA_BITS: usize = 32;
