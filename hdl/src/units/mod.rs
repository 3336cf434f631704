//! The four units of Derthick and Tebelskis (1987): the rules by which a probe yields a new level.
//!
//! All but the Hopfield unit go against the sign of their gap as far as a threshold from the sigmoid says. With
//! shared noise, a reach takes the place of that threshold.

mod boltzmann;
mod counting;
mod ensemble;
mod hopfield;
mod lookahead;
mod lookup;
mod reach_pipeline;
mod tank;

pub use boltzmann::BoltzmannUnit;
pub use counting::CountingUnit;
pub use ensemble::EnsembleUnit;
pub use hopfield::HopfieldUnit;
pub use lookahead::{Lookahead, RankEncoder};
pub use lookup::LookupUnit;
pub use reach_pipeline::ReachPipeline;
pub use tank::TankUnit;
