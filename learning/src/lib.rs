//! Tables of data, discrete-weight nets and the golden model of the trainer.
//!
//! A [`Task`](task::Task) or a table yields [`Patterns`](patterns::Patterns). With a layout and rules they make
//! a [`plan::TrainingPlan`], and [`golden::GoldenTrainer`] defines every bit of its runs. That is Engel's net,
//! with one output unit; [`classes`] has the net with one sum for each class.
//!
//! This crate is internal to `lehr`, which is the stable interface.

pub mod classes;
pub mod confusion;
pub mod defaults;
pub mod drawing;
pub mod encoding;
pub mod fast;
pub mod golden;
pub mod layout;
pub mod learner;
pub mod mean_field;
pub mod net;
pub mod patterns;
pub mod pilot;
pub mod plan;
pub mod registers;
pub mod saved;
pub mod schedule;
pub mod search;
pub mod shape;
pub mod streams;
pub mod table;
pub mod task;
