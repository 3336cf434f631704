//! One folder for each core. Cores do not import each other.

pub mod array;
pub mod net;
pub mod programmable;
pub mod spatial;
mod standalone_unit;
pub mod trainer;

pub use standalone_unit::StandaloneUnit;
