//! Runs that follow each other without the host, and are scored on chip.

mod batcher;
mod scorer;
mod scores;
mod walk;

pub use batcher::Batcher;
pub use scorer::Scorer;
pub use scores::Scores;
