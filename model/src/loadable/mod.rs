//! The loadable spatial core: its graph is built in, and its weights and fields are registers.

mod capacity;
pub mod registers;
mod scan;

pub use crate::graph::Graph;
pub use capacity::{Capacity, CapacityError};
pub use scan::ScanChains;
