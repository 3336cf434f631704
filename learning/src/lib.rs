//! Tables of data, discrete-weight nets and the golden model of the trainer.
//!
//! A [`Task`](task::Task) or a table yields [`Patterns`](patterns::Patterns). With a layout and rules they make
//! a [`Lesson`](lesson::Lesson), and [`Golden`](golden::Golden) is the definition of the bits of its runs.
//!
//! This crate is internal to `lehr`, which is the stable interface.

pub mod defaults;
pub mod dice;
pub mod drawing;
pub mod encoding;
pub mod fast;
pub mod golden;
pub mod heat;
pub mod layout;
pub mod learner;
pub mod lesson;
pub mod mean_field;
pub mod net;
pub mod patterns;
pub mod registers;
pub mod saved;
pub mod search;
pub mod shape;
pub mod table;
pub mod task;
