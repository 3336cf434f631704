//! Vector instructions, and arithmetic on numbers that hold one bit of each run in a vector.

mod accumulator;
mod counter;
mod instructions;
mod lfsr;
mod plane;

pub(crate) use accumulator::{Accumulator, numbers};
pub(crate) use counter::{Counter, PAIR};
pub use instructions::Instructions;
pub(crate) use lfsr::fresh_word;
pub(crate) use plane::{NARROW_RUNS, Plane};
