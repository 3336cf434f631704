//! The array core: states in block RAM with a bit for each run, and a program that all runs follow.
//!
//! ```text
//! Fetcher -> ProgramRam -> InstructionDecoder --+
//!    ^                                          +-> Issuer -> Group: ReachPipeline -> Threshold
//! Scorer, GenerationSequencer, --> RowAccess ---+               '-> relays -> Tile: 4 banks -> CoinPipeline
//! SeedSequencer, HostAccess                                                           '-> 32 Lanes <-'
//! ```
//!
//! Everything that a tile does is one *operation* a cycle: an instruction of the program, or an access to one
//! row. Operations never stall, and nothing comes back from the tiles but the rows that the host reads.
//! Synthesis keeps groups and tiles apart, and each registers its inputs, so that long wires carry no logic.
//! `lehr_model::array` has the arithmetic.

mod breeding_flags;
mod coin_pipeline;
mod core;
mod fetcher;
mod generation_sequencer;
mod group;
mod host_access;
mod instruction_decoder;
mod issuer;
mod lane;
mod latency;
mod numbering;
mod program_ram;
mod random_source;
mod row_access;
mod scorer;
mod seed_sequencer;
mod shape;
mod steering;
mod threshold;
mod tile;
mod wiring;

pub use self::core::ArrayCore;
pub use shape::{STEP_BITS, Shape};
