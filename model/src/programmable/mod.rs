//! The programmable core as its host sees it: what it holds, its registers, and the words that it takes.

mod capacity;
pub mod registers;
pub mod stream;
pub mod words;

pub use capacity::{Capacity, CapacityError};
