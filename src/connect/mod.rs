//! Opens an engine: software, or a bus to a circuit on a board or in any simulator.

mod boards;
mod connection;
#[cfg(unix)]
pub(crate) mod emulator;
mod engines;
mod target;
mod trace;
mod waveform;

pub(crate) use boards::{PlannedBoard, plan_for_boards};
pub(crate) use connection::{Connection, device};
pub(crate) use engines::{driver, noted, plan_for_engine, software, with_driver};
pub(crate) use target::SimTarget;
pub(crate) use trace::FailedRun;
pub use trace::Trace;
