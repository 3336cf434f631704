//! The trainer core, and the circuit of a trained net.
//!
//! The [`Proposer`] offers one changed value at a time, in the order of the [`Cursor`]. Every [`Lane`] holds one
//! pattern and tries the change on its cached sums. [`Energy`] adds up what they find, and [`Metropolis`] says
//! whether to keep it. All of that runs freely: the [`Presenter`] just counts the cycles until it has settled.

mod classifier;
mod core;
mod cursor;
mod draft;
mod draw;
mod energy;
mod feed;
mod group;
mod lane;
mod lanes;
mod metropolis;
mod output_weight;
mod pacer;
mod presenter;
mod proposer;
mod stream;
mod tally;
mod undo;
mod values;

pub use self::core::Trainer;
pub use classifier::{Classifier, ThresholdUnit};
pub use cursor::Cursor;
pub use draft::Draft;
pub use draw::Draw;
pub use energy::Energy;
pub use feed::Feed;
pub use lane::Lane;
pub use metropolis::Metropolis;
pub use output_weight::OutputWeight;
pub use pacer::Pacer;
pub use presenter::Presenter;
pub use proposer::Proposer;
pub use stream::Stream;
pub use tally::Tally;
pub use undo::Undo;
pub use values::Values;

use lehr_learning::patterns::INPUT_BITS;
use lehr_netlist::prelude::Constant;

/// A number in two's complement.
fn signed(value: i32, width: usize) -> u64 {
    i64::from(value) as u64 & lehr_model::low_bits(width as u32)
}

fn sign_bit(width: usize) -> Constant {
    Constant::new(1 << (width - 1), width)
}
