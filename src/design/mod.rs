//! From a core to Verilog and to a bitstream.

pub(crate) mod boards;
pub(crate) mod build;
pub(crate) mod cores;
mod elaborate;
pub(crate) mod fit;
pub(crate) mod folder;
pub(crate) mod ip;
mod limits;
mod load;
mod ready;
mod unit;
pub(crate) mod verilog;

pub(crate) use cores::Core;
pub(crate) use elaborate::{PREFIX, netlist};
pub(crate) use ip::Exchange;
pub(crate) use limits::{Planned, TargetLimits};
pub use ready::Design;
pub(crate) use ready::plan_for_new_core;
pub use unit::Unit;
