//! The cores, as whatever writes, builds or simulates one sees them.

mod array;
mod interface;
mod memory;
mod programmable;
mod registry;
mod spatial;
mod trainer;

pub(crate) use interface::{CoreDesign, Logic, Throughput};
pub(crate) use registry::{Core, definition, identify, too_large};
pub(crate) use trainer::TrainerCore;
