//! Small circuits that know nothing of annealing.

mod broadcast;
mod chooser;
mod copies;
mod count;
mod countdown;
mod decoder;
mod delay;
mod delay_ram;
mod laps;
mod optional;
mod split_ram;
mod tree;

pub use broadcast::{Broadcast, Relay, Trunk};
pub use chooser::Chooser;
pub use copies::Copies;
pub use count::Count;
pub use countdown::Countdown;
pub use decoder::Decoder;
pub use delay::Delay;
pub use delay_ram::{DelayCursor, DelayRam};
pub use laps::Laps;
pub use optional::Optional;
pub use split_ram::SplitRam;
pub use tree::{AdderTree, OrTree};
