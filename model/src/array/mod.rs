//! The array core as its host sees it: what it holds, its registers, and the compiler of its programs.
//!
//! A *lane* makes one run. With `c` for its coin as +1 or -1, a unit follows the coin if `c * gap > reach`, and
//! otherwise goes against it. Weights and fields are split into signed binary digits. Let `W` be the sum of the
//! place values of a unit's digits, and `A` that of the digits which pull the way of the coin. Then
//! `c * gap = 2 * A - W`, so the unit follows its coin if
//!
//! ```text
//! A > floor((W + reach) / 2)
//! ```
//!
//! The right side is the same for a whole group of runs. A lane only counts `A`, a place at a time from the
//! lowest, and halves its sum between places.

mod banks;
mod capacity;
mod digits;
mod program;
pub mod registers;

pub use capacity::{Capacity, CapacityError};
pub use program::{Program, ScorePlanes};

/// The memories that are read in every cycle.
pub const BANKS: usize = 4;
pub const BANK_BITS: usize = BANKS.ilog2() as usize;
/// The lanes whose states share the words of one set of banks.
pub const TILE_LANES: usize = 32;
/// A state can be read this many cycles after the last instruction of its probe.
pub const WRITE_BACK_CYCLES: usize = 7;
/// The cycles between the last instruction of a sweep and the first of the next.
pub const IDLE_CYCLES: usize = 2;
