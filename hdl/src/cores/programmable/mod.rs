//! The programmable core: weights in RAM, and banks of replicas that all follow one stream of them.
//!
//! ```text
//! shared:     RowSequencer -> LinkRam -> LinkDecoder
//!                  '-> ReplicaScheduler -> GapSequencer -> LfsrScheduler -> LevelWriter
//!
//! each bank:  LevelRam -> Lanes -> GapPipeline -> ConfigurableUnit -> LevelRam
//!                                     LfsrBank -----^
//! ```
//!
//! A row is one unit and its links. All replicas of a bank sum a row together, and then take turns at the
//! rest of the pipeline. For each turn, a token passes along the shared blocks, which control the banks.
//! Synthesis keeps a bank's blocks apart, and each registers its inputs, so that long wires carry no logic.

mod beta_multiplier;
mod burst_counter;
mod configurable_unit;
mod core;
mod gap_pipeline;
mod gap_sequencer;
mod lanes;
mod level_ram;
mod level_reader;
mod level_writer;
mod lfsr_bank;
mod lfsr_scheduler;
mod link_decoder;
mod link_ram;
mod replica_scheduler;
mod row_sequencer;
mod rule_decoder;
mod seed_sequencer;
mod wiring;

pub use self::core::ProgrammableCore;
pub use beta_multiplier::BetaMultiplier;
pub use burst_counter::BurstCounter;
pub use configurable_unit::ConfigurableUnit;
pub use gap_pipeline::GapPipeline;
pub use gap_sequencer::GapSequencer;
pub use lanes::Lanes;
pub use level_ram::LevelRam;
pub use level_reader::LevelReader;
pub use level_writer::LevelWriter;
pub use lfsr_bank::LfsrBank;
pub use lfsr_scheduler::LfsrScheduler;
pub use link_decoder::LinkDecoder;
pub use link_ram::LinkRam;
pub use replica_scheduler::ReplicaScheduler;
pub use row_sequencer::RowSequencer;
pub use rule_decoder::RuleDecoder;
pub use seed_sequencer::SeedSequencer;

use lehr_model::bits_for;
use lehr_model::programmable::Capacity;

const WEIGHT_BITS: usize = 16;
/// The widths of LAST_PLANE, LAST_DRAW and LAST_TURN.
const PLANE_BITS: usize = 5;
const DRAW_BITS: usize = 16;
const TURN_BITS: usize = 5;

/// The bits of the token that goes down the pipeline for each turn. The lowest is always set.
mod token {
    /// The turn is the last of its row.
    pub const CLOSES_AT: usize = 1;
    /// And the row is the last of its colour.
    pub const SETTLES_AT: usize = 2;
    pub const BITS: usize = 3;
    /// The LFSR scheduler adds this one: the turn closes a row that is not clamped.
    pub const WRITES_AT: usize = BITS;
}

fn slot_bits(capacity: &Capacity) -> usize {
    capacity.sources.ilog2() as usize
}

fn bank_bits(capacity: &Capacity) -> usize {
    bits_for(capacity.banks as u64 - 1)
}

fn replica_bits(capacity: &Capacity) -> usize {
    bits_for((capacity.banks << TURN_BITS) as u64)
}
