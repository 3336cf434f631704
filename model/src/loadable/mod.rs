//! The loadable spatial core: its graph is built in, and its weights and fields are registers.

mod capacity;
mod graph;
pub mod registers;
mod scan;

pub use capacity::{Capacity, CapacityError};
pub use graph::Graph;
pub use scan::ScanChains;
