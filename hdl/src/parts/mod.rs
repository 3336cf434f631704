//! Small circuits that know nothing of annealing.

mod adder_tree;
mod broadcast;
mod chooser;
mod countdown;
mod decoder;
mod optional;

pub use adder_tree::AdderTree;
pub use broadcast::Broadcast;
pub use chooser::Chooser;
pub use countdown::Countdown;
pub use decoder::Decoder;
pub use optional::Optional;
