//! The programmable core: weights in RAM, and banks of replicas that all follow one stream of them.
//!
//! ```text
//! steering:   Streamer -> Links -> Feeder     Turns -> Summer ------> Drawer ------> Writer
//!                                  |    |              |    |         |    |         |    |
//! each bank:                   Levels -> Lanes --------+--> Gaps -----|--> Tally ----+--> Levels
//!                                                                  Sources --^
//! ```
//!
//! The steering is shared, and passes a token along for each turn. Synthesis keeps the blocks of a bank apart,
//! and each registers what steers it, so that the long wires carry no logic.

mod burst;
mod conveyor;
mod core;
mod drawer;
mod feeder;
mod gaps;
mod lanes;
mod levels;
mod links;
mod pacer;
mod recurrence;
mod scaler;
mod settings;
mod sources;
mod sower;
mod streamer;
mod summer;
mod table;
mod tally;
mod turns;
mod viewer;
mod window;
mod wiring;
mod writer;

pub use self::core::ProgrammableCore;
pub use burst::Burst;
pub use conveyor::Conveyor;
pub use drawer::Drawer;
pub use feeder::Feeder;
pub use gaps::Gaps;
pub use lanes::Lanes;
pub use levels::Levels;
pub use links::Links;
pub use pacer::Pacer;
pub use recurrence::Recurrence;
pub use scaler::Scaler;
pub use settings::Settings;
pub use sources::Sources;
pub use sower::Sower;
pub use streamer::Streamer;
pub use summer::Summer;
pub use table::Table;
pub use tally::Tally;
pub use turns::Turns;
pub use viewer::Viewer;
pub use window::Window;
pub use writer::Writer;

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
    /// The drawer adds this one: the turn closes a row that is not clamped.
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
