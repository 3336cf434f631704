//! The tests of the circuits, in one program because linking is slow.

mod batch;
mod blocks;
mod control;
mod drop_in;
mod golden;
mod link;
mod loadable;
mod plans;
mod programmable;
mod stream;
mod trainer;
mod twin;
