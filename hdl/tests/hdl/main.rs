//! The tests of the circuits, in one program because linking is slow.

mod golden;
mod link;
mod plans;
