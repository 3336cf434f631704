//! The tests of learning, in one program because linking is slow.

mod mathematics;
mod tables;
