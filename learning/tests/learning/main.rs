//! The tests of learning, in one program because linking is slow.

mod classes;
mod mathematics;
mod tables;
