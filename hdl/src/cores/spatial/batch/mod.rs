//! The scores of runs that follow each other without the host.

mod score_ram;
mod scorer;
mod walk;

pub use score_ram::ScoreRam;
pub use scorer::Scorer;
