//! Runs that follow each other without the host, and are scored on chip.

mod batch_sequencer;
mod score_ram;
mod scorer;
mod walk;

pub use batch_sequencer::BatchSequencer;
pub use score_ram::ScoreRam;
pub use scorer::Scorer;
