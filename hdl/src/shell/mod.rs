//! What surrounds a core of any kind: the serial link, the bus wrappers, and a board's top level.

mod board_top;
pub mod bus;
pub mod link;

pub use board_top::BoardTop;
