//! The programmable core as its host sees it: what it holds, its registers, and a plan laid out for it.

mod capacity;
mod entries;
mod image;
pub mod registers;

pub use capacity::{Capacity, CapacityError};
pub use image::Image;
