//! What all cores share: the native port, the register file behind it, and the sequencer that runs a schedule.
//!
//! ```text
//! NativePort <-> RegisterFile --> Sequencer: Commands --> SweepCounter <-- Schedule
//!                     |                         | seed        | launch        | beta
//!                     +--- own registers -------+-------> datapath <----------+
//! ```
//!
//! A core holds one of each, calls [`RegisterFile::serve`] and [`Sequencer::wire`], and drives the port's
//! `read_data`. The trainer is the shortest example.

mod batch_sequencer;
mod commands;
mod group;
mod native_port;
mod per_register;
mod port;
mod readback;
mod register_file;
mod schedule;
mod seeder;
mod sequencer;
mod setting;
mod sweep_counter;

pub use batch_sequencer::BatchSequencer;
pub use commands::Commands;
pub(crate) use group::group;
pub use native_port::{AnyCore, HasNativePort, NativePort};
pub use port::Port;
pub use readback::Readback;
pub use register_file::{RegisterFile, RegisterMap};
pub use schedule::Schedule;
pub use seeder::Seeder;
pub use sequencer::{Feedback, Sequencer, SequencerOptions};
pub use setting::Setting;
pub use sweep_counter::SweepCounter;

/// The width of a register.
pub const DATA_BITS: usize = 32;
