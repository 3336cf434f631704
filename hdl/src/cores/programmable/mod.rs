//! The programmable core: a full matrix of couplings, and for each run a ring of sums that turns one place a cycle.
//!
//! ```text
//! PROBLEM -> Loader -> WeightRam: one row a cycle ---------------+--------------+
//!               |                                                v              v
//!               +----> Thresholds <- ReachPipeline     each run: Ring -> sum -> Decider -> flip
//!                          |              ^                       ^                |  |
//! TurnSequencer -> slots --+--------- NoiseSources                +----------------+  +-> StateRam, Ranker
//! ```
//!
//! A unit's *sum* adds up its couplings to the members that are on. Its gap follows from that and its *bias*, which
//! is its field less all its couplings and the same in every run. Each cycle is a *slot* for one unit, and a *turn*
//! has a slot for every unit. The [`Shape`] says at which stage each part works on a slot.

mod bypass;
mod core;
mod coupling_reader;
mod decider;
mod loader;
mod mark;
mod noise_sources;
mod ranker;
mod ring;
mod row_summer;
mod row_turner;
mod shape;
mod state_ram;
mod temperature_decoder;
mod thresholds;
mod turn_sequencer;
mod weight_ram;
mod wiring;

pub use core::ProgrammableCore;
pub use shape::Shape;
