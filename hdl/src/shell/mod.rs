//! What surrounds a core: the serial link, the bus and stream wrappers, and a board's top level.

mod board_top;
pub mod bus;
pub mod link;
pub mod stream;

pub use board_top::BoardTop;
