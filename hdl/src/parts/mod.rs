//! Small circuits of general use: counters, delays, memories, the LFSR and the sigmoid table.

mod address_decoder;
mod broadcast;
mod countdown;
mod delay;
mod delay_ram;
mod keyed_mux;
pub mod lfsr;
mod lfsr_step;
mod optional;
mod pop_count;
mod replicated;
mod sigmoid;
mod sign_magnitude;
mod split_ram;
mod tree;
mod wrap_counter;

pub use address_decoder::AddressDecoder;
pub use broadcast::{Broadcast, Relay, RelayTree};
pub use countdown::Countdown;
pub use delay::Delay;
pub use delay_ram::{DelayAddress, DelayRam};
pub use keyed_mux::KeyedMux;
pub use lfsr::Lfsr;
pub use lfsr_step::LfsrStep;
pub use optional::Optional;
pub use pop_count::PopCount;
pub use replicated::Replicated;
pub use sigmoid::Sigmoid;
pub use sign_magnitude::SignMagnitude;
pub use split_ram::SplitRam;
pub use tree::{AdderTree, OrTree};
pub use wrap_counter::WrapCounter;
