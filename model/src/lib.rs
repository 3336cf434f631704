//! The specification of lehr: plans, arithmetic, schedules, register tables and the golden model.
//!
//! An [`Energy`](energy::Energy) is quantised and ordered into a [`Plan`](plan::Plan). A plan, a
//! [`Recipe`](recipe::Recipe) and a run number decide every bit of a run, and
//! [`Golden`](golden::Golden) is the definition of those bits.
//!
//! This crate is internal to `lehr`, which is the stable interface.

pub mod array;
mod bit;
pub mod distances;
pub mod energy;
pub mod generations;
pub mod golden;
mod graph;
pub mod lfsr;
pub mod loadable;
pub mod network;
mod order;
mod packing;
pub mod permutation;
mod pilot;
pub mod plan;
mod precision;
pub mod programmable;
pub mod quantise;
pub mod recipe;
pub mod registers;
mod request;
mod resolution;
pub mod rows;
pub mod rule;
pub mod schedule;
pub mod score;
pub mod shared;
pub mod sigmoid;
mod temp_range;
pub mod term;

/// The number of bits that hold every value up to `largest`; at least one.
pub fn bits_for(largest: u64) -> usize {
    largest.max(1).ilog2() as usize + 1
}

/// A word whose low `bits` bits are set, for 1 to 64 bits.
#[inline]
pub fn low_bits(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}
