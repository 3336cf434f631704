//! Thin wrappers that put any core on a standard bus, one access at a time, with an interrupt.

mod axi_lite;
mod core_adapter;
mod interrupt;
mod transfer;
mod wishbone;

pub use axi_lite::AxiLite;
pub use interrupt::Interrupt;
pub use transfer::Transfer;
pub use wishbone::Wishbone;

use crate::control::DATA_BITS;

const BYTE_LANES: usize = DATA_BITS / 8;
const ALL_LANES: u64 = (1 << BYTE_LANES) - 1;
