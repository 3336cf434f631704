//! The trainer core, and the circuit of a trained net.
//!
//! The [`WeightPointer`] picks a weight or a threshold, and the [`Proposer`] draws a new value for it. Each [`Lane`]
//! tries that on one pattern, [`Energy`] adds up the result, and [`Metropolis`] accepts or rejects it. These blocks
//! have no handshakes: the [`MoveSequencer`] counts cycles until their outputs are valid.

mod classifier;
mod core;
mod energy;
mod lane;
mod lane_group;
mod lane_sum;
mod lanes;
mod metropolis;
mod move_sequencer;
mod output_weight;
mod pattern_ram;
mod proposer;
mod random_index;
mod random_stream;
mod trial_ring;
mod undo_log;
mod weight_pointer;
mod weight_ram;

pub use self::core::TrainerCore;
pub use classifier::{Classifier, ThresholdUnit};
pub use energy::Energy;
pub use lane::Lane;
pub use lane_sum::LaneSum;
pub use metropolis::Metropolis;
pub use move_sequencer::MoveSequencer;
pub use output_weight::OutputWeight;
pub use pattern_ram::PatternRam;
pub use proposer::Proposer;
pub use random_index::RandomIndex;
pub use random_stream::RandomStream;
pub use trial_ring::TrialRing;
pub use undo_log::UndoLog;
pub use weight_pointer::WeightPointer;
pub use weight_ram::WeightRam;

use lehr_learning::patterns::INPUT_BITS;
use lehr_netlist::prelude::Constant;

/// A number in two's complement.
fn signed(value: i32, width: usize) -> u64 {
    i64::from(value) as u64 & lehr_model::low_bits(width as u32)
}

fn sign_bit(width: usize) -> Constant {
    Constant::new(1 << (width - 1), width)
}
